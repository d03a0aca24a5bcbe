/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <sys/sysmacros.h>

#include "weft-processes-private.h"

/* Follows the records that change what addresses mean. */

#define KSYMBOL_UNREGISTER 1
#define DELETED " (deleted)"

void
_weft_memory_begin (WeftMemory *memory, WeftProcesses *self, const WeftPerfProcess *process)
{
  memory->jit = _weft_jit_source_new (&self->search, process->pid, process->start_time, NULL);
  memory->version = ++self->last_version;
  memory->revision = memory->jit_version = ++self->last_version;
}

void
_weft_memory_clear (gpointer memory)
{
  _weft_space_clear (&((WeftMemory *) memory)->space);
  g_clear_pointer (&((WeftMemory *) memory)->jit, _weft_jit_source_unref);
}

/* Any thread may read the snapshot, but the one that applies the records must clear it. */
WeftSnapshot
_weft_processes_take_snapshot (WeftProcesses *self, const WeftPerfProcess *process)
{
  WeftSnapshot snapshot = _weft_processes_peek (self, process);

  snapshot.user = _weft_space_copy (&snapshot.user);
  snapshot.kernel = _weft_space_copy (&snapshot.kernel);
  snapshot.jit = _weft_jit_source_ref (snapshot.jit);
  return snapshot;
}

void
_weft_snapshot_clear (WeftSnapshot *self)
{
  _weft_space_clear (&self->user);
  _weft_space_clear (&self->kernel);
  g_clear_pointer (&self->jit, _weft_jit_source_unref);
}

static void
set_user_map (WeftProcesses *self, WeftMemory *memory, WeftMap map)
{
  memory->revision = ++self->last_version;
  if (!_weft_space_set (&memory->space, map) && !memory->shares_version)
    return;
  memory->version = ++self->last_version;
  memory->jit_version = ++self->last_version;
  memory->shares_version = FALSE;
}

/* The kernel proper is wherever nothing else is, so every change is a change of meaning. */
static void
set_kernel_map (WeftProcesses *self, WeftMap map)
{
  _weft_space_set (&self->kernel_space, map);
  self->kernel_version = ++self->last_version;
}

/* @identity tells apart two files that had the same path. */
static WeftRegion *
intern_region (WeftProcesses *self, WeftRegionKind kind, const char *path, const char *identity)
{
  g_autofree char *key = g_strdup_printf ("%d %s %s", kind, identity != NULL ? identity : "", path);
  WeftRegion *region = g_hash_table_lookup (self->regions, key);

  if (region != NULL)
    return region;
  region = _weft_region_new (kind, path);
  g_hash_table_insert (self->regions, g_steal_pointer (&key), region);
  return region;
}

static gboolean
is_huge_pages (const char *path)
{
  return g_str_has_prefix (path, "/anon_hugepage") || strstr (path, "/libhugetlbfs.tmp.") != NULL;
}

static gboolean
is_anonymous (const char *path)
{
  return (path[0] != '/' && !g_str_has_prefix (path, "[vdso")) ||
         g_str_has_prefix (path, "//anon") || is_huge_pages (path) ||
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
      set_kernel_map (self, map);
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

static WeftBinary *
describe_binary (WeftProcesses *self, const WeftPerfMmap *mmap, const char *path,
                 const char *build_id)
{
  gboolean is_deleted = g_str_has_suffix (path, DELETED);
  g_autofree char *former_path =
      g_strndup (path, strlen (path) - (is_deleted ? strlen (DELETED) : 0));
  WeftBinary *binary = _weft_binary_new (&self->search, former_path, build_id);

  binary->evidence = (WeftEvidence){
    .machine = self->machine.elf_machine,
    .device = makedev (mmap->major, mmap->minor),
    .inode = mmap->inode,
    .generation = mmap->inode_generation,
    .is_deleted = is_deleted,
    .id_is_by_path = mmap->build_id.length == 0,
  };
  return binary;
}

static WeftRegion *
intern_file (WeftProcesses *self, const WeftPerfMmap *mmap, const char *path)
{
  g_autofree char *own_id = dup_build_id (&mmap->build_id);
  /* A 32-bit program's vdso has the name of the 64-bit one, and none of its code. */
  gboolean is_other_vdso = g_str_equal (path, "[vdso]") && mmap->addr <= G_MAXUINT32 &&
                           self->machine.elf_machine != 0 && self->machine.elf_machine != EM_386;
  const char *listed_id = is_other_vdso ? NULL : g_hash_table_lookup (self->build_ids, path);
  g_autofree char *inode = g_strdup_printf (
      "%s %u:%u %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, listed_id != NULL ? listed_id : "",
      (guint) mmap->major, (guint) mmap->minor, mmap->inode, mmap->inode_generation);
  WeftRegion *region =
      intern_region (self, WEFT_REGION_FILE, is_other_vdso ? WEFT_VDSO32_NAME : path,
                     own_id != NULL ? own_id : inode);
  WeftEvidence *evidence;

  if (region->binary == NULL)
    region->binary =
        describe_binary (self, mmap, region->path, own_id != NULL ? own_id : listed_id);
  evidence = &region->binary->evidence;
  if (!mmap->is_data && evidence->length == 0)
    {
      g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&region->lock);

      evidence->pid = (int) mmap->common.pid;
      evidence->time = mmap->common.any.record.time;
      evidence->start = mmap->addr;
      evidence->length = mmap->length;
      evidence->offset = mmap->offset;
    }
  return region;
}

static gboolean
is_jitdump (const char *path)
{
  const char *name = strrchr (path, '/');

  return name != NULL && g_str_has_prefix (name, "/jit-") && g_str_has_suffix (name, ".dump");
}

/* Some programs copy their code to huge pages, at the same address. No record tells of unmapping,
 * so anonymous code in a library's place may as well be a JIT's, unless it is in huge pages. But
 * the executable is never unloaded. */
static void
map_anonymous (WeftProcesses *self, WeftMemory *memory, WeftMap map)
{
  const WeftMap *covered = _weft_space_lookup (&memory->space, map.start);
  gboolean is_library = covered != NULL && covered->region->kind == WEFT_REGION_FILE &&
                        map.end <= covered->end && is_huge_pages (map.region->path);
  WeftMap moved = _weft_map_cut (is_library ? *covered : memory->program, map.start, map.end);

  set_user_map (self, memory, map);
  if (moved.start < moved.end)
    set_user_map (self, memory, moved);
}

/* If the code was moved before the recording began, the file's head and tail are still in place. */
static void
mend_moved_code (WeftProcesses *self, WeftMemory *memory, WeftMap tail)
{
  const WeftMap *middle = _weft_space_lookup (&memory->space, tail.start - 1);
  const WeftMap *head = middle != NULL && middle->region->kind == WEFT_REGION_ANONYMOUS
                            ? _weft_space_lookup (&memory->space, middle->start - 1)
                            : NULL;
  WeftMap whole = head != NULL ? *head : (WeftMap){ 0 };

  whole.end = tail.end;
  if (whole.region == tail.region && whole.start - whole.offset == tail.start - tail.offset)
    set_user_map (self, memory, whole);
}

static gboolean
maps_kernel (const WeftPerfCommon *mmap)
{
  return mmap->cpu_mode == WEFT_PERF_CPU_MODE_KERNEL || mmap->pid == -1;
}

static void
map (WeftProcesses *self, const WeftPerfMmap *mmap)
{
  g_autofree char *path = _weft_slice_dup_string (&mmap->filename);
  WeftMap map = { mmap->addr, mmap->addr + MIN (mmap->length, G_MAXUINT64 - mmap->addr),
                  mmap->offset };
  guint mode = mmap->common.cpu_mode;
  WeftMemory *memory;

  if (mode == WEFT_PERF_CPU_MODE_GUEST_KERNEL || mode == WEFT_PERF_CPU_MODE_GUEST_USER)
    return;
  if (maps_kernel (&mmap->common))
    {
      map_kernel (self, mmap, path, map);
      return;
    }

  memory = _weft_processes_get_memory (
      self, _weft_tasks_get_thread (&self->tasks, (int) mmap->common.pid, (int) mmap->common.tid)
                ->process);
  if (is_anonymous (path) || path[0] == '[')
    map.offset = 0;
  if (is_anonymous (path))
    {
      map.region = intern_region (self, WEFT_REGION_ANONYMOUS, path, NULL);
      memory->has_generated_code |= !mmap->is_data && path[0] != '[';
      map_anonymous (self, memory, map);
      return;
    }

  map.region = intern_file (self, mmap, path);
  set_user_map (self, memory, map);
  mend_moved_code (self, memory, map);
  if (is_jitdump (path))
    {
      WeftJitSource *source = _weft_jit_source_with_dump (memory->jit, path);

      _weft_jit_source_unref (memory->jit);
      memory->jit = source;
      memory->revision = memory->jit_version = ++self->last_version;
    }
  else if (memory->program.region == NULL && !mmap->is_data && path[0] == '/')
    {
      memory->program = map;
    }
}

static void
map_kernel_symbol (WeftProcesses *self, const WeftPerfKsymbol *symbol)
{
  g_autofree char *name = _weft_slice_dup_string (&symbol->name);
  WeftMap map = { symbol->addr, symbol->addr + symbol->length };

  if ((symbol->flags & KSYMBOL_UNREGISTER) == 0)
    map.region = intern_region (self, WEFT_REGION_KERNEL_SYMBOL, name, NULL);
  set_kernel_map (self, map);
}

static void
apply_fork (WeftProcesses *self, const WeftPerfFork *fork)
{
  const WeftPerfProcess *parent = _weft_tasks_find_process (&self->tasks, (int) fork->ppid);
  /* It outlasts the parent, even if the record makes the tasks forget that. */
  WeftMemory *origin = parent != NULL ? _weft_processes_get_memory (self, parent) : NULL;
  const WeftPerfProcess *child = _weft_tasks_apply (&self->tasks, &fork->common.any);
  WeftMemory *memory;

  if (origin == NULL || child == NULL)
    return;
  origin->shares_version = TRUE;
  memory = _weft_task_table_get (&self->memories, child->key);
  *memory = *origin;
  memory->space = _weft_space_copy (&origin->space);
  memory->jit = _weft_jit_source_new (&self->search, child->pid, child->start_time,
                                      origin->has_generated_code ? origin->jit : NULL);
  memory->revision = memory->jit_version = ++self->last_version;
}

/* Whether _weft_processes_apply() has a use for the kind. */
gboolean
_weft_processes_wants (guint kind)
{
  return kind == WEFT_PERF_KIND_MMAP || kind == WEFT_PERF_KIND_COMM ||
         kind == WEFT_PERF_KIND_FORK || kind == WEFT_PERF_KIND_EXIT ||
         kind == WEFT_PERF_KIND_KSYMBOL || kind == WEFT_PERF_KIND_HEADER_BUILD_ID;
}

/* Which kernel it was is in no snapshot, so no stack may be walked while @record is applied. */
gboolean
_weft_processes_would_learn_of_kernel (WeftProcesses *self, const WeftPerfCommon *record)
{
  return !_weft_kernel_is_started (self->kernel) &&
         (record->any.raw.kind == WEFT_PERF_KIND_HEADER_BUILD_ID ||
          (record->any.raw.kind == WEFT_PERF_KIND_MMAP && maps_kernel (record)));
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
