/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-export-private.h"
#include "weft-pool-private.h"

gboolean
_weft_export_init (WeftExport *self, WeftJob *job, WeftProfile *profile, GOutputStream *stream,
                   GCancellable *cancellable, GError **error)
{
  const char *weight = weft_job_get_option (job, "weight");

  *self = (WeftExport){ .job = job,
                        .profile = profile,
                        .stream = stream,
                        .cancellable = cancellable,
                        .by_period = g_strcmp0 (weight, "samples") != 0 };
  if (weight == NULL || !self->by_period || g_str_equal (weight, "period"))
    return _weft_job_count_workers (job, &self->n_workers, error);
  g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                       _ ("--weight takes “period” or “samples”"));
  return FALSE;
}

/* Loads the job into a profile, and has @write write that. After damage it writes what was read. */
gboolean
_weft_export_profile (WeftJob *job, WeftProfileFlags flags, WeftExportFunc write,
                      GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftProfile) profile = weft_profile_new_with_flags (flags);
  g_autoptr (GError) failure = NULL;
  WeftExport export;

  if (!_weft_export_init (&export, job, profile, stream, cancellable, error))
    return FALSE;
  if ((weft_job_load (job, WEFT_SINK (profile), cancellable, &failure) ||
       weft_error_is_damage (failure)) &&
      !write (&export, error))
    return FALSE;
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

/* For a format that has nothing to show. @advice says what to record. */
gboolean
_weft_export_refuse (const WeftExport *self, const char *lack, const char *advice, GError **error)
{
  WeftJob *job = self->job;
  const char *name = weft_input_get_name (weft_job_get_inputs (job)->pdata[0]);

  if (weft_filter_is_empty (weft_job_get_filter (job)))
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED, "%s: %s; %s", name, lack, advice);
  else
    g_set_error (
        error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
        _ ("%s: %s in what the filters let pass; weft report shows what the recording has"), name,
        lack);
  return FALSE;
}

gboolean
_weft_export_refuse_samples (const WeftExport *self, GError **error)
{
  return _weft_export_refuse (
      self, _ ("there are no samples"),
      _ ("record with perf record -g, or run a profiled Haskell program with +RTS -p -l; for a "
         "heap profile, give --event live-bytes or --to heap"),
      error);
}

/* A short name for where the frame's code is from; it may be empty. */
char *
_weft_frame_dup_tag (WeftFrame *frame)
{
  const char *library = weft_frame_get_library (frame);

  if (weft_frame_get_kind (frame) == WEFT_FRAME_KIND_KERNEL)
    return g_strdup ("Kernel");
  return library != NULL ? g_path_get_basename (library) : g_strdup ("");
}
