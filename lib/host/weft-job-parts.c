/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-builder-private.h"
#include "weft-error.h"
#include "weft-job-private.h"
#include "weft-registry.h"
#include "weft-relay-private.h"

/* Divides a job's inputs among importers, and runs each part into the builder. A part is one input,
 * or all those of an importer that joins. */

typedef struct
{
  WeftImporter *importer;
  GPtrArray *inputs;
} Part;

typedef struct
{
  WeftJob *job;
  guint index;
  guint n_parts;
} Progress;

static void
part_clear (gpointer data)
{
  g_ptr_array_unref (((Part *) data)->inputs);
}

static gboolean
joins (WeftImporter *importer)
{
  return (weft_importer_get_flags (importer) & WEFT_IMPORTER_FLAGS_JOINS) != 0;
}

/* An importer that joins comes first. Its inputs set the clock, and are never held in memory. */
static gboolean
divide (WeftJob *job, WeftImporter *chosen, GArray *parts, GCancellable *cancellable,
        GError **error)
{
  const GPtrArray *inputs = weft_job_get_inputs (job);
  guint n_joining = 0;

  for (guint i = 0; i < inputs->len; i++)
    {
      WeftImporter *importer =
          chosen != NULL ? chosen
                         : weft_registry_find_importer (weft_registry_get_default (),
                                                        inputs->pdata[i], cancellable, error);
      guint at = 0;

      if (importer == NULL)
        return FALSE;
      while (at < n_joining && g_array_index (parts, Part, at).importer != importer)
        at++;
      if (at == n_joining)
        {
          at = joins (importer) ? n_joining++ : parts->len;
          g_array_insert_vals (parts, at, &(Part){ importer, g_ptr_array_new () }, 1);
        }
      g_ptr_array_add (g_array_index (parts, Part, at).inputs, inputs->pdata[i]);
    }
  return TRUE;
}

/* Returns the error, which may be damage, or NULL. */
static GError *
import (WeftImporter *importer, WeftJob *job, WeftSink *sink, GCancellable *cancellable)
{
  GError *error = NULL;

  if (!WEFT_IMPORTER_GET_IFACE (importer)->load (importer, job, sink, cancellable, &error) &&
      error == NULL)
    g_set_error (&error, WEFT_ERROR, WEFT_ERROR_FAILED, _ ("%s failed in %s"),
                 G_OBJECT_TYPE_NAME (importer), "load");
  return error;
}

/* The same. An importer tells its times only near its end, so where the builder needs them first,
 * the calls wait on a tape. */
static GError *
run_part (WeftImporter *importer, WeftJob *job, WeftBuilder *builder, GCancellable *cancellable)
{
  g_autoptr (WeftRelay) tape = NULL;
  GError *failure = NULL;
  GError *error;

  _weft_builder_begin_part (builder, weft_importer_get_flags (importer));
  if (!_weft_builder_needs_extent (builder))
    return import (importer, job, WEFT_SINK (builder), cancellable);

  tape = _weft_relay_new_tape (weft_sink_get_flags (WEFT_SINK (builder)));
  error = import (importer, job, WEFT_SINK (tape), cancellable);
  if (error != NULL && !weft_error_is_damage (error))
    return error;
  _weft_builder_foresee_extent (builder, _weft_relay_measure_tape (tape),
                                weft_input_get_name (weft_job_get_inputs (job)->pdata[0]));
  if (_weft_relay_play_tape (tape, WEFT_SINK (builder), cancellable, &failure))
    return error;
  g_clear_error (&error);
  return failure;
}

static void
pass_progress_on (WeftJob *part, GParamSpec *pspec, const Progress *progress)
{
  weft_job_report_progress (progress->job,
                            (progress->index + weft_job_get_progress (part)) / progress->n_parts);
}

/* A part need not have the event that is asked for, so that choice is left to the builder. */
static WeftFilter *
dup_filter_without_events (WeftFilter *filter)
{
  WeftFilter *copy = weft_filter_new ();
  guint64 begin;
  guint64 end;

  if (weft_filter_get_time_range (filter, &begin, &end))
    weft_filter_set_time_range (copy, begin, end);
  for (WeftFilterKey key = 0; key <= WEFT_FILTER_KEY_SPAN; key++)
    for (const char *const *value = weft_filter_get_values (filter, key);
         key != WEFT_FILTER_KEY_EVENT && value != NULL && *value != NULL; value++)
      if (key <= WEFT_FILTER_KEY_CAP)
        weft_filter_add_number (copy, key, (int) g_ascii_strtoll (*value, NULL, 10));
      else
        weft_filter_add_name (copy, key, *value);
  return copy;
}

/* Each of several parts is a job of its own, which has only its inputs. */
static GError *
run_apart (const Part *part, Progress progress, WeftBuilder *builder, GCancellable *cancellable)
{
  g_autoptr (WeftJob) job = _weft_job_new_with_options_of (progress.job);
  g_autoptr (WeftFilter) filter = dup_filter_without_events (weft_job_get_filter (progress.job));
  gulong handler =
      g_signal_connect (job, "notify::progress", G_CALLBACK (pass_progress_on), &progress);
  GError *error;

  weft_job_set_filter (job, filter);
  for (guint i = 0; i < part->inputs->len; i++)
    weft_job_add_input (job, part->inputs->pdata[i]);
  error = run_part (part->importer, job, builder, cancellable);
  g_signal_handler_disconnect (job, handler);
  for (guint i = 0; i < weft_job_get_notices (job)->len; i++)
    weft_job_add_notice (progress.job, weft_job_get_notices (job)->pdata[i]);
  return error;
}

static gboolean
check_one_event (WeftJob *job, WeftSink *sink, GError **error)
{
  const char *const *wanted =
      weft_filter_get_values (weft_job_get_filter (job), WEFT_FILTER_KEY_EVENT);

  if (wanted == NULL || wanted[1] == NULL ||
      !(weft_sink_get_flags (sink) & WEFT_SINK_FLAGS_ONE_EVENT))
    return TRUE;
  g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                       _ ("this format shows one event, and several were chosen"));
  return FALSE;
}

/* Feeds all inputs to @sink, and leaves it unfinished. With no @importer, the registry finds each
 * input's. Damage does not stop the other parts. */
gboolean
_weft_build (WeftJob *job, WeftImporter *importer, WeftSink *sink, GCancellable *cancellable,
             GError **error)
{
  g_autoptr (GArray) parts = _weft_array_new (sizeof (Part), part_clear);
  g_autoptr (WeftBuilder) builder = NULL;
  g_autoptr (GError) damage = NULL;

  if (!check_one_event (job, sink, error) || !divide (job, importer, parts, cancellable, error))
    return FALSE;
  _weft_job_set_loader (job, parts->len == 1 ? g_array_index (parts, Part, 0).importer : NULL);
  builder = _weft_builder_new (job, sink, parts->len > 1);
  for (guint i = 0; i < parts->len; i++)
    {
      const Part *part = &g_array_index (parts, Part, i);
      g_autoptr (GError) failure =
          parts->len == 1
              ? run_part (part->importer, job, builder, cancellable)
              : run_apart (part, (Progress){ job, i, parts->len }, builder, cancellable);

      if (failure != NULL && !weft_error_is_damage (failure))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      if (damage == NULL)
        damage = g_steal_pointer (&failure);
    }
  if (!_weft_builder_end (builder, error))
    return FALSE;
  if (damage == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&damage));
  return FALSE;
}
