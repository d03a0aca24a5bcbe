/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-mapping-private.h"
#include "weft-processes-private.h"

/**
 * WeftProcesses:
 *
 * The processes of a perf recording as they are at the present record, and the names of their
 * code.
 *
 * Make it before reading, in time order, and ask it from a `sample` handler:
 *
 * ```python
 * processes = Weft.Processes.new(reader)
 * reader.connect("sample", lambda _, s: print([f.get_name() for f in processes.dup_frames(s)]))
 * ```
 *
 * Binaries are read when a name in them is first needed. One thread at a time may use it.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (WeftProcesses, weft_processes, G_TYPE_OBJECT)

static void
weft_processes_finalize (GObject *object)
{
  WeftProcesses *self = WEFT_PROCESSES (object);

  _weft_walker_free (self->walker);
  g_free (self->stack.frames);
  _weft_namer_clear (&self->namer);
  _weft_frame_table_clear (&self->own_frames);
  _weft_kernel_free (self->kernel);
  _weft_tasks_clear (&self->tasks);
  _weft_task_table_clear (&self->memories);
  _weft_space_clear (&self->kernel_space);
  g_hash_table_unref (self->build_ids);
  g_hash_table_unref (self->regions);
  _weft_search_clear (&self->search);

  G_OBJECT_CLASS (weft_processes_parent_class)->finalize (object);
}

static void
weft_processes_class_init (WeftProcessesClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_processes_finalize;
}

static void
weft_processes_init (WeftProcesses *self)
{
  _weft_search_init (&self->search);
  _weft_tasks_init (&self->tasks);
  _weft_task_table_init (&self->memories, sizeof (WeftMemory), _weft_memory_clear);
  self->build_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->regions =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) _weft_region_free);
  self->kernel = _weft_kernel_new (&self->search);
  self->kernel_version = ++self->last_version;
  _weft_frame_table_init (&self->own_frames);
  _weft_namer_init (&self->namer, self->kernel, &self->own_frames);
  self->walker = _weft_walker_new (&self->namer, &self->machine);
  self->stack.frames = g_new (guint, WEFT_MAX_STACK_DEPTH + 1);
}

/* Like weft_processes_new(), for a caller that pulls records. */
WeftProcesses *
_weft_processes_new_unconnected (WeftPerfReader *reader)
{
  WeftProcesses *self = g_object_new (WEFT_TYPE_PROCESSES, NULL);
  WeftInput *input = weft_reader_get_input (WEFT_READER (reader));
  const WeftPerfHeader *header = weft_perf_reader_get_header (reader);
  WeftCursor table = _weft_perf_header_read_feature (header, WEFT_PERF_FEATURE_BUILD_ID);
  WeftPerfBuildId entry;

  if (weft_input_get_file (input) != NULL && g_file_is_native (weft_input_get_file (input)))
    self->search.recording_path = g_file_get_path (weft_input_get_file (input));
  if (weft_input_is_folder (input) && self->search.recording_path != NULL)
    self->kernel->copied_kallsyms =
        g_build_filename (self->search.recording_path, "kcore_dir", "kallsyms", NULL);
  _weft_search_use_archives_of (&self->search, input);
  _weft_processes_learn_machine (self, header);
  while (_weft_perf_read_build_id (&table, &entry))
    _weft_processes_add_build_id (self, entry.cpu_mode, &entry.filename, &entry.id);
  return self;
}

/* The site of the present sample's own address, which is in user code. */
const WeftSite *
_weft_processes_find_site (WeftProcesses *self, const WeftPerfProcess *process,
                           const WeftPerfSample *sample)
{
  WeftSnapshot snapshot = _weft_processes_peek (self, process);

  return _weft_walker_find_site (self->walker, &snapshot, sample->ip,
                                 sample->common.any.record.time);
}

/* Walks the present sample's stack. The result is valid until the next call. */
const WeftStack *
_weft_processes_walk (WeftProcesses *self, const WeftPerfProcess *process,
                      const WeftPerfSample *sample, const WeftSlice *deferred)
{
  WeftSnapshot snapshot = _weft_processes_peek (self, process);

  _weft_walker_walk (self->walker, &snapshot, sample, deferred, &self->stack);
  return &self->stack;
}

/**
 * weft_processes_new:
 * @reader: a reader that has not begun
 *
 * Follows the records that @reader emits from now on. Handlers that are connected later see
 * the state after their record. In C, give records that are pulled to weft_processes_add_record().
 *
 * Returns: (transfer full): a new model
 *
 * Since: 1.0
 */
WeftProcesses *
weft_processes_new (WeftPerfReader *reader)
{
  WeftProcesses *self;

  g_return_val_if_fail (WEFT_IS_PERF_READER (reader), NULL);

  self = _weft_processes_new_unconnected (reader);
  for (guint kind = 0; kind < weft_perf_schema.n_kinds; kind++)
    if (_weft_processes_wants (kind))
      g_signal_connect_object (reader, weft_perf_schema.kinds[kind]->parent.kind,
                               G_CALLBACK (_weft_processes_apply), self, G_CONNECT_SWAPPED);
  return self;
}

/**
 * weft_processes_add_record: (skip)
 * @self: the processes
 * @record: a record of the reader's
 *
 * Takes note of a record from weft_reader_next_record(), which is not emitted.
 *
 * Since: 1.0
 */
void
weft_processes_add_record (WeftProcesses *self, WeftRecord *record)
{
  g_return_if_fail (WEFT_IS_PROCESSES (self) && record != NULL);
  g_return_if_fail (record->klass->free == _weft_any_free &&
                    _weft_any_get_kind ((WeftAny *) record)->schema == &weft_perf_schema);

  _weft_processes_apply (self, (WeftAny *) record);
}

/**
 * weft_processes_set_sysroot:
 * @self: the processes
 * @folder: (type filename) (nullable): what stands for its root folder
 *
 * Says, before reading, where the recorded machine's files are.
 *
 * Since: 1.0
 */
void
weft_processes_set_sysroot (WeftProcesses *self, const char *folder)
{
  g_return_if_fail (WEFT_IS_PROCESSES (self));

  g_free (self->search.sysroot);
  self->search.sysroot = g_strdup (folder);
}

/**
 * weft_processes_add_debug_dir:
 * @self: the processes
 * @folder: (type filename): a folder that holds them by name or under `.build-id`
 *
 * Adds, before reading, a place to look for binaries and debug files.
 *
 * Since: 1.0
 */
void
weft_processes_add_debug_dir (WeftProcesses *self, const char *folder)
{
  g_return_if_fail (WEFT_IS_PROCESSES (self) && folder != NULL);

  g_ptr_array_add (self->search.debug_dirs, g_strdup (folder));
}

/**
 * weft_processes_set_kallsyms:
 * @self: the processes
 * @path: (type filename) (nullable): a copy of the recorded kernel's `/proc/kallsyms`
 *
 * Says, before reading, where the kernel's names are.
 *
 * Since: 1.0
 */
void
weft_processes_set_kallsyms (WeftProcesses *self, const char *path)
{
  g_return_if_fail (WEFT_IS_PROCESSES (self));

  g_free (self->search.kallsyms);
  self->search.kallsyms = g_strdup (path);
}

/**
 * weft_processes_set_inline:
 * @self: the processes
 * @inlines: whether frames have them
 *
 * Asks, before reading, for files, lines and inlined functions, which take longer to find.
 *
 * Since: 1.0
 */
void
weft_processes_set_inline (WeftProcesses *self, gboolean inlines)
{
  g_return_if_fail (WEFT_IS_PROCESSES (self));

  self->namer.detail = inlines ? WEFT_DETAIL_LINES | WEFT_DETAIL_INLINED : WEFT_DETAIL_NONE;
}

/**
 * weft_processes_get_process_name:
 * @self: the processes
 * @pid: a process
 *
 * Looks up a process's name.
 *
 * Returns: (nullable): its present name, if a record has given one
 *
 * Since: 1.0
 */
const char *
weft_processes_get_process_name (WeftProcesses *self, int pid)
{
  WeftPerfProcess *process;

  g_return_val_if_fail (WEFT_IS_PROCESSES (self), NULL);

  process = _weft_tasks_find_process (&self->tasks, pid);
  return process != NULL ? process->name : pid == 0 ? "swapper" : NULL;
}

/**
 * weft_processes_get_thread_name:
 * @self: the processes
 * @tid: a thread
 *
 * Looks up a thread's name.
 *
 * Returns: (nullable): its present name, if a record has given one
 *
 * Since: 1.0
 */
const char *
weft_processes_get_thread_name (WeftProcesses *self, int tid)
{
  WeftThread *thread;

  g_return_val_if_fail (WEFT_IS_PROCESSES (self), NULL);

  thread = g_hash_table_lookup (self->tasks.threads, GINT_TO_POINTER (tid));
  return thread != NULL && thread->name != NULL
             ? thread->name
             : weft_processes_get_process_name (self, thread != NULL ? thread->process->pid : tid);
}

/**
 * weft_processes_dup_mapping_at:
 * @self: the processes
 * @pid: a process, or -1 for the kernel's modules
 * @address: an address in it
 *
 * Looks up the mapping of an address.
 *
 * Returns: (transfer full) (nullable): what is mapped there now
 *
 * Since: 1.0
 */
WeftMapping *
weft_processes_dup_mapping_at (WeftProcesses *self, int pid, guint64 address)
{
  const WeftPerfProcess *process;
  const WeftMap *map;

  g_return_val_if_fail (WEFT_IS_PROCESSES (self), NULL);

  process = _weft_tasks_find_process (&self->tasks, pid);
  map = pid == -1 ? _weft_space_lookup (&self->kernel_space, address)
        : process != NULL
            ? _weft_space_lookup (&_weft_processes_get_memory (self, process)->space, address)
            : NULL;
  return map != NULL ? _weft_mapping_new (
                           map->start, map->end, map->offset, map->region->path,
                           map->region->binary != NULL ? map->region->binary->build_id : NULL)
                     : NULL;
}

/**
 * weft_processes_dup_mapping:
 * @self: the processes
 * @sample: the present sample
 *
 * Looks up the mapping of a sample.
 *
 * Returns: (transfer full) (nullable): what is mapped at its instruction
 *
 * Since: 1.0
 */
WeftMapping *
weft_processes_dup_mapping (WeftProcesses *self, WeftPerfSample *sample)
{
  gboolean in_kernel;
  WeftMapping *mapping;
  guint64 start;

  g_return_val_if_fail (WEFT_IS_PROCESSES (self) && sample != NULL, NULL);

  in_kernel = sample->common.cpu_mode == WEFT_PERF_CPU_MODE_KERNEL;
  mapping =
      weft_processes_dup_mapping_at (self, in_kernel ? -1 : (int) sample->common.pid, sample->ip);
  start = self->kernel->anchor_address;
  return mapping != NULL || !in_kernel
             ? mapping
             : _weft_mapping_new (start, G_MAXUINT64, 0, WEFT_KERNEL_NAME, self->kernel->build_id);
}

/**
 * weft_processes_dup_frames:
 * @self: the processes
 * @sample: the present sample
 *
 * Names a sample's stack, unwinding it if need be. A stack that ends early has the frame
 * `[truncated]` as its root.
 *
 * Returns: (transfer container) (element-type WeftFrame): its frames, leaf first
 *
 * Since: 1.0
 */
GPtrArray *
weft_processes_dup_frames (WeftProcesses *self, WeftPerfSample *sample)
{
  const WeftStack *stack;
  GPtrArray *frames;

  g_return_val_if_fail (WEFT_IS_PROCESSES (self) && sample != NULL, NULL);

  stack = _weft_processes_walk (
      self,
      _weft_tasks_get_thread (&self->tasks, (int) sample->common.pid, (int) sample->common.tid)
          ->process,
      sample, NULL);
  frames = g_ptr_array_new_full (stack->n_frames, (GDestroyNotify) weft_frame_unref);
  for (guint i = 0; i < stack->n_frames; i++)
    g_ptr_array_add (frames, weft_frame_ref (self->namer.frames->frames->pdata[stack->frames[i]]));
  return frames;
}
