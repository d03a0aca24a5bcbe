/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <gio/gunixinputstream.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weft-binary-cache-private.h"
#include "weft-elf-file-private.h"
#include "weft-kernel-private.h"
#include "weft-output-file-private.h"
#include "weft-perf-header-private.h"
#include "weft-perf-source-private.h"
#include "weft-scratch-private.h"
#include "weft-search-private.h"

/* perf keeps /usr/bin/ls as CACHE/usr/bin/ls/ID/elf, and finds it through the link
 * CACHE/.build-id/I/D. Unlike perf this makes a copy and no hard link, which would change with a
 * file that is overwritten in place. The kernel's list of names is
 * CACHE/[kernel.kallsyms]/ID/kallsyms, and its vdso is CACHE/[vdso]/ID/vdso. */

#define PAGE_BITS 12
#define MAX_HELD 64
#define PRIVATE_FOLDER 0700

typedef struct
{
  char *path;
  char *build_id;
  int fd;  /* held since it was mapped, or -1 */
  int pid; /* of a process that mapped it */
  gboolean is_the_systems;
  gboolean is_sampled;
  gboolean is_outdated; /* a copy that the cache has will not do */
} Binary;

typedef struct
{
  guint64 first_page;
  guint64 last_page;
  Binary *binary;
  gboolean is_in_kernel;
  gboolean is_module; /* its binary is the kernel, whose list has its names */
} Range;

struct _WeftBinaryCache
{
  GHashTable *binaries; /* by build id */
  GHashTable *by_path;  /* for maps that have no build id */
  guint n_held;

  GArray *ranges;
  GHashTable *sampled_pages;
  gboolean has_stack_copies;
};

static void
binary_free (gpointer data)
{
  Binary *binary = data;

  if (binary->fd >= 0)
    close (binary->fd);
  g_free (binary->path);
  g_free (binary->build_id);
  g_free (binary);
}

WeftBinaryCache *
_weft_binary_cache_new (void)
{
  WeftBinaryCache *self = g_new0 (WeftBinaryCache, 1);

  self->binaries = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, binary_free);
  self->by_path = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->ranges = g_array_new (FALSE, FALSE, sizeof (Range));
  self->sampled_pages = g_hash_table_new (NULL, NULL);
  return self;
}

void
_weft_binary_cache_free (WeftBinaryCache *self)
{
  g_hash_table_unref (self->binaries);
  g_hash_table_unref (self->by_path);
  g_array_unref (self->ranges);
  g_hash_table_unref (self->sampled_pages);
  g_free (self);
}

static Binary *
add_binary (WeftBinaryCache *self, const char *path, const char *build_id)
{
  Binary *binary = g_hash_table_lookup (self->binaries, build_id);

  if (binary != NULL)
    return binary;
  binary = g_new (Binary, 1);
  *binary = (Binary){ .path = g_strdup (path), .build_id = g_strdup (build_id), .fd = -1 };
  g_hash_table_insert (self->binaries, binary->build_id, binary);
  return binary;
}

/* Returns -1 unless @path is the file with that build id. */
static int
open_binary (const char *path, const char *build_id)
{
  g_auto (WeftElfFile) file = _weft_elf_file_open (path);
  g_autofree char *found = _weft_elf_dup_build_id (file.elf);

  return _weft_build_id_matches (build_id, found) ? g_steal_fd (&file.fd) : -1;
}

static int
open_in_container (const Binary *binary)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/root%s", binary->pid, binary->path);

  return open_binary (path, binary->build_id);
}

static int
open_vdso (void)
{
  g_autoptr (GBytes) image = _weft_dup_own_vdso ();

  return image != NULL
             ? _weft_open_memory (g_bytes_get_data (image, NULL), g_bytes_get_size (image))
             : -1;
}

/* Or NULL. The kernel's records do not give it. */
char *
_weft_dup_vdso_build_id (void)
{
  g_auto (WeftElfFile) file = _weft_elf_file_take (open_vdso ());

  return _weft_elf_dup_build_id (file.elf);
}

/* For a binary that has just been mapped. One that is not the system's is held open, because it
 * may be gone by the end, as that of `go run` or of a container is. */
void
_weft_binary_cache_note (WeftBinaryCache *self, const char *path, const char *build_id, int pid)
{
  Binary *binary = add_binary (self, path, build_id);

  if (!g_hash_table_contains (self->by_path, path))
    g_hash_table_insert (self->by_path, g_strdup (path), binary);
  if (binary->fd >= 0 || binary->is_the_systems || self->n_held == MAX_HELD || path[0] != '/')
    return;
  binary->pid = pid;
  binary->fd = open_binary (path, build_id);
  binary->is_the_systems = binary->fd >= 0 && g_str_has_prefix (path, "/usr/");
  if (binary->is_the_systems)
    close (g_steal_fd (&binary->fd));
  else if (binary->fd < 0)
    binary->fd = open_in_container (binary);
  self->n_held += binary->fd >= 0;
}

static void
observe_map (WeftBinaryCache *self, const WeftPerfMmap *map)
{
  g_autofree char *path = _weft_slice_dup_string (&map->filename);
  g_autofree char *build_id =
      map->build_id.length > 0 ? _weft_slice_dup_digest (&map->build_id) : NULL;
  Range range = { .first_page = map->addr >> PAGE_BITS,
                  .last_page = (map->addr + map->length - 1) >> PAGE_BITS,
                  .is_in_kernel = map->common.pid == -1 };

  if (map->is_data)
    return;
  range.is_module = range.is_in_kernel && !g_str_has_prefix (path, WEFT_KERNEL_NAME);
  range.binary = range.is_in_kernel ? g_hash_table_lookup (self->by_path, WEFT_KERNEL_NAME)
                 : build_id != NULL ? add_binary (self, path, build_id)
                                    : g_hash_table_lookup (self->by_path, path);
  if (range.binary == NULL)
    return;
  range.binary->pid = (int) map->common.pid;
  g_array_append_val (self->ranges, range);
}

static void
observe_address (WeftBinaryCache *self, guint64 address)
{
  g_hash_table_add (self->sampled_pages, GSIZE_TO_POINTER (address >> PAGE_BITS));
}

static void
observe (WeftBinaryCache *self, const WeftPerfStorage *record)
{
  const WeftPerfSample *sample = &record->sample_record;

  if (record->any.raw.kind == WEFT_PERF_KIND_MMAP)
    observe_map (self, &record->mmap_record);
  if (record->any.raw.kind != WEFT_PERF_KIND_SAMPLE)
    return;
  self->has_stack_copies |= sample->user_stack.length > 0;
  observe_address (self, sample->ip);
  for (gsize i = 0; i < sample->callchain.length; i++)
    observe_address (self, _weft_slice_number (&sample->callchain, i));
}

/* Processes are not told apart, which at worst keeps a binary too many. The callers in a copied
 * stack could be in any. */
static gboolean
is_sampled (WeftBinaryCache *self, const Range *range)
{
  if (self->has_stack_copies && !range->is_in_kernel)
    return TRUE;
  for (guint64 page = range->first_page; page <= range->last_page; page++)
    if (g_hash_table_contains (self->sampled_pages, GSIZE_TO_POINTER (page)))
      return TRUE;
  return FALSE;
}

static gboolean
find_sampled (WeftBinaryCache *self, const char *recording, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (recording);
  g_autoptr (WeftInput) input = weft_input_new_for_file (file);
  g_autoptr (WeftSource) source = _weft_perf_source_open (input, NULL, error);
  WeftPerfStorage record;
  WeftBatch *batch;

  if (source == NULL)
    return FALSE;
  source->order = WEFT_ORDER_FILE;
  for (; (batch = _weft_source_next (source, NULL)) != NULL; _weft_batch_free (batch))
    for (guint i = 0; i < batch->n_records; i++)
      {
        _weft_any_decode (&record.any, &weft_perf_schema, &batch->records[i], batch->header);
        observe (self, &record);
      }
  for (guint i = 0; i < self->ranges->len; i++)
    {
      const Range *range = &g_array_index (self->ranges, Range, i);

      if ((range->binary->is_sampled && !range->is_module) || !is_sampled (self, range))
        continue;
      range->binary->is_sampled = TRUE;
      /* Modules are loaded at other addresses each time. */
      range->binary->is_outdated |= range->is_module;
    }
  return TRUE;
}

static gboolean
copy_to (int fd, const char *path, GError **error)
{
  g_autoptr (WeftOutputFile) output = _weft_output_file_open (path, NULL, error);
  g_autoptr (GInputStream) from = g_unix_input_stream_new (fd, FALSE);
  g_autoptr (GOutputStream) to =
      output != NULL ? g_unix_output_stream_new (output->fd, FALSE) : NULL;
  struct stat status;

  lseek (fd, 0, SEEK_SET);
  if (to == NULL || g_output_stream_splice (to, from, 0, NULL, error) < 0)
    return FALSE;
  /* A binary's date tells whether a source file has changed since it was built. */
  if (fstat (fd, &status) == 0)
    futimens (output->fd, (struct timespec[]){ status.st_atim, status.st_mtim });
  return _weft_output_file_commit (output, error);
}

static const char *
get_kind (const Binary *binary)
{
  return g_str_equal (binary->path, WEFT_KERNEL_NAME) ? "kallsyms"
         : g_str_equal (binary->path, WEFT_VDSO_NAME) ? "vdso"
                                                      : "elf";
}

static int
open_original (const Binary *binary)
{
  int fd;

  if (g_str_equal (binary->path, WEFT_KERNEL_NAME))
    return _weft_open_regular ("/proc/kallsyms");
  if (g_str_equal (binary->path, WEFT_VDSO_NAME))
    return open_vdso ();
  fd = open_binary (binary->path, binary->build_id);
  return fd >= 0 ? fd : open_in_container (binary);
}

static gboolean
keep (Binary *binary, GError **error)
{
  g_autofree char *link = _weft_search_dup_cached (binary->build_id, "");
  g_autofree char *links = g_path_get_dirname (link);
  g_autofree char *kept = g_build_filename (link, get_kind (binary), NULL);
  g_autofree char *target = g_build_filename ("../..", binary->path, binary->build_id, NULL);
  g_autofree char *folder = g_build_filename (links, target, NULL);
  g_autofree char *copy = g_build_filename (folder, get_kind (binary), NULL);

  if ((g_file_test (kept, G_FILE_TEST_EXISTS) && !binary->is_outdated) ||
      g_file_test (link, G_FILE_TEST_IS_REGULAR))
    return TRUE;
  if (binary->fd < 0)
    binary->fd = open_original (binary);
  if (binary->fd < 0)
    return TRUE;
  if (g_mkdir_with_parents (links, PRIVATE_FOLDER) != 0 ||
      g_mkdir_with_parents (folder, PRIVATE_FOLDER) != 0)
    return _weft_fail_to_write (folder, error);
  if (!copy_to (binary->fd, copy, error))
    return FALSE;
  close (g_steal_fd (&binary->fd));
  unlink (link); /* it may lead to a folder that was cleaned away */
  return symlink (target, link) == 0 || errno == EEXIST || _weft_fail_to_write (link, error);
}

/* @recording is the finished file. A failure is only a notice, since the recording is sound. */
void
_weft_binary_cache_fill (WeftBinaryCache *self, const char *recording, WeftPlan *plan)
{
  g_autoptr (GList) binaries = NULL;
  g_autoptr (GError) error = NULL;

  if (find_sampled (self, recording, &error))
    binaries = g_hash_table_get_values (self->binaries);
  for (GList *item = binaries; item != NULL && error == NULL; item = item->next)
    if (((Binary *) item->data)->is_sampled)
      keep (item->data, &error);
  if (error != NULL)
    _weft_plan_take_notice (
        plan, "binaries-not-kept",
        g_strdup_printf (_ ("the binaries were not kept, so a rebuild will take their names: %s"),
                         error->message),
        _ ("Set PERF_BUILDID_DIR to another folder, or give --no-buildid-cache."));
}
