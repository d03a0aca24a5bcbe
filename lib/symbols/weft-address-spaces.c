/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <sys/sysmacros.h>

#include "weft-processes-private.h"

/* Follows the records that change what addresses mean. */

#define KSYMBOL_UNREGISTER 1

void
_weft_region_free (WeftRegion *self)
{
  g_hash_table_unref (self->sites);
  g_clear_pointer (&self->binary, _weft_binary_free);
  g_free (self->path);
  g_free (self);
}

/* @identity tells apart two files that had the same path. */
static WeftRegion *
intern_region (WeftProcesses *self, WeftRegionKind kind, const char *path, const char *identity)
{
  g_autofree char *key = g_strdup_printf ("%d %s %s", kind, identity != NULL ? identity : "", path);
  WeftRegion *region = g_hash_table_lookup (self->regions, key);

  if (region != NULL)
    return region;
  region = g_new0 (WeftRegion, 1);
  *region = (WeftRegion){ kind, g_strdup (path), NULL, _weft_site_table_new () };
  g_hash_table_insert (self->regions, g_steal_pointer (&key), region);
  return region;
}

static gboolean
is_anonymous (const char *path)
{
  return (path[0] != '/' && !g_str_has_prefix (path, "[vdso")) ||
         g_str_has_prefix (path, "//anon") || g_str_has_prefix (path, "/anon_hugepage") ||
         g_str_has_prefix (path, "/dev/zero") || g_str_has_prefix (path, "/memfd:") ||
         g_str_has_prefix (path, "/SYSV");
}

static char *
dup_build_id (const WeftSlice *id)
{
  g_autofree char *text = _weft_slice_dup_digest (id);

  return id->length >= 2 && strspn (text, "0") < strlen (text) ? g_steal_pointer (&text) : NULL;
}

void
_weft_processes_add_build_id (WeftProcesses *self, guint cpu_mode, const WeftSlice *filename,
                              const WeftSlice *id)
{
  g_autofree char *path = _weft_slice_dup_string (filename);
  g_autofree char *text = dup_build_id (id);

  if (text == NULL || cpu_mode == WEFT_PERF_CPU_MODE_GUEST_KERNEL ||
      cpu_mode == WEFT_PERF_CPU_MODE_GUEST_USER)
    return;
  /* With a vmlinux at hand, perf lists the kernel under that file's name. */
  if (g_str_equal (path, WEFT_KERNEL_NAME) ||
      (cpu_mode == WEFT_PERF_CPU_MODE_KERNEL && strstr (path, "vmlinux") != NULL))
    {
      if (self->kernel->build_id == NULL && !_weft_kernel_is_started (self->kernel))
        self->kernel->build_id = g_steal_pointer (&text);
    }
  else
    {
      g_hash_table_insert (self->build_ids, g_steal_pointer (&path), g_steal_pointer (&text));
    }
}

static void
map_kernel (WeftProcesses *self, const WeftPerfMmap *mmap, const char *path, WeftMap map)
{
  if (!g_str_has_prefix (path, WEFT_KERNEL_NAME))
    {
      map.region = intern_region (self, WEFT_REGION_MODULE, path, NULL);
      _weft_space_set (&self->kernel_space, map, &self->clock);
      self->kernel_space->version = ++self->clock;
    }
  else if (!_weft_kernel_is_started (self->kernel))
    {
      WeftSlice name = _weft_slice_of_text (WEFT_KERNEL_NAME);

      /* The extent is unreliable, so the kernel is taken to be wherever no module is. */
      g_free (self->kernel->anchor);
      self->kernel->anchor = g_strdup (path + strlen (WEFT_KERNEL_NAME));
      self->kernel->anchor_address = mmap->offset;

      _weft_processes_add_build_id (self, WEFT_PERF_CPU_MODE_KERNEL, &name, &mmap->build_id);
      if (self->search.release_is_unknown && self->kernel->build_id == NULL)
        self->search.same_release = _weft_kernel_has_running_anchor (self->kernel);
    }
}

static WeftRegion *
intern_file (WeftProcesses *self, const WeftPerfMmap *mmap, const char *path)
{
  g_autofree char *own_id = dup_build_id (&mmap->build_id);
  const char *build_id = own_id != NULL ? own_id : g_hash_table_lookup (self->build_ids, path);
  /* A 32-bit program's vdso has the name of the 64-bit one, and none of its code. */
  gboolean is_other_vdso =
      g_str_equal (path, "[vdso]") && mmap->addr <= G_MAXUINT32 && self->machine != 0;
  g_autofree char *inode = g_strdup_printf ("%" G_GUINT64_FORMAT, mmap->inode);
  WeftRegion *region = intern_region (self, WEFT_REGION_FILE, is_other_vdso ? "[vdso32]" : path,
                                      build_id != NULL ? build_id : inode);

  if (region->binary == NULL)
    {
      region->binary =
          _weft_binary_new (&self->search, region->path, is_other_vdso ? own_id : build_id);
      region->binary->machine = self->machine;
      region->binary->inode =
          (WeftInode){ makedev (mmap->major, mmap->minor), mmap->inode, mmap->inode_generation };
    }
  if (!mmap->is_data && region->binary->first_length == 0)
    {
      region->binary->first_offset = mmap->offset;
      region->binary->first_length = mmap->length;
    }
  return region;
}

static void
note_jitdump (WeftMemory *process, const char *path)
{
  g_autofree char *name = g_path_get_basename (path);

  if (!g_str_has_prefix (name, "jit-") || !g_str_has_suffix (name, ".dump") ||
      process->jitdump_path != NULL)
    return;
  process->jitdump_path = g_strdup (path);
  process->tried_jit = FALSE;
}

static void
map (WeftProcesses *self, const WeftPerfMmap *mmap)
{
  g_autofree char *path = _weft_slice_dup_string (&mmap->filename);
  WeftMap map = { mmap->addr, mmap->addr + MIN (mmap->length, G_MAXUINT64 - mmap->addr),
                  mmap->offset };
  guint mode = mmap->common.cpu_mode;
  WeftMemory *process;

  if (mode == WEFT_PERF_CPU_MODE_GUEST_KERNEL || mode == WEFT_PERF_CPU_MODE_GUEST_USER)
    return;
  if (mode == WEFT_PERF_CPU_MODE_KERNEL || mmap->common.pid == -1)
    {
      map_kernel (self, mmap, path, map);
      return;
    }

  process = _weft_processes_get_memory (
      self, _weft_tasks_get_thread (&self->tasks, (int) mmap->common.pid, (int) mmap->common.tid)
                ->process);
  note_jitdump (process, path);
  map.region = is_anonymous (path) ? intern_region (self, WEFT_REGION_ANONYMOUS, path, NULL)
                                   : intern_file (self, mmap, path);
  if (map.region->kind == WEFT_REGION_ANONYMOUS || path[0] == '[')
    map.offset = 0;
  _weft_space_set (&process->space, map, &self->clock);
}

static void
map_kernel_symbol (WeftProcesses *self, const WeftPerfKsymbol *symbol)
{
  g_autofree char *name = _weft_slice_dup_string (&symbol->name);
  WeftMap map = { symbol->addr, symbol->addr + symbol->length };

  if ((symbol->flags & KSYMBOL_UNREGISTER) == 0)
    map.region = intern_region (self, WEFT_REGION_KERNEL_SYMBOL, name, NULL);
  _weft_space_set (&self->kernel_space, map, &self->clock);
  self->kernel_space->version = ++self->clock;
}

static void
apply_fork (WeftProcesses *self, const WeftPerfFork *fork)
{
  const WeftPerfProcess *parent = _weft_tasks_find_process (&self->tasks, (int) fork->ppid);
  WeftSpace *inherited =
      parent != NULL ? _weft_space_share (_weft_processes_get_memory (self, parent)->space) : NULL;
  const WeftPerfProcess *child = _weft_tasks_apply (&self->tasks, &fork->common.any);

  if (inherited != NULL && child != NULL)
    {
      WeftMemory *memory = _weft_processes_get_memory (self, child);

      _weft_space_release (memory->space);
      memory->space = g_steal_pointer (&inherited);
    }
  g_clear_pointer (&inherited, _weft_space_release);
}

/* Whether _weft_processes_apply() has a use for the kind. */
gboolean
_weft_processes_wants (guint kind)
{
  return kind == WEFT_PERF_KIND_MMAP || kind == WEFT_PERF_KIND_COMM ||
         kind == WEFT_PERF_KIND_FORK || kind == WEFT_PERF_KIND_EXIT ||
         kind == WEFT_PERF_KIND_KSYMBOL || kind == WEFT_PERF_KIND_HEADER_BUILD_ID;
}

void
_weft_processes_apply (WeftProcesses *self, const WeftAny *record)
{
  const WeftPerfHeaderBuildId *entry = (const WeftPerfHeaderBuildId *) record;

  switch (record->raw.kind)
    {
    case WEFT_PERF_KIND_MMAP:
      map (self, (const WeftPerfMmap *) record);
      break;
    case WEFT_PERF_KIND_KSYMBOL:
      map_kernel_symbol (self, (const WeftPerfKsymbol *) record);
      break;
    case WEFT_PERF_KIND_HEADER_BUILD_ID:
      _weft_processes_add_build_id (self, entry->common.cpu_mode, &entry->filename,
                                    &entry->build_id);
      break;
    case WEFT_PERF_KIND_FORK:
      apply_fork (self, (const WeftPerfFork *) record);
      break;
    default:
      _weft_tasks_apply (&self->tasks, record);
      break;
    }
}
