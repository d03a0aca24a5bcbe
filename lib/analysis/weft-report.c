/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-notices-private.h"
#include "weft-report-private.h"

/**
 * WeftReport:
 *
 * A sink that works out where the time went. Given a perf recording and an eventlog, it tells which
 * Haskell thread or GC phase ran which function, and why each thread did not run when it did not.
 *
 * ```python
 * job, report = Weft.Job.new(), Weft.Report.new()
 * for path in "perf.data", "prog.eventlog":
 *     job.add_file(Gio.File.new_for_path(path))
 * job.load(report, None)
 * for activity in report.dup_summary(5).unpack()["events"][0]["activities"]:
 *     print(activity["name"], [function["name"] for function in activity["functions"]])
 * ```
 *
 * Since: 1.0
 */
struct _WeftReport
{
  WeftCollector parent_instance;

  WeftReportSamples *samples;
  WeftReportPauses *pauses;
  WeftReportThreads *threads;
  GArray *peaks; /* by counter */
  GPtrArray *notices;
};

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  _weft_report_samples_add_frame (WEFT_REPORT (sink)->samples, id, frame);
  return TRUE;
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  _weft_report_samples_add_stack (((WeftReport *) sink)->samples, id, frames, n_frames);
  return TRUE;
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  _weft_report_samples_add (((WeftReport *) sink)->samples, track, event, stack, period);
  return TRUE;
}

static gboolean
add_span (WeftSink *sink, guint id, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  WeftReport *self = (WeftReport *) sink;
  const WeftCollectedTrack *track = _weft_collector_get_track (self, id);

  if (track->kind == WEFT_TRACK_KIND_THREAD)
    _weft_report_threads_add_span (self->threads, id, kind, end - begin);
  else if (track->kind == WEFT_TRACK_KIND_PROCESS && kind == WEFT_SPAN_KIND_GC_PAUSE)
    _weft_report_pauses_add (self->pauses, end - begin);
  else if (kind == WEFT_SPAN_KIND_GC_SYNC)
    _weft_report_pauses_add_sync (self->pauses, track->process, begin, end, detail);
  return TRUE;
}

static gboolean
add_counter_value (WeftSink *sink, guint counter, guint64 time, double value, GError **error)
{
  double *peak = _weft_array_reach (((WeftReport *) sink)->peaks, counter);

  *peak = MAX (*peak, value);
  return TRUE;
}

static gboolean
add_lifetime (WeftSink *sink, guint process, WeftLifetime *lifetime, GError **error)
{
  _weft_report_threads_add_lifetime (((WeftReport *) sink)->threads, process, lifetime);
  return TRUE;
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  g_ptr_array_add (WEFT_REPORT (sink)->notices, weft_notice_ref (notice));
  return TRUE;
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->add_frame = add_frame;
  iface->add_stack = add_stack;
  iface->add_sample = add_sample;
  iface->add_span = add_span;
  iface->add_counter_value = add_counter_value;
  iface->add_lifetime = add_lifetime;
  iface->add_notice = add_notice;
}

WEFT_DEFINE_COLLECTOR (WeftReport, weft_report)

static void
weft_report_finalize (GObject *object)
{
  WeftReport *self = WEFT_REPORT (object);

  _weft_report_samples_free (self->samples);
  _weft_report_pauses_free (self->pauses);
  _weft_report_threads_free (self->threads);
  g_array_unref (self->peaks);
  g_ptr_array_unref (self->notices);

  G_OBJECT_CLASS (weft_report_parent_class)->finalize (object);
}

static void
weft_report_class_init (WeftReportClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_report_finalize;
}

static void
weft_report_init (WeftReport *self)
{
  WeftCollector *collector = WEFT_COLLECTOR (self);

  collector->flags = WEFT_SINK_FLAGS_LIFETIMES;
  self->samples = _weft_report_samples_new (collector);
  self->pauses = _weft_report_pauses_new (collector);
  self->threads = _weft_report_threads_new (collector);
  self->peaks = _weft_array_new (sizeof (double), NULL);
  self->notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
}

/**
 * weft_report_new:
 *
 * Creates a report.
 *
 * Returns: (transfer full): a report that one job can be loaded into
 *
 * Since: 1.0
 */
WeftReport *
weft_report_new (void)
{
  return g_object_new (WEFT_TYPE_REPORT, NULL);
}

/* Of several programs, the greatest. */
static void
add_heap (WeftReport *self, GVariantDict *summary)
{
  static const char *const keys[][2] = { { "Size", "peak_size" },
                                         { "Live", "peak_live" },
                                         { "Allocated", "allocated" } };
  g_auto (GVariantDict) heap = G_VARIANT_DICT_INIT (NULL);
  gboolean has_any = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      double peak = 0;

      for (guint id = 0; id < self->peaks->len; id++)
        if (g_str_equal (_weft_collector_get_counter (self, id)->group, "Heap") &&
            g_str_equal (_weft_collector_get_counter (self, id)->name, keys[i][0]))
          peak = MAX (peak, g_array_index (self->peaks, double, id));
      if (peak > 0)
        g_variant_dict_insert (&heap, keys[i][1], "t", (guint64) MIN (peak, 0x1p63));
      has_any |= peak > 0;
    }
  if (has_any)
    g_variant_dict_insert_value (summary, "heap", g_variant_dict_end (&heap));
}

/**
 * weft_report_dup_summary:
 * @self: the report
 * @limit: the most entries in each list, or 0 for all
 *
 * Sums the loaded job up. The keys are those of `weft report --json`, without `files` and
 * `complete`.
 *
 * Returns: (transfer full): a dictionary of the type `a{sv}`
 *
 * Since: 1.0
 */
GVariant *
weft_report_dup_summary (WeftReport *self, guint limit)
{
  GVariantDict summary = G_VARIANT_DICT_INIT (NULL);

  g_return_val_if_fail (WEFT_IS_REPORT (self), NULL);

  if (limit == 0)
    limit = G_MAXUINT;
  g_variant_dict_insert (&summary, "origin_time", "t", self->parent_instance.origin);
  g_variant_dict_insert (&summary, "begin_time", "t", self->parent_instance.begin);
  g_variant_dict_insert (&summary, "end_time", "t", self->parent_instance.end);
  _weft_report_samples_summarize (self->samples, limit, &summary);
  _weft_report_pauses_summarize (self->pauses, limit, &summary);
  _weft_report_threads_summarize (self->threads, limit, &summary);
  add_heap (self, &summary);
  g_variant_dict_insert_value (&summary, "notices", _weft_describe_notices (self->notices));
  return g_variant_ref_sink (g_variant_dict_end (&summary));
}
