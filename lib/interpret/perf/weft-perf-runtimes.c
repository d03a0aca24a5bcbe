/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-runtimes-private.h"

#define FIRST_PYTHON_WITH_PERF 12

void
_weft_runtimes_clear (WeftRuntimes *self)
{
  g_clear_pointer (&self->by_pid, g_hash_table_unref);
}

static void
set_runtime (WeftRuntimes *self, gint64 pid, WeftRuntime runtime)
{
  if (runtime == _weft_runtimes_get (self, (int) pid))
    return;
  if (self->by_pid == NULL)
    self->by_pid = g_hash_table_new (NULL, NULL);
  g_hash_table_insert (self->by_pid, GINT_TO_POINTER (pid), GINT_TO_POINTER (runtime));
}

/* What a process runs once it has mapped @path. A process's name would not tell: a script has its
 * own. */
static WeftRuntime
recognize (const char *path, WeftRuntime before)
{
  const char *name = strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path;
  const char *stem = g_str_has_prefix (name, "lib") ? name + strlen ("lib") : name;

  if (g_str_equal (name, "libjvm.so"))
    return WEFT_RUNTIME_JVM;
  if (g_str_equal (name, "node") || g_str_equal (name, "nodejs") ||
      g_str_has_prefix (name, "libnode.so"))
    return WEFT_RUNTIME_NODE;
  if (before == WEFT_RUNTIME_OTHER && g_str_has_prefix (stem, "python3."))
    return g_ascii_strtoull (stem + strlen ("python3."), NULL, 10) >= FIRST_PYTHON_WITH_PERF
               ? WEFT_RUNTIME_PYTHON
               : WEFT_RUNTIME_OLD_PYTHON;
  /* -X perf generates a stub for each function. */
  return before == WEFT_RUNTIME_PYTHON && g_str_has_prefix (path, "//anon")
             ? WEFT_RUNTIME_PYTHON_NAMING
             : before;
}

void
_weft_runtimes_apply (WeftRuntimes *self, const WeftPerfStorage *record)
{
  gint64 pid = record->common.pid;

  if (record->any.raw.kind == WEFT_PERF_KIND_MMAP && !record->mmap_record.is_data)
    {
      g_autofree char *path = _weft_slice_dup_string (&record->mmap_record.filename);

      set_runtime (self, pid, recognize (path, _weft_runtimes_get (self, (int) pid)));
    }
  else if (record->any.raw.kind == WEFT_PERF_KIND_COMM && record->comm_record.is_exec)
    {
      set_runtime (self, pid, WEFT_RUNTIME_OTHER);
    }
  else if (record->any.raw.kind == WEFT_PERF_KIND_FORK && !record->fork_record.is_synthesized)
    {
      set_runtime (self, pid, _weft_runtimes_get (self, (int) record->fork_record.ppid));
    }
}

/* For generated code of which none has a name. */
const char *
_weft_runtime_advise_on_names (WeftRuntime runtime, const WeftRecordedWith *with)
{
  const char *find_map = _ ("The runtime's /tmp/perf-PID.map is not here. Let the program exit "
                            "normally, and run weft archive on the machine that recorded it.");

  switch (runtime)
    {
    case WEFT_RUNTIME_JVM:
      return _weft_recorded_with_flag (with, "-XX:+DumpPerfMapAtExit")
                 ? find_map
                 : _ ("Run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit.");
    case WEFT_RUNTIME_NODE:
      return _weft_recorded_with_flag (with, "--perf-basic-prof")
                 ? find_map
                 : _ ("Run node with --perf-basic-prof --interpreted-frames-native-stack.");
    case WEFT_RUNTIME_PYTHON_NAMING:
      return find_map;
    default:
      return _ ("Have the runtime write /tmp/perf-PID.map or a jitdump.");
    }
}

/* For stacks that break off for want of frame pointers. */
char *
_weft_runtime_advise_on_callers (WeftRuntime runtime, const WeftRecordedWith *with)
{
  if (runtime == WEFT_RUNTIME_JVM && !_weft_recorded_with_flag (with, "-XX:+PreserveFramePointer"))
    return g_strdup (_ ("Run java with -XX:+PreserveFramePointer."));
  if (with->stack_size > 0)
    return NULL;
  /* Each call between Python's functions then takes several hundred bytes of stack. */
  if (runtime == WEFT_RUNTIME_PYTHON_NAMING || runtime == WEFT_RUNTIME_PYTHON)
    return g_strdup_printf (_ ("Use %s --call-graph dwarf,32768 -F 500."), with->tool);
  return g_strdup_printf (_ ("Use %s --call-graph dwarf, or build with "
                             "-fno-omit-frame-pointer."),
                          with->tool);
}
