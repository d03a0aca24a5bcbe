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
};

G_DEFINE_FINAL_TYPE (WeftReport, weft_report, _weft_forwarder_get_type ())

static void
weft_report_class_init (WeftReportClass *klass)
{
}

static void
weft_report_init (WeftReport *self)
{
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
  g_return_val_if_fail (!weft_private_sink_is_busy (WEFT_SINK (self)), NULL);

  return self->parent_instance.profile;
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
  g_return_val_if_fail (!weft_private_sink_is_busy (WEFT_SINK (self)), NULL);

  profile = self->parent_instance.profile;
  selection = weft_profile_select (profile);
  if (limit == 0)
    limit = G_MAXUINT;
  g_variant_dict_insert (&summary, "origin_time", "t", profile->origin);
  g_variant_dict_insert (&summary, "begin_time", "t", profile->begin);
  g_variant_dict_insert (&summary, "end_time", "t", profile->end);
  _weft_report_add_events (selection, limit, &summary);
  _weft_report_add_threads (selection, limit, &summary);
  _weft_report_add_runtime (selection, limit, &summary);
  _weft_report_add_spans (selection, limit, &summary);
  g_variant_dict_insert_value (&summary, "notices", _weft_describe_notices (profile->notices));
  return g_variant_ref_sink (g_variant_dict_end (&summary));
}
