/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-naming-private.h"
#include "weft-timeline-private.h"

#define MAX_BINARIES_LISTED 8

void
_weft_naming_health_clear (WeftNamingHealth *self)
{
  g_clear_pointer (&self->unnamed, g_hash_table_unref);
}

static guint64
count_unnamed (const WeftNamingHealth *self, const WeftRegion *region)
{
  const guint64 *count = self->unnamed != NULL ? g_hash_table_lookup (self->unnamed, region) : NULL;

  return count != NULL ? *count : 0;
}

static void
add_unnamed (WeftNamingHealth *self, WeftRegion *region)
{
  guint64 *count;

  if (self->unnamed == NULL)
    self->unnamed = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  count = g_hash_table_lookup (self->unnamed, region);
  if (count == NULL)
    {
      count = g_new0 (guint64, 1);
      g_hash_table_insert (self->unnamed, region, count);
    }
  ++*count;
}

void
_weft_naming_health_observe (WeftNamingHealth *self, const WeftPerfProcess *process,
                             const WeftStack *stack)
{
  const WeftSite *leaf = stack->leaf;

  self->n_samples++;
  self->ends[stack->end]++;
  self->unknown_process += process->name == NULL && process->pid != -1;
  if (leaf == NULL || (leaf->flags & WEFT_SITE_UNNAMED) == 0)
    return;
  if (stack->leaf_is_in_kernel)
    self->unnamed_in_kernel++;
  else if (leaf->region != NULL)
    add_unnamed (self, leaf->region);
  else
    self->unmapped++;
}

static void
report (const WeftNamingHealth *self, WeftJob *job, const char *code, guint64 count,
        const char *what, const char *advice)
{
  _weft_job_take_notice (
      job, code, count,
      g_strdup_printf ("%s: %" G_GUINT64_FORMAT " (%.1f%%)", what, count,
                       100.0 * (double) count / (double) MAX (self->n_samples, 1)),
      advice);
}

static void
report_if_any (const WeftNamingHealth *self, WeftJob *job, const char *code, guint64 count,
               const char *what, const char *advice)
{
  if (count > 0)
    report (self, job, code, count, what, advice);
}

static void
report_region (const WeftNamingHealth *self, WeftJob *job, const WeftRegion *region)
{
  const char *find_it = _weft_advise_on_binaries ();
  const char *code = "no-symbols";
  const char *format = _ ("samples in code of %s that has no name");
  const char *advice = _ ("Install its debug symbols, or set DEBUGINFOD_URLS.");
  g_autofree char *what = NULL;

  switch (region->binary != NULL ? region->binary->state : WEFT_BINARY_UNOPENED)
    {
    case WEFT_BINARY_UNOPENED:
      code = "no-jit-names";
      advice = _ ("Have the runtime write /tmp/perf-PID.map or a jitdump.");
      break;
    case WEFT_BINARY_MISSING:
      code = "missing-binary";
      format = _ ("samples with no name because %s was not found");
      advice = find_it;
      break;
    case WEFT_BINARY_DIFFERENT:
      code = "build-id-mismatch";
      format = _ ("samples with no name because %s has another build id than the one recorded");
      advice = find_it;
      break;
    case WEFT_BINARY_REPLACED:
      code = "replaced-binary";
      format = _ ("samples with no name because %s has been replaced since it was recorded");
      advice = _ (
          "If it is the same program, give --sysroot /. Record with perf record --buildid-mmap.");
      break;
    case WEFT_BINARY_ELSEWHERE:
      code = "replaced-binary";
      format =
          _ ("samples with no name because %s was on another file system, such as a container's");
      advice =
          _ ("Give that file system's root with --sysroot, or convert while the program runs.");
      break;
    case WEFT_BINARY_DELETED:
      code = "missing-binary";
      format = _ ("samples with no name because %s had been deleted when it was recorded");
      advice = _ ("Give a copy with --sysroot or --debug-dir, or convert while the program runs.");
      break;
    case WEFT_BINARY_UNREADABLE:
      code = "unreadable-binary";
      format = _ ("samples with no name because %s is cut, or is no ELF file for that machine");
      advice = find_it;
      break;
    default:
      break;
    }
  if (count_unnamed (self, region) == 0)
    {
      _weft_job_take_notice (
          job, code, 0,
          g_strdup_printf (_ ("callers in %s have no names, because the recorded file is not here"),
                           region->path),
          advice);
      return;
    }
  what = g_strdup_printf (format, region->binary != NULL ? region->binary->path : region->path);
  report (self, job, code, count_unnamed (self, region), what, advice);
}

static int
compare_regions (gconstpointer a, gconstpointer b, gpointer health)
{
  const WeftRegion *first = a;
  const WeftRegion *second = b;
  guint64 n_first = count_unnamed (health, first);
  guint64 n_second = count_unnamed (health, second);

  return n_first != n_second ? (n_first < n_second) * 2 - 1 : strcmp (first->path, second->path);
}

static void
report_debug_files (const WeftNamingHealth *self, WeftJob *job, GList *regions, WeftDetail detail)
{
  guint n_listed = 0;

  for (GList *item = regions; item != NULL && n_listed < MAX_BINARIES_LISTED; item = item->next)
    {
      const WeftRegion *region = item->data;

      if (region->binary == NULL || region->binary->unread_debug_path == NULL ||
          ((detail & WEFT_DETAIL_LINES) == 0 && count_unnamed (self, region) == 0))
        continue;
      n_listed++;
      _weft_job_take_notice (
          job, "unreadable-debug-info", 0,
          g_strdup_printf (_ ("debug information for %s is left out, because %s is missing, "
                              "damaged or of another build"),
                           region->binary->path, region->binary->unread_debug_path),
          g_str_has_suffix (region->binary->unread_debug_path, ".dwo")
              ? _ ("Keep the .dwo files where they were built. A .dwp file needs elfutils 0.191.")
              : _ ("Give the right debug file with --debug-dir, or set DEBUGINFOD_URLS."));
    }
}

static void
report_regions (const WeftNamingHealth *self, WeftJob *job, WeftProcesses *processes)
{
  g_autoptr (GList) regions = g_list_sort_with_data (g_hash_table_get_values (processes->regions),
                                                     compare_regions, (gpointer) self);
  guint64 others = 0;
  guint n_listed = 0;

  for (GList *item = regions; item != NULL; item = item->next)
    {
      const WeftRegion *region = item->data;

      /* A binary that holds only callers costs names too. */
      if (count_unnamed (self, region) == 0 &&
          (region->binary == NULL || region->binary->state <= WEFT_BINARY_FOUND))
        continue;
      if (n_listed++ < MAX_BINARIES_LISTED)
        report_region (self, job, region);
      else
        others += count_unnamed (self, region);
    }
  report_if_any (self, job, "no-symbols", others, _ ("samples with no name in further binaries"),
                 NULL);
  report_debug_files (self, job, regions, processes->namer.detail);
}

static void
report_kernel (const WeftNamingHealth *self, WeftJob *job, const WeftKernel *kernel)
{
  const char *advice = _weft_advise_on_kernel ();

  if (self->unnamed_in_kernel == 0)
    return;
  if (kernel->state == WEFT_KERNEL_DIFFERENT)
    report (self, job, "build-id-mismatch", self->unnamed_in_kernel,
            _ ("samples with no name because the running kernel has another build id than the one "
               "recorded"),
            advice);
  else if (kernel->state == WEFT_KERNEL_HIDDEN)
    report (self, job, "no-kernel-names", self->unnamed_in_kernel,
            _ ("samples with no name because kernel.kptr_restrict hides the kernel's addresses"),
            advice);
  else
    report (self, job, "no-kernel-names", self->unnamed_in_kernel,
            _ ("samples in kernel code that has no name"), advice);
}

void
_weft_naming_health_report (const WeftNamingHealth *self, WeftJob *job, WeftProcesses *processes)
{
  const char *lose_less =
      _ ("Records may have been lost; record with a larger buffer (perf record -m 1024).");

  report_regions (self, job, processes);
  report_kernel (self, job, processes->kernel);
  report_if_any (self, job, "unknown-process", self->unknown_process,
                 _ ("samples of a process that no record announces"), lose_less);
  report_if_any (self, job, "unmapped-address", self->unmapped,
                 _ ("samples at an address that no record maps"), lose_less);
  report_if_any (self, job, "missing-deferred-stacks", self->never_deferred,
                 _ ("samples whose deferred call chain never came"), lose_less);
  report_if_any (self, job, "deep-stacks", self->ends[WEFT_STACK_TOO_DEEP],
                 _ ("stacks truncated at the recorder's depth limit"),
                 _ ("Raise kernel.perf_event_max_stack, or record with --call-graph dwarf."));
  report_if_any (
      self, job, "unwinding-failed", self->ends[WEFT_STACK_UNWIND_FAILED],
      _ ("stacks truncated because they could not be unwound to the end"),
      _ ("Copy more of the stack (perf record --call-graph dwarf,65528), and keep the binaries."));
  report_if_any (self, job, "unknown-machine", self->ends[WEFT_STACK_UNKNOWN_MACHINE],
                 _ ("stacks truncated because only x86 and AArch64 code can be unwound"),
                 _ ("Build with -fno-omit-frame-pointer, and record with --call-graph fp."));
  report_if_any (self, job, "haskell-stacks", self->ends[WEFT_STACK_IN_HASKELL],
                 _ ("stacks truncated in Haskell code, whose callers perf cannot see"),
                 _ ("For Haskell call stacks, build with -prof and run with +RTS -p -l."));
}
