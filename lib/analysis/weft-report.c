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
  WeftForwarder parent_instance;

  WeftReportPauses *pauses;
};

static gboolean
add_linked_span (WeftSink *sink, guint id, guint64 begin, guint64 end, WeftSpanKind kind,
                 WeftSpanFlags flags, const char *name, const char *detail, int stack,
                 int waker_track, int waker_stack, const char *waker, GError **error)
{
  WeftReport *self = (WeftReport *) sink;
  WeftForwarder *base = &self->parent_instance;
  const WeftTrack *track;

  if (!base->methods->add_linked_span ((WeftSink *) base->profile, id, begin, end, kind, flags,
                                       name, detail, stack, waker_track, waker_stack, waker, error))
    return FALSE;
  track = base->profile->tracks->pdata[id];
  if (track->kind == WEFT_TRACK_KIND_PROCESS && kind == WEFT_SPAN_KIND_GC_PAUSE)
    _weft_report_pauses_add (self->pauses, end - begin);
  else if (kind == WEFT_SPAN_KIND_GC_SYNC)
    _weft_report_pauses_add_sync (self->pauses, track->process->item.id, begin, end, detail);
  return TRUE;
}

static gboolean
add_span (WeftSink *sink, guint id, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  return add_linked_span (sink, id, begin, end, kind, flags, name, detail, -1, -1, -1, "", error);
}

static void
sink_init (WeftSinkInterface *iface)
{
  iface->add_span = add_span;
  iface->add_linked_span = add_linked_span;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftReport, weft_report, _weft_forwarder_get_type (),
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
weft_report_finalize (GObject *object)
{
  WeftReport *self = WEFT_REPORT (object);

  _weft_report_pauses_free (self->pauses);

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
  self->pauses = _weft_report_pauses_new (self->parent_instance.profile);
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

/**
 * weft_report_get_profile:
 * @self: the report
 *
 * Gets the profile that the report sums up, to ask it more.
 *
 * Returns: (transfer none): the profile
 *
 * Since: 1.1
 */
WeftProfile *
weft_report_get_profile (WeftReport *self)
{
  g_return_val_if_fail (WEFT_IS_REPORT (self), NULL);

  return self->parent_instance.profile;
}

/* Of several programs, the greatest. */
static void
add_heap (WeftSelection *selection, GVariantDict *summary)
{
  static const struct
  {
    WeftCounterKind kind;
    const char *key;
  } keys[] = { { WEFT_COUNTER_KIND_HEAP_SIZE, "peak_size" },
               { WEFT_COUNTER_KIND_HEAP_LIVE, "peak_live" },
               { WEFT_COUNTER_KIND_HEAP_ALLOCATED, "allocated" } };
  const GPtrArray *counters = weft_selection_get_profile (selection)->counters;
  g_auto (GVariantDict) heap = G_VARIANT_DICT_INIT (NULL);
  gboolean has_any = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (keys); i++)
    {
      double peak = 0;

      for (guint id = 0; id < counters->len; id++)
        if (weft_counter_get_kind (counters->pdata[id]) == keys[i].kind)
          peak = MAX (peak, weft_selection_get_peak (selection, counters->pdata[id]));
      if (peak > 0)
        g_variant_dict_insert (&heap, keys[i].key, "t", (guint64) MIN (peak, 0x1p63));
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
  g_autoptr (WeftSelection) selection = NULL;
  WeftProfile *profile;

  g_return_val_if_fail (WEFT_IS_REPORT (self), NULL);

  profile = self->parent_instance.profile;
  selection = weft_profile_select (profile);
  if (limit == 0)
    limit = G_MAXUINT;
  g_variant_dict_insert (&summary, "origin_time", "t", profile->origin);
  g_variant_dict_insert (&summary, "begin_time", "t", profile->begin);
  g_variant_dict_insert (&summary, "end_time", "t", profile->end);
  _weft_report_add_events (selection, limit, &summary);
  _weft_report_pauses_summarize (self->pauses, limit, &summary);
  _weft_report_add_threads (selection, limit, &summary);
  add_heap (selection, &summary);
  g_variant_dict_insert_value (&summary, "notices", _weft_describe_notices (profile->notices));
  return g_variant_ref_sink (g_variant_dict_end (&summary));
}
