/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-notices-private.h"
#include "weft-perf-naming-private.h"

/* The notices about stacks that end early. */

/* A register that is no frame pointer seldom leads to this many return addresses. */
#define SURELY_A_CHAIN 4
/* Even a program with frame pointers spends some time in libraries that have none. */
#define USUAL_SHARE_OF_BROKEN 0.2
/* The JVM's compiled code mostly leaves the register alone, so that chains skip callers, and only a
 * few break. */
#define USUAL_SHARE_OF_BROKEN_IN_JVM 0.05
#define MAX_STACK_COPY 65528
#define MAX_HASKELL_FRAMES 8000

static gboolean
is_outermost_function (const char *name)
{
  static const char *const names[] = { "main",
                                       "_start",
                                       "__libc_start_main",
                                       "__libc_start_call_main",
                                       "start_thread",
                                       "clone",
                                       "clone3",
                                       "__clone",
                                       "__clone3",
                                       "runtime.goexit",
                                       "runtime.goexit.abi0",
                                       "runtime.mstart",
                                       "runtime.mstart.abi0",
                                       NULL };

  return name != NULL && g_strv_contains (names, name);
}

static gboolean
is_c_library (const WeftRegion *region)
{
  return region != NULL &&
         (strstr (region->path, "/libc.so") != NULL || strstr (region->path, "/libc-2.") != NULL ||
          strstr (region->path, "/libpthread") != NULL ||
          strstr (region->path, "/ld-musl") != NULL);
}

/* The kernel follows the frame pointer until that fails, and does not say why it did. A chain is
 * taken for whole if it is long, or ends where a thread begins. That is in the C library, which
 * often has no name for the place. */
gboolean
_weft_stack_breaks_off (const WeftStack *stack)
{
  const WeftSite *root = stack->root;
  guint length = stack->n_user_sites - stack->n_unmapped_sites;

  if (length >= SURELY_A_CHAIN || length == 0 || stack->source != WEFT_STACK_FROM_CHAIN ||
      stack->end != WEFT_STACK_WHOLE || (root->flags & WEFT_SITE_NEAR_HASKELL))
    return FALSE;
  if (root->flags & WEFT_SITE_UNNAMED)
    return length == 1 || !is_c_library (root->region);
  return !is_outermost_function (root->name);
}

static void
report_broken_chains (const WeftNamingHealth *self, WeftJob *job, const WeftRecordedWith *with)
{
  WeftRuntime worst = WEFT_RUNTIME_OTHER;
  g_autofree char *advice = NULL;
  guint64 count = 0;
  double usual_share;

  for (WeftRuntime runtime = 0; runtime < WEFT_N_RUNTIMES; runtime++)
    {
      count += self->by_runtime[runtime].n_broken;
      if (self->by_runtime[runtime].n_broken > self->by_runtime[worst].n_broken)
        worst = runtime;
    }
  advice = _weft_runtime_advise_on_callers (worst, with);
  usual_share =
      worst == WEFT_RUNTIME_JVM && !_weft_recorded_with_flag (with, "-XX:+PreserveFramePointer")
          ? USUAL_SHARE_OF_BROKEN_IN_JVM
          : USUAL_SHARE_OF_BROKEN;
  if ((double) count >= usual_share * (double) self->n_samples)
    _weft_job_add_sample_notice (job, "no-frame-pointers", count, self->n_samples,
                                 _ ("stacks that lack their callers, because the code has no frame "
                                    "pointers"),
                                 advice);
}

static char *
advise_on_unwinding (const WeftNamingHealth *self, const WeftRecordedWith *with)
{
  guint64 half = self->ends[WEFT_STACK_UNWIND_FAILED] / 2;

  if (self->by_runtime[WEFT_RUNTIME_JVM].n_unwinding_failed > half)
    return g_strdup_printf (_weft_recorded_with_flag (with, "-XX:+PreserveFramePointer")
                                ? _ ("Use %s --call-graph fp.")
                                : _ ("Run java with -XX:+PreserveFramePointer, and use %s "
                                     "--call-graph fp."),
                            with->tool);
  if (with->stack_size < MAX_STACK_COPY)
    return g_strdup_printf (_ ("Copy more of the stack (%s --call-graph dwarf,%u)."), with->tool,
                            MAX_STACK_COPY);
  return g_strdup_printf (_ ("No more of the stack can be copied. Build with "
                             "-fno-omit-frame-pointer, and use %s --call-graph fp."),
                          with->tool);
}

static char *
advise_on_depth (const WeftRecordedWith *with)
{
  if (with->stack_size > 0)
    return NULL;
  return g_strdup_printf (
      with->has_branch_stacks
          ? _ ("The processor keeps no more calls. Use %s --call-graph dwarf.")
          : _ ("Raise kernel.perf_event_max_stack, or use %s --call-graph dwarf."),
      with->tool);
}

void
_weft_naming_health_report_stacks (const WeftNamingHealth *self, WeftJob *job,
                                   const WeftRecordedWith *with)
{
  g_autofree char *lose_less = _weft_advise_on_losses (with);
  g_autofree char *go_deeper = advise_on_depth (with);
  g_autofree char *unwind_further = advise_on_unwinding (self, with);

  report_broken_chains (self, job, with);
  _weft_job_add_sample_notice (job, "missing-deferred-stacks", self->never_deferred,
                               self->n_samples, _ ("samples whose deferred call chain never came"),
                               lose_less);
  _weft_job_add_sample_notice (job, "deep-stacks", self->ends[WEFT_STACK_TOO_DEEP], self->n_samples,
                               _ ("stacks truncated at the recorder's depth limit"), go_deeper);
  _weft_job_add_sample_notice (
      job, "unwinding-failed", self->ends[WEFT_STACK_UNWIND_FAILED], self->n_samples,
      _ ("stacks truncated because they could not be unwound to the end"), unwind_further);
  _weft_job_add_sample_notice (
      job, "unknown-machine", self->ends[WEFT_STACK_UNKNOWN_MACHINE], self->n_samples,
      _ ("stacks truncated because only x86 and AArch64 code can be unwound"),
      _ ("Build with -fno-omit-frame-pointer, and record with --call-graph fp."));
  _weft_job_add_sample_notice (
      job, "haskell-stacks", self->ends[WEFT_STACK_IN_HASKELL], self->n_samples,
      _ ("stacks truncated in Haskell code, whose callers perf cannot see"),
      _ ("Use weft record --haskell, which needs no other build."));
  _weft_job_add_sample_notice (
      job, "deep-stacks", self->ends[WEFT_STACK_HASKELL_TOO_DEEP], self->n_samples,
      _ ("Haskell stacks truncated at the depth limit"),
      with->max_stack > MAX_HASKELL_FRAMES
          ? NULL
          : _ ("Keep more frames with weft record --call-graph haskell,8000."));
  _weft_job_add_sample_notice (
      job, "haskell-stacks-cut", self->ends[WEFT_STACK_HASKELL_CUT], self->n_samples,
      _ ("stacks truncated because the Haskell stack could not be read"),
      _ ("Build without -prof, and do not run in GHCi. If neither is the cause, record as root."));
  _weft_job_add_sample_notice (job, "unwinding-failed", self->ends[WEFT_STACK_NO_UNWIND_TABLE],
                               self->n_samples,
                               _ ("stacks truncated in C code that has no unwind tables"), NULL);
}
