/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <sys/stat.h>

#include "weft-jit-private.h"

/* A runtime names its file after the pid that it sees, and puts it in the /tmp that it sees. In a
 * container both differ from the recording's. A child has no file for the code that it inherits. */

#define MAX_ANCESTORS 16
#define MAX_CANDIDATES 32
/* A map's last line may be written at once, and the recording's clock is not quite the system's. */
#define DATE_SLACK_MICROSECONDS (G_GINT64_CONSTANT (2) * G_USEC_PER_SEC)

struct _WeftJitSource
{
  grefcount references;
  const WeftSearch *search;
  int pid;
  guint64 start_time;
  WeftJitSource *parent;
  guint n_ancestors;
  char *dump_path;

  GMutex lock;
  gboolean is_loaded;
  WeftJit *own;
  GPtrArray *candidates; /* if it has no file of its own: maps that it may have written */
};

/* @parent is the source of the process that forked this one at @start_time, or NULL. */
WeftJitSource *
_weft_jit_source_new (const WeftSearch *search, int pid, guint64 start_time, WeftJitSource *parent)
{
  WeftJitSource *self = g_new (WeftJitSource, 1);

  *self = (WeftJitSource){ .search = search, .pid = pid, .start_time = start_time };
  g_ref_count_init (&self->references);
  g_mutex_init (&self->lock);
  if (parent != NULL)
    {
      self->parent =
          _weft_jit_source_ref (parent->n_ancestors < MAX_ANCESTORS ? parent : parent->parent);
      self->n_ancestors = self->parent->n_ancestors + 1;
    }
  return self;
}

/* A reference to a source that knows of a jitdump. Only a process's first one counts. */
WeftJitSource *
_weft_jit_source_with_dump (WeftJitSource *self, const char *path)
{
  WeftJitSource *changed;

  if (self->dump_path != NULL)
    return _weft_jit_source_ref (self);
  changed = _weft_jit_source_new (self->search, self->pid, self->start_time, self->parent);
  changed->dump_path = g_strdup (path);
  return changed;
}

WeftJitSource *
_weft_jit_source_ref (WeftJitSource *self)
{
  g_ref_count_inc (&self->references);
  return self;
}

void
_weft_jit_source_unref (WeftJitSource *self)
{
  if (!g_ref_count_dec (&self->references))
    return;
  g_clear_pointer (&self->parent, _weft_jit_source_unref);
  g_free (self->dump_path);
  g_mutex_clear (&self->lock);
  g_clear_pointer (&self->own, _weft_jit_free);
  g_clear_pointer (&self->candidates, g_ptr_array_unref);
  g_free (self);
}

static WeftJit *
read_files (const char *root, const char *dump_path, int pid)
{
  g_autofree char *dump = dump_path != NULL ? g_build_filename (root, dump_path, NULL) : NULL;
  g_autofree char *map =
      g_strdup_printf ("%s/tmp/perf-%d.map", g_str_equal (root, "/") ? "" : root, pid);
  WeftJit *jit = _weft_jit_read_dump (dump);

  return jit != NULL ? jit : _weft_jit_read_map (map);
}

/* The last number in the line "NSpid:" of a running process, or 0. */
static int
find_inner_pid (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/status", pid);
  g_autofree char *status = NULL;
  char *line =
      g_file_get_contents (path, &status, NULL, NULL) ? strstr (status, "\nNSpid:\t") : NULL;

  if (line == NULL)
    return 0;
  line[1 + strcspn (line + 1, "\n")] = '\0';
  return (int) g_ascii_strtoll (strrchr (line, '\t'), NULL, 10);
}

/* Once the process has gone, nothing tells its inner pid. But its map was written while it was
 * being recorded, which the maps of earlier runs were not. */
static void
read_candidates (WeftJitSource *self)
{
  g_autofree char *folder = _weft_search_dup_rooted (self->search, "tmp");
  gint64 earliest =
      g_get_real_time () - g_get_monotonic_time () + (gint64) (self->start_time / 1000);
  g_autoptr (GDir) listing =
      self->search->same_boot && self->start_time != 0 ? g_dir_open (folder, 0, NULL) : NULL;
  const char *name;

  self->candidates = g_ptr_array_new_with_free_func ((GDestroyNotify) _weft_jit_free);
  while (listing != NULL && self->candidates->len < MAX_CANDIDATES &&
         (name = g_dir_read_name (listing)) != NULL)
    {
      g_autofree char *path = g_pattern_match_simple ("perf-*.map", name)
                                  ? g_build_filename (folder, name, NULL)
                                  : NULL;
      struct stat status;
      WeftJit *jit;

      if (path == NULL || stat (path, &status) != 0 ||
          _weft_microseconds (status.st_mtim) + DATE_SLACK_MICROSECONDS < earliest)
        continue;
      jit = _weft_jit_read_map (path);
      if (jit != NULL)
        g_ptr_array_add (self->candidates, jit);
    }
}

/* What an archive calls the process's file. */
static char *
dup_archive_name (WeftJitSource *self, gboolean is_dump)
{
  g_autofree char *name = g_strdup_printf (is_dump ? "jit-%d.dump" : "perf-%d.map", self->pid);

  return _weft_symbol_name_for_path ("/tmp", name);
}

static WeftJit *
read_archived (WeftJitSource *self)
{
  g_autofree char *dump = dup_archive_name (self, TRUE);
  g_autofree char *map = dup_archive_name (self, FALSE);
  WeftJit *jit = self->dump_path != NULL
                     ? _weft_jit_read_dump (_weft_search_find_archived (self->search, dump))
                     : NULL;

  return jit != NULL ? jit : _weft_jit_read_map (_weft_search_find_archived (self->search, map));
}

static void
load_once (WeftJitSource *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  const WeftSearch *search = self->search;
  int inner_pid;

  if (self->is_loaded)
    return;
  self->is_loaded = TRUE;
  self->own = read_archived (self);
  /* Nothing ties these files to the recording but the pid, which means nothing elsewhere. */
  if (self->own != NULL || (!search->same_host && search->sysroot == NULL))
    return;
  self->own =
      read_files (search->sysroot != NULL ? search->sysroot : "/", self->dump_path, self->pid);
  inner_pid = self->own == NULL && search->same_host ? find_inner_pid (self->pid) : 0;
  if (inner_pid != 0)
    {
      g_autofree char *root = g_strdup_printf ("/proc/%d/root", self->pid);

      self->own = read_files (root, self->dump_path, inner_pid);
    }
  else if (self->own == NULL && self->parent == NULL)
    {
      read_candidates (self);
    }
}

/* Mappings are placed at random, so a map that alone has code in @area is the process's. */
static const WeftJit *
choose_names (WeftJitSource *self, WeftJitArea area)
{
  const WeftJit *chosen;

  load_once (self);
  chosen = self->own;
  for (guint i = 0; self->candidates != NULL && i < self->candidates->len; i++)
    {
      if (!_weft_jit_has_code_in (self->candidates->pdata[i], area.start, area.end))
        continue;
      if (chosen != NULL)
        return NULL;
      chosen = self->candidates->pdata[i];
    }
  return chosen;
}

/* The name of the code at @address at @time, or NULL. It lasts as long as the source. */
const char *
_weft_jit_source_lookup (WeftJitSource *self, WeftJitArea area, guint64 address, guint64 time,
                         gboolean *depends_on_time)
{
  const WeftJit *jit = choose_names (self, area);
  const char *name = jit != NULL ? _weft_jit_lookup (jit, address, time) : NULL;
  gboolean ignored;

  if (name != NULL && self->search->files[WEFT_SYMBOLS_USED] != NULL)
    {
      g_autofree char *archived = dup_archive_name (self, _weft_jit_is_dump (jit));

      _weft_search_note_use (self->search, archived, _weft_jit_get_path (jit));
    }
  *depends_on_time = jit != NULL && _weft_jit_reuses_addresses (jit);
  return name != NULL || self->parent == NULL
             ? name
             : _weft_jit_source_lookup (self->parent, area, address, self->start_time, &ignored);
}
