/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <time.h>

#include "weft-counters-private.h"
#include "weft-perf-event-private.h"
#include "weft-system-private.h"

/* What to ask the kernel for, what to settle for, and what to tell the user if that fails too. */

/* The registers that unwinders use: all general ones, without x86's segment registers. */
#if defined(__x86_64__)
#define UNWIND_REGISTERS 0xff0fff
#elif defined(__aarch64__)
#define UNWIND_REGISTERS 0x1ffffffff
#else
#define UNWIND_REGISTERS 0
#endif

#define USUAL_FREQUENCY 4000

static gboolean
choose_tracepoint (WeftOpenEvent *counter, GError **error)
{
  counter->tracepoint = _weft_tracefs_find (counter->name, error);
  if (counter->tracepoint == NULL)
    return FALSE;
  counter->attr.type = PERF_TYPE_TRACEPOINT;
  counter->attr.config = counter->tracepoint->id;
  counter->attr.sample_type |= PERF_SAMPLE_RAW;
  counter->attr.freq = 0;
  counter->attr.sample_period = 1;
  return TRUE;
}

static gboolean
choose_event (struct perf_event_attr *attr, const char *name, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (name, ":", 2);
  const char *modifier = parts[0] != NULL ? parts[1] : "";
  guint64 config;

  attr->exclude_kernel = attr->exclude_callchain_kernel = g_strcmp0 (modifier, "u") == 0;
  attr->exclude_user = g_strcmp0 (modifier, "k") == 0;
  attr->exclude_hv = modifier != NULL;
  if ((modifier == NULL || attr->exclude_kernel || attr->exclude_user) &&
      _weft_perf_event_parse_name (parts[0], &attr->type, &config))
    {
      attr->config = config;
      return TRUE;
    }
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
               _ ("“%s” is not an event that Weft records; it knows the generic ones, such as "
                  "cycles, instructions, cache-misses, cpu-clock and page-faults, and "
                  "tracepoints, such as sched:sched_switch"),
               name);
  return FALSE;
}

/* Asks for the records that say which code and which thread a sample belongs to. */
static void
track_tasks (struct perf_event_attr *attr, const WeftPlan *plan)
{
  attr->mmap = attr->mmap2 = attr->build_id = 1;
  attr->comm = attr->comm_exec = attr->task = 1;
  attr->context_switch = plan->switches || plan->off_cpu;
  /* Other unwinders look for a binary's first page. */
  attr->mmap_data = plan->stacks == WEFT_STACK_METHOD_DWARF;
}

/* Fills in the attr of @counter, which has its name. */
gboolean
_weft_counter_attr_init (WeftOpenEvent *counter, WeftPlan *plan, gboolean is_first, GError **error)
{
  struct perf_event_attr *attr = &counter->attr;
  gint64 highest = _weft_system_read_setting ("perf_event_max_sample_rate", G_MAXINT);
  guint frequency = plan->frequency > 0 ? plan->frequency : USUAL_FREQUENCY;
  gboolean copies_stack =
      plan->stacks == WEFT_STACK_METHOD_DWARF || plan->stacks == WEFT_STACK_METHOD_HASKELL;

  *attr = (struct perf_event_attr){
    .size = sizeof *attr,
    .sample_freq = MIN (frequency, highest),
    .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU |
                   PERF_SAMPLE_PERIOD |
                   (plan->events->len > 1 || plan->off_cpu ? PERF_SAMPLE_IDENTIFIER : 0) |
                   (plan->stacks != WEFT_STACK_METHOD_NONE ? PERF_SAMPLE_CALLCHAIN : 0),
    .read_format = WEFT_READ_LOST,
    .disabled = 1,
    .inherit = !plan->whole_system,
    .enable_on_exec = _weft_plan_follows_command (plan),
    .freq = 1,
    .sample_id_all = 1,
    .exclude_guest = 1,
    .use_clockid = 1,
    .clockid = CLOCK_MONOTONIC
  };
  if (is_first)
    track_tasks (attr, plan);
  if (frequency > highest && frequency != G_MAXINT)
    _weft_plan_take_notice (
        plan, "lower-frequency",
        g_strdup_printf (_ ("sampling at %u Hz, the most that the kernel allows"), (guint) highest),
        _ ("For more, raise the sysctl kernel.perf_event_max_sample_rate."));
  if (copies_stack)
    {
      attr->sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
      attr->sample_regs_user = UNWIND_REGISTERS;
      attr->sample_stack_user = (plan->stack_size + 7) & ~7U;
      attr->exclude_callchain_user = 1;
    }
  if (!copies_stack || attr->sample_regs_user != 0)
    return g_regex_match_simple ("^[\\w-]+:\\w{2,}$", counter->name, 0, 0)
               ? choose_tracepoint (counter, error)
               : choose_event (attr, counter->name, error);
  g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                       _ ("DWARF stacks can be recorded only on x86-64 and AArch64"));
  return FALSE;
}

static gboolean
means_no_such_event (int code)
{
  return code == ENOENT || code == ENODEV || code == ENXIO || code == EOPNOTSUPP;
}

/* Asks for less after the error @code. Returns FALSE if nothing less would help. */
gboolean
_weft_counter_attr_settle (struct perf_event_attr *attr, WeftPlan *plan, int code)
{
  if (code == EINVAL && attr->read_format != 0)
    {
      attr->read_format = 0;
    }
  else if (code == EINVAL && attr->build_id)
    {
      attr->build_id = 0;
    }
  else if (means_no_such_event (code) && attr->type == PERF_TYPE_HARDWARE &&
           attr->config == PERF_COUNT_HW_CPU_CYCLES)
    {
      attr->type = PERF_TYPE_SOFTWARE;
      attr->config = PERF_COUNT_SW_CPU_CLOCK;
      _weft_plan_take_notice (
          plan, "no-cycles",
          g_strdup (_ ("this machine does not count cycles, so cpu-clock is sampled")), NULL);
    }
  else if ((code == EACCES || code == EPERM) && attr->freq && !attr->exclude_kernel &&
           !attr->exclude_user)
    {
      attr->exclude_kernel = attr->exclude_callchain_kernel = attr->exclude_hv = 1;
      _weft_plan_take_notice (
          plan, "user-space-only",
          g_strdup (_ ("only user space may be sampled, so time in the kernel is missing")),
          _ ("To include it, run sysctl kernel.perf_event_paranoid=1 as root."));
    }
  else
    {
      return FALSE;
    }
  return TRUE;
}

static char *
explain_refusal (const struct perf_event_attr *attr, const WeftPlan *plan, int code, int pid)
{
  int level = (int) _weft_system_read_setting ("perf_event_paranoid", 2);
  int needed = attr->type == PERF_TYPE_TRACEPOINT ? -1
               : plan->whole_system               ? 0
               : attr->exclude_kernel             ? 2
                                                  : 1;

  if (level > needed && code == EACCES)
    return g_strdup_printf (_ ("kernel.perf_event_paranoid is %d; run sysctl "
                               "kernel.perf_event_paranoid=%d as root, or have CAP_PERFMON"),
                            level, needed);
  if (pid > 0 && code == EACCES)
    return g_strdup_printf (
        _ ("process %d is another user's, or protects itself; record it as root"), pid);
  return g_strdup (_ ("a container or a security policy forbids perf_event_open; allow that call, "
                      "as with docker run --cap-add PERFMON"));
}

/* @pid is the running process that was asked for, or 0. */
void
_weft_counter_attr_explain (const WeftOpenEvent *counter, const WeftPlan *plan, int code, int pid,
                            GError **error)
{
  g_autofree char *cause = NULL;

  if (code == EACCES || code == EPERM || code == ENOSYS)
    cause = explain_refusal (&counter->attr, plan, code, pid);
  else if (means_no_such_event (code))
    cause = g_strdup_printf (_ ("this machine cannot sample %s; cpu-clock works everywhere"),
                             counter->name);
  else if (code == ESRCH)
    cause = g_strdup_printf (_ ("there is no process %d"), pid);
  else if (code == EMFILE)
    cause = g_strdup (_ (
        "each thread needs a file descriptor for each processor; raise the limit with ulimit -n"));
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("cannot record: %s"),
               cause != NULL ? cause : g_strerror (code));
}
