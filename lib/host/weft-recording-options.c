/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-enum-types.h"
#include "weft-recording-options.h"

enum
{
  PROP_WHOLE_SYSTEM = 1,
  PROP_EVENT,
  PROP_FREQUENCY,
  PROP_STACKS,
  PROP_STACK_SIZE,
  PROP_SWITCHES,
  PROP_EVENTLOG,
  PROP_BUFFER_SIZE,
  PROP_FILE,
  PROP_STREAM,
  PROP_DIRECTORY,
  PROP_OFF_CPU,
  PROP_KEEP_BINARIES,
  PROP_STACK_DEPTH,
  N_PROPERTIES
};

/**
 * WeftRecordingOptions:
 *
 * What to record, and how. The target is the whole system, or else the processes that were added,
 * or else the command and its children. A command's exit ends the recording in each case.
 *
 * Since: 1.0
 */
struct _WeftRecordingOptions
{
  GObject parent_instance;

  char **command;
  char **environment;
  GArray *pids;
  GValue values[N_PROPERTIES];
};

G_DEFINE_FINAL_TYPE (WeftRecordingOptions, weft_recording_options, G_TYPE_OBJECT)

static GParamSpec *properties[N_PROPERTIES];

static void
weft_recording_options_finalize (GObject *object)
{
  WeftRecordingOptions *self = WEFT_RECORDING_OPTIONS (object);

  g_strfreev (self->command);
  g_strfreev (self->environment);
  g_array_unref (self->pids);
  for (guint i = 1; i < N_PROPERTIES; i++)
    g_value_unset (&self->values[i]);

  G_OBJECT_CLASS (weft_recording_options_parent_class)->finalize (object);
}

static void
weft_recording_options_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  g_value_copy (&WEFT_RECORDING_OPTIONS (object)->values[id], value);
}

static void
weft_recording_options_set_property (GObject *object, guint id, const GValue *value,
                                     GParamSpec *pspec)
{
  g_value_copy (value, &WEFT_RECORDING_OPTIONS (object)->values[id]);
}

static void
weft_recording_options_class_init (WeftRecordingOptionsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS;

  object_class->finalize = weft_recording_options_finalize;
  object_class->get_property = weft_recording_options_get_property;
  object_class->set_property = weft_recording_options_set_property;

  /**
   * WeftRecordingOptions:whole-system:
   *
   * Whether to record all that runs.
   *
   * Since: 1.0
   */
  properties[PROP_WHOLE_SYSTEM] = g_param_spec_boolean ("whole-system", NULL, NULL, FALSE, flags);
  /**
   * WeftRecordingOptions:event:
   *
   * A generic hardware, cache or software event, by the name that perf has for it; with `:u` or
   * `:k` for user space or the kernel alone. Where cycles cannot be counted, `cpu-clock` stands in.
   *
   * Since 1.1 it may be a list with commas, such as `cycles,page-faults`, to record several.
   * It may also name a tracepoint, such as `sched:sched_switch`, which gives a sample each time.
   *
   * Since: 1.0
   */
  properties[PROP_EVENT] = g_param_spec_string ("event", NULL, NULL, "cycles", flags);
  /**
   * WeftRecordingOptions:frequency:
   *
   * Samples for each second that a thread runs. %G_MAXINT stands for the most that the kernel
   * allows.
   *
   * Since 1.1 it may be 0, for a rate that suits the stacks: 4000, or 1000 if each sample has to
   * stop the program.
   *
   * Since: 1.0
   */
  properties[PROP_FREQUENCY] =
      g_param_spec_uint ("frequency", NULL, NULL, 0, G_MAXINT, 4000, flags);
  /**
   * WeftRecordingOptions:stacks:
   *
   * How to get call stacks.
   *
   * Since: 1.0
   */
  properties[PROP_STACKS] = g_param_spec_enum ("stacks", NULL, NULL, WEFT_TYPE_STACK_METHOD,
                                               WEFT_STACK_METHOD_FRAME_POINTER, flags);
  /**
   * WeftRecordingOptions:stack-size:
   *
   * The bytes of stack that %WEFT_STACK_METHOD_DWARF copies for each sample.
   * %WEFT_STACK_METHOD_HASKELL stores none of the stack, and reads more of it when it must.
   *
   * Since: 1.0
   */
  properties[PROP_STACK_SIZE] = g_param_spec_uint ("stack-size", NULL, NULL, 8, 65528, 8192, flags);
  /**
   * WeftRecordingOptions:switches:
   *
   * Whether to record context switches, which give each thread's time off its processor.
   *
   * Since: 1.0
   */
  properties[PROP_SWITCHES] = g_param_spec_boolean ("switches", NULL, NULL, FALSE, flags);
  /**
   * WeftRecordingOptions:eventlog:
   *
   * Whether to ask the command's Haskell runtime for an eventlog. It is written beside
   * [property@Weft.RecordingOptions:file], or else to `perf.eventlog`.
   *
   * With %WEFT_STACK_METHOD_HASKELL, a target that cannot give one is recorded without, and a
   * notice says so.
   *
   * Since: 1.0
   */
  properties[PROP_EVENTLOG] = g_param_spec_boolean ("eventlog", NULL, NULL, FALSE, flags);
  /**
   * WeftRecordingOptions:buffer-size:
   *
   * The bytes of each processor's ring buffer, or 0 for a size that suits the stacks.
   *
   * Since: 1.0
   */
  properties[PROP_BUFFER_SIZE] =
      g_param_spec_uint ("buffer-size", NULL, NULL, 0, 1 << 30, 0, flags);
  /**
   * WeftRecordingOptions:file:
   *
   * A local file to write while recording. It is private to the user, and one that exists is kept
   * under its name with `.old`.
   *
   * Since: 1.0
   */
  properties[PROP_FILE] = g_param_spec_object ("file", NULL, NULL, G_TYPE_FILE, flags);
  /**
   * WeftRecordingOptions:stream:
   *
   * A stream to write to in place of a file, from another thread. If it is standard output, the
   * command's own output goes to standard error.
   *
   * Since: 1.0
   */
  properties[PROP_STREAM] = g_param_spec_object ("stream", NULL, NULL, G_TYPE_OUTPUT_STREAM, flags);
  /**
   * WeftRecordingOptions:directory:
   *
   * The local folder in which the command runs, or %NULL for the current one.
   *
   * Since: 1.1
   */
  properties[PROP_DIRECTORY] = g_param_spec_object ("directory", NULL, NULL, G_TYPE_FILE, flags);
  /**
   * WeftRecordingOptions:off-cpu:
   *
   * Whether to record where threads wait and who wakes them: context switches, the stack at each,
   * and wake-ups. A notice says what this user may not record. Most waits are in the C library,
   * which often has no frame pointers, so %WEFT_STACK_METHOD_DWARF suits this best.
   *
   * Since: 1.1
   */
  properties[PROP_OFF_CPU] = g_param_spec_boolean ("off-cpu", NULL, NULL, FALSE, flags);
  /**
   * WeftRecordingOptions:keep-binaries:
   *
   * Whether to copy the binaries that were sampled into perf's build-id cache, so that
   * [property@Weft.RecordingOptions:file] keeps its function names after they are built again. The
   * cache is `~/.debug`, or the folder that `PERF_BUILDID_DIR` names.
   *
   * Since: 1.1
   */
  properties[PROP_KEEP_BINARIES] = g_param_spec_boolean ("keep-binaries", NULL, NULL, FALSE, flags);
  /**
   * WeftRecordingOptions:stack-depth:
   *
   * The most frames that %WEFT_STACK_METHOD_HASKELL keeps of a stack. A deeper one is marked as
   * truncated.
   *
   * Since: 1.1
   */
  properties[PROP_STACK_DEPTH] =
      g_param_spec_uint ("stack-depth", NULL, NULL, 1, 8000, 1024, flags);
  g_object_class_install_properties (object_class, N_PROPERTIES, properties);
}

static void
weft_recording_options_init (WeftRecordingOptions *self)
{
  self->pids = g_array_new (TRUE, FALSE, sizeof (int));
  for (guint i = 1; i < N_PROPERTIES; i++)
    g_param_value_set_default (properties[i],
                               g_value_init (&self->values[i], properties[i]->value_type));
}

/**
 * weft_recording_options_new:
 *
 * Creates options.
 *
 * Returns: (transfer full): the defaults, with no target
 *
 * Since: 1.0
 */
WeftRecordingOptions *
weft_recording_options_new (void)
{
  return g_object_new (WEFT_TYPE_RECORDING_OPTIONS, NULL);
}

static void
replace_strings (char ***place, const char *const *strings)
{
  g_auto (GStrv) old = *place;

  *place = g_strdupv ((char **) strings);
}

/**
 * weft_recording_options_set_command:
 * @self: the options
 * @command: (array zero-terminated=1) (element-type filename) (nullable): a program, which is
 *   searched for in `PATH`, and its arguments
 *
 * Sets the command to run. It is recorded from its exec on.
 *
 * Since: 1.0
 */
void
weft_recording_options_set_command (WeftRecordingOptions *self, const char *const *command)
{
  g_return_if_fail (WEFT_IS_RECORDING_OPTIONS (self));

  replace_strings (&self->command, command != NULL && command[0] != NULL ? command : NULL);
}

/**
 * weft_recording_options_get_command:
 * @self: the options
 *
 * Gets the command to run.
 *
 * Returns: (transfer none) (array zero-terminated=1) (element-type filename) (nullable): the
 *   command
 *
 * Since: 1.0
 */
const char *const *
weft_recording_options_get_command (WeftRecordingOptions *self)
{
  g_return_val_if_fail (WEFT_IS_RECORDING_OPTIONS (self), NULL);

  return (const char *const *) self->command;
}

/**
 * weft_recording_options_set_environment:
 * @self: the options
 * @environment: (array zero-terminated=1) (element-type filename) (nullable): `NAME=VALUE` for each
 *   variable, or %NULL for this process's own
 *
 * Sets the command's environment.
 *
 * Since: 1.0
 */
void
weft_recording_options_set_environment (WeftRecordingOptions *self, const char *const *environment)
{
  g_return_if_fail (WEFT_IS_RECORDING_OPTIONS (self));

  replace_strings (&self->environment, environment);
}

/**
 * weft_recording_options_get_environment:
 * @self: the options
 *
 * Gets the command's environment.
 *
 * Returns: (transfer none) (array zero-terminated=1) (element-type filename) (nullable): the
 *   command's environment, if one was set
 *
 * Since: 1.0
 */
const char *const *
weft_recording_options_get_environment (WeftRecordingOptions *self)
{
  g_return_val_if_fail (WEFT_IS_RECORDING_OPTIONS (self), NULL);

  return (const char *const *) self->environment;
}

/**
 * weft_recording_options_add_pid:
 * @self: the options
 * @pid: a running process
 *
 * Adds a process to record, with its threads and its children from now on.
 *
 * Since: 1.0
 */
void
weft_recording_options_add_pid (WeftRecordingOptions *self, int pid)
{
  g_return_if_fail (WEFT_IS_RECORDING_OPTIONS (self) && pid > 0);

  g_array_append_val (self->pids, pid);
}

/**
 * weft_recording_options_get_pids:
 * @self: the options
 * @n_pids: (out): how many there are
 *
 * Lists the processes that were added.
 *
 * Returns: (transfer none) (array length=n_pids): the processes to record
 *
 * Since: 1.0
 */
const int *
weft_recording_options_get_pids (WeftRecordingOptions *self, gsize *n_pids)
{
  g_return_val_if_fail (WEFT_IS_RECORDING_OPTIONS (self) && n_pids != NULL, NULL);

  *n_pids = self->pids->len;
  return (const int *) (gpointer) self->pids->data;
}
