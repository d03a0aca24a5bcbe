/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-notices-private.h"
#include "weft-perf-naming-private.h"

/* Counts what became of the samples, and gives the notices about their names. */

#define MAX_BINARIES_LISTED 8
#define MAX_CALLERS_LISTED 3

typedef struct
{
  const WeftNamingHealth *health;
  WeftJob *job;
  WeftProcesses *processes;
  WeftRecordedWith with;
} Report;

/* Why a binary's code has no name. */
typedef struct
{
  const char *code;
  const char *format; /* with the binary's path */
  const char *advice;
} Cause;

void
_weft_naming_health_clear (WeftNamingHealth *self)
{
  g_clear_pointer (&self->by_region, g_hash_table_unref);
  _weft_runtimes_clear (&self->runtimes);
}

static WeftRegionTally
get_tally (const WeftNamingHealth *self, const WeftRegion *region)
{
  const WeftRegionTally *tally =
      self->by_region != NULL ? g_hash_table_lookup (self->by_region, region) : NULL;

  return tally != NULL ? *tally : (WeftRegionTally){ 0 };
}

static WeftRegionTally *
ensure_tally (WeftNamingHealth *self, WeftRegion *region)
{
  if (region == self->last_region)
    return self->last_tally;
  if (self->by_region == NULL)
    self->by_region = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->last_region = region;
  self->last_tally = g_hash_table_lookup (self->by_region, region);
  if (self->last_tally == NULL)
    {
      self->last_tally = g_new0 (WeftRegionTally, 1);
      self->last_tally->is_python = strstr (region->path, "python3.") != NULL;
      g_hash_table_insert (self->by_region, region, self->last_tally);
    }
  return self->last_tally;
}

WeftStackVerdict
_weft_stack_judge (const WeftStack *stack)
{
  const WeftSite *leaf = stack->leaf;
  WeftRegion *region = leaf != NULL ? leaf->region : NULL;

  return (WeftStackVerdict){ .region = region,
                             .place = stack->leaf_is_in_kernel                ? WEFT_LEAF_IN_KERNEL
                                      : region == NULL                        ? WEFT_LEAF_ELSEWHERE
                                      : region->kind == WEFT_REGION_ANONYMOUS ? WEFT_LEAF_GENERATED
                                                                              : WEFT_LEAF_IN_FILE,
                             .end = stack->end,
                             .is_unnamed = leaf != NULL && (leaf->flags & WEFT_SITE_UNNAMED) != 0,
                             .breaks_off = _weft_stack_breaks_off (stack) };
}

void
_weft_naming_health_count (WeftNamingHealth *self, WeftRuntime runtime, WeftStackVerdict verdict)
{
  WeftRuntimeTally *own = &self->by_runtime[runtime];

  self->n_samples++;
  self->ends[verdict.end]++;
  own->n_samples++;
  own->n_broken += verdict.breaks_off;
  own->n_unwinding_failed += verdict.end == WEFT_STACK_UNWIND_FAILED;
  if (verdict.place == WEFT_LEAF_IN_KERNEL)
    {
      self->unnamed_in_kernel += verdict.is_unnamed;
    }
  else if (verdict.place == WEFT_LEAF_ELSEWHERE)
    {
      self->unmapped += verdict.is_unnamed;
    }
  else if (verdict.place == WEFT_LEAF_GENERATED)
    {
      own->n_generated++;
      own->n_generated_unnamed += verdict.is_unnamed;
    }
  else
    {
      WeftRegionTally *tally = ensure_tally (self, verdict.region);

      tally->n_samples++;
      tally->n_unnamed += verdict.is_unnamed;
      own->n_in_python += tally->is_python;
    }
}

/* Counts both the stack and its process. */
void
_weft_naming_health_observe (WeftNamingHealth *self, const WeftPerfProcess *process,
                             const WeftStack *stack)
{
  _weft_naming_health_count_process (self, process);
  _weft_naming_health_count (self, _weft_runtimes_get (&self->runtimes, process->pid),
                             _weft_stack_judge (stack));
}

/* Adds the stacks that @other has counted. */
void
_weft_naming_health_add (WeftNamingHealth *self, const WeftNamingHealth *other)
{
  GHashTableIter iter;
  gpointer region;
  gpointer tally;

  self->n_samples += other->n_samples;
  self->unmapped += other->unmapped;
  self->unnamed_in_kernel += other->unnamed_in_kernel;
  for (WeftStackEnd end = 0; end < WEFT_N_STACK_ENDS; end++)
    self->ends[end] += other->ends[end];
  for (WeftRuntime runtime = 0; runtime < WEFT_N_RUNTIMES; runtime++)
    {
      const WeftRuntimeTally *added = &other->by_runtime[runtime];
      WeftRuntimeTally *sum = &self->by_runtime[runtime];

      sum->n_samples += added->n_samples;
      sum->n_generated += added->n_generated;
      sum->n_generated_unnamed += added->n_generated_unnamed;
      sum->n_in_python += added->n_in_python;
      sum->n_broken += added->n_broken;
      sum->n_unwinding_failed += added->n_unwinding_failed;
    }
  if (other->by_region == NULL)
    return;
  g_hash_table_iter_init (&iter, other->by_region);
  while (g_hash_table_iter_next (&iter, &region, &tally))
    {
      WeftRegionTally *sum = ensure_tally (self, region);

      sum->n_samples += ((const WeftRegionTally *) tally)->n_samples;
      sum->n_unnamed += ((const WeftRegionTally *) tally)->n_unnamed;
    }
}

static void
report_samples (const Report *self, const char *code, guint64 count, const char *what,
                const char *advice)
{
  _weft_job_add_sample_notice (self->job, code, count, self->health->n_samples, what, advice);
}

static const char *
advise_on_haskell_names (const WeftBinary *binary)
{
  if (strstr (binary->path, "/libHSrts") != NULL && binary->is_stripped)
    return _ ("Link the program without -dynamic, which brings the runtime's names.");
  return binary->is_stripped
             ? _ ("Do not strip it, or build it with ghc -finfo-table-map and use weft record "
                  "--haskell.")
             : _ ("Build it and its libraries with ghc -g, or from GHC 9.2 on with "
                  "-finfo-table-map.");
}

static const char *
advise_on_symbols (const WeftBinary *binary)
{
  const char *servers = g_getenv ("DEBUGINFOD_URLS");

  if (binary != NULL && binary->symtab != NULL && binary->symtab->mentions_haskell)
    return advise_on_haskell_names (binary);
  return servers != NULL && *servers != '\0'
             ? _ ("Install its debug symbols, or build it without stripping.")
             : _ ("Install its debug symbols, or set DEBUGINFOD_URLS.");
}

static gboolean
gets_ids_from_kernel (const Report *self)
{
  return self->with.is_by_weft || _weft_recorded_with_flag (&self->with, "--buildid-mmap");
}

/* It is no file, and a 64-bit process cannot copy it. */
static gboolean
is_32_bit_vdso (const WeftBinary *binary)
{
  return binary != NULL && g_str_equal (binary->path, WEFT_VDSO32_NAME);
}

static Cause
find_cause (const Report *self, const WeftBinary *binary)
{
  const char *find_it = _weft_advise_on_binaries (&self->processes->search);

  if (is_32_bit_vdso (binary))
    return (Cause){ "no-symbols",
                    _ ("samples in %s, the kernel's code for system calls and clocks in 32-bit "
                       "programs, which has no names"),
                    NULL };
  switch (binary != NULL ? binary->state : WEFT_BINARY_FOUND)
    {
    case WEFT_BINARY_MISSING:
      return (Cause){ "missing-binary", _ ("samples with no name because %s was not found"),
                      find_it };
    case WEFT_BINARY_DIFFERENT:
      return (Cause){
        "build-id-mismatch",
        _ ("samples with no name because %s has another build id than the one recorded"), find_it
      };
    case WEFT_BINARY_REPLACED:
      return (Cause){ "replaced-binary",
                      _ ("samples with no name because %s has been replaced since it was recorded"),
                      gets_ids_from_kernel (self)
                          ? _ ("If it is the same program, give --sysroot /. Link it with "
                               "-Wl,--build-id.")
                          : _ ("If it is the same program, give --sysroot /. Record with perf "
                               "record --buildid-mmap.") };
    case WEFT_BINARY_ELSEWHERE:
      return (Cause){
        "replaced-binary",
        _ ("samples with no name because %s was on another file system, such as a container's"),
        _ ("Give that file system's root with --sysroot, or convert while the program runs.")
      };
    case WEFT_BINARY_DELETED:
      return (Cause){
        "missing-binary",
        _ ("samples with no name because %s had been deleted when it was recorded"),
        _ ("Give a copy with --sysroot or --debug-dir, or convert while the program runs.")
      };
    case WEFT_BINARY_UNREADABLE:
      return (Cause){
        "unreadable-binary",
        _ ("samples with no name because %s is cut, or is no ELF file for that machine"), find_it
      };
    default:
      return (Cause){ "no-symbols", _ ("samples in code of %s that has no name"),
                      advise_on_symbols (binary) };
    }
}

static const char *
get_path (const WeftRegion *region)
{
  return region->binary != NULL ? region->binary->path : region->path;
}

static void
report_unnamed (const Report *self, GList *regions)
{
  guint64 others = 0;
  guint n_listed = 0;

  for (GList *item = regions; item != NULL; item = item->next)
    {
      const WeftRegion *region = item->data;
      guint64 count = get_tally (self->health, region).n_unnamed;
      Cause cause = find_cause (self, region->binary);
      g_autofree char *what = count > 0 ? g_strdup_printf (cause.format, get_path (region)) : NULL;

      if (count > 0 && n_listed++ < MAX_BINARIES_LISTED)
        report_samples (self, cause.code, count, what, cause.advice);
      else
        others += count;
    }
  report_samples (self, "no-symbols", others, _ ("samples with no name in further binaries"), NULL);
}

static void
report_doubts (const Report *self, GList *regions)
{
  guint n_listed = 0;

  for (GList *item = regions; item != NULL && n_listed < MAX_BINARIES_LISTED; item = item->next)
    {
      const WeftRegion *region = item->data;
      guint64 count = get_tally (self->health, region).n_samples;
      g_autofree char *what = NULL;

      if (count == 0 || region->binary == NULL || !region->binary->is_doubtful ||
          self->processes->search.sysroot != NULL)
        continue;
      n_listed++;
      what = g_strdup_printf (
          _ ("samples whose names may be wrong, because %s may have changed since it ran"),
          get_path (region));
      report_samples (self, "doubtful-binary", count, what,
                      gets_ids_from_kernel (self) ? _ ("Link it with -Wl,--build-id.")
                                                  : _ ("Record with perf record --buildid-mmap."));
    }
}

/* A binary that holds only callers costs names too. */
static void
report_callers (const Report *self, GList *regions)
{
  g_autoptr (GString) paths = g_string_new (NULL);
  Cause first = { NULL };
  guint count = 0;

  for (GList *item = regions; item != NULL; item = item->next)
    {
      const WeftRegion *region = item->data;

      if (region->binary == NULL || region->binary->state <= WEFT_BINARY_FOUND ||
          is_32_bit_vdso (region->binary) || get_tally (self->health, region).n_unnamed > 0)
        continue;
      if (count == 0)
        first = find_cause (self, region->binary);
      if (count <= MAX_CALLERS_LISTED)
        g_string_append_printf (paths, "%s%s", count > 0 ? ", " : "",
                                count < MAX_CALLERS_LISTED ? get_path (region) : "…");
      count++;
    }
  if (count > 0)
    _weft_job_take_notice (
        self->job, first.code, 0,
        g_strdup_printf (
            g_dngettext (GETTEXT_PACKAGE,
                         "callers in %s have no names, because the recorded file is not here",
                         "callers in %s have no names, because the recorded files are not here",
                         count),
            paths->str),
        first.advice);
}

/* Where lines are wanted, every sample in the binary is concerned. */
static void
report_debug_files (const Report *self, GList *regions)
{
  gboolean wants_lines = (self->processes->namer.detail & WEFT_DETAIL_LINES) != 0;
  guint n_listed = 0;

  for (GList *item = regions; item != NULL && n_listed < MAX_BINARIES_LISTED; item = item->next)
    {
      const WeftRegion *region = item->data;
      const char *unread = region->binary != NULL ? region->binary->unread_debug_path : NULL;
      WeftRegionTally tally = get_tally (self->health, region);
      guint64 count = wants_lines ? tally.n_samples : tally.n_unnamed;
      g_autofree char *message = NULL;
      g_autoptr (WeftNotice) notice = NULL;
      gboolean is_own;

      if (unread == NULL || (count == 0 && !wants_lines))
        continue;
      n_listed++;
      is_own = g_str_equal (unread, region->binary->path);
      message = is_own ? g_strdup_printf (_ ("the debug information in %s is damaged"), unread)
                       : g_strdup_printf (_ ("debug information for %s is left out, because %s is "
                                             "missing, damaged or of another build"),
                                          region->binary->path, unread);
      notice = weft_notice_new_full (
          "unreadable-debug-info", WEFT_SEVERITY_WARNING, count,
          (double) count / (double) MAX (self->health->n_samples, 1), message,
          is_own ? _ ("Build or install it again.")
          : g_str_has_suffix (unread, ".dwo")
              ? _ ("Put the .dwo files, or the .dwp file, beside the binary or in a --debug-dir.")
              : _ ("Give the right debug file with --debug-dir."));
      weft_job_add_notice (self->job, notice);
    }
}

/* If some of a runtime's code has names, it was asked for them, and no flag will give the rest. */
static void
report_generated_code (const Report *self)
{
  for (WeftRuntime runtime = 0; runtime < WEFT_N_RUNTIMES; runtime++)
    {
      const WeftRuntimeTally *tally = &self->health->by_runtime[runtime];

      report_samples (self, "no-jit-names", tally->n_generated_unnamed,
                      _ ("samples in generated code that has no name"),
                      tally->n_generated_unnamed == tally->n_generated ||
                              runtime == WEFT_RUNTIME_OTHER
                          ? _weft_runtime_advise_on_names (runtime, &self->with)
                          : NULL);
    }
}

static void
report_interpreters (const Report *self)
{
  const WeftRuntimeTally *tallies = self->health->by_runtime;
  const char *what = _ ("samples that show Python's interpreter, and not the script's functions");

  /* Even with -X perf, Python starts up without. */
  if (tallies[WEFT_RUNTIME_PYTHON_NAMING].n_samples == 0)
    report_samples (self, "interpreted-code", tallies[WEFT_RUNTIME_PYTHON].n_in_python, what,
                    _ ("Run python with -X perf, or set PYTHONPERFSUPPORT=1."));
  report_samples (self, "interpreted-code", tallies[WEFT_RUNTIME_OLD_PYTHON].n_in_python, what,
                  _ ("Use Python 3.12 or later, and run it with -X perf."));
}

static void
report_kernel (const Report *self)
{
  WeftKernelState state = self->processes->kernel->state;
  const char *advice = _weft_advise_on_kernel (&self->processes->search);
  guint64 count = self->health->unnamed_in_kernel;

  if (state == WEFT_KERNEL_DIFFERENT)
    report_samples (self, "build-id-mismatch", count,
                    _ ("samples with no name because the running kernel has another build id than "
                       "the one recorded"),
                    advice);
  else if (state == WEFT_KERNEL_HIDDEN)
    report_samples (
        self, "no-kernel-names", count,
        _ ("samples with no name because kernel.kptr_restrict hides the kernel's addresses"),
        advice);
  else
    report_samples (self, "no-kernel-names", count, _ ("samples in kernel code that has no name"),
                    state == WEFT_KERNEL_FOUND ? NULL : advice);
}

static void
report_archive_beside (const Report *self)
{
  const GError *failure =
      _weft_symbol_files_get_failure (self->processes->search.files[WEFT_SYMBOLS_BESIDE]);

  if (failure != NULL)
    _weft_job_take_notice (self->job, "unreadable-archive", 0, g_strdup (failure->message), NULL);
}

static int
compare_regions (gconstpointer a, gconstpointer b, gpointer health)
{
  guint64 n_first = get_tally (health, a).n_unnamed;
  guint64 n_second = get_tally (health, b).n_unnamed;

  return n_first != n_second ? (n_first < n_second) * 2 - 1 : strcmp (get_path (a), get_path (b));
}

void
_weft_naming_health_report (const WeftNamingHealth *self, WeftJob *job, WeftProcesses *processes,
                            WeftPerfHeader *header)
{
  g_autoptr (GList) regions = g_list_sort_with_data (g_hash_table_get_values (processes->regions),
                                                     compare_regions, (gpointer) self);
  Report report = { self, job, processes };
  g_autofree char *lose_less = NULL;

  _weft_recorded_with_init (&report.with, header);
  lose_less = _weft_advise_on_losses (&report.with);
  report_archive_beside (&report);
  report_unnamed (&report, regions);
  report_doubts (&report, regions);
  report_callers (&report, regions);
  report_debug_files (&report, regions);
  report_generated_code (&report);
  report_interpreters (&report);
  if (self->unnamed_in_kernel > 0)
    report_kernel (&report);
  report_samples (&report, "unknown-process", self->unknown_process,
                  _ ("samples of a process that no record announces"), lose_less);
  report_samples (&report, "unmapped-address", self->unmapped,
                  _ ("samples at an address that no record maps"), lose_less);
  _weft_naming_health_report_stacks (self, job, &report.with);
  _weft_recorded_with_clear (&report.with);
}
