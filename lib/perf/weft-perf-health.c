/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-advice-private.h"
#include "weft-perf-health-private.h"

#define AUX_TRUNCATED 1

void
_weft_perf_health_init (WeftPerfHealth *self)
{
  _weft_perf_tally_init (&self->tally);
  self->totals = g_array_new (FALSE, TRUE, sizeof (WeftPerfEventTotal));
}

void
_weft_perf_health_clear (WeftPerfHealth *self)
{
  _weft_perf_tally_clear (&self->tally);
  g_clear_pointer (&self->totals, g_array_unref);
}

static WeftPerfEventTotal *
get_total (WeftPerfHealth *self, guint event)
{
  if (G_UNLIKELY (event >= self->totals->len))
    g_array_set_size (self->totals, event + 1);
  return &g_array_index (self->totals, WeftPerfEventTotal, event);
}

static void
add_share (WeftPerfHealth *self, WeftPerfShare share)
{
  WeftPerfEventTotal *total = get_total (self, share.event);

  total->samples++;
  total->period += share.period;
}

/* For a sample that stands for itself. */
void
_weft_perf_health_count_sample (WeftPerfHealth *self, WeftPerfShare share, gboolean has_stack)
{
  self->samples++;
  self->samples_with_stacks += has_stack;
  add_share (self, share);
}

static void
observe_sample (WeftPerfHealth *self, const WeftPerfSample *sample)
{
  self->samples++;
  self->samples_with_stacks +=
      sample->callchain.length > 0 || sample->user_stack.length > 0 || sample->branches.length > 0;
  if (sample->common.any.raw.flags & WEFT_PERF_RAW_ORPHAN)
    self->orphans++;
  else if (sample->counters.data == NULL || !_weft_perf_tally_split (&self->tally, sample))
    add_share (self, (WeftPerfShare){ sample->common.event_index, sample->period });
  else
    for (guint i = 0; i < self->tally.shares->len; i++)
      add_share (self, g_array_index (self->tally.shares, WeftPerfShare, i));
}

static gboolean
is_ghc_ticker (const WeftPerfComm *comm)
{
  g_autofree char *name = _weft_slice_dup_string (&comm->comm);

  return g_str_equal (name, "ghc_ticker");
}

void
_weft_perf_health_observe (WeftPerfHealth *self, const WeftPerfStorage *record)
{
  switch (record->any.raw.kind)
    {
    case WEFT_PERF_KIND_SAMPLE:
      observe_sample (self, &record->sample_record);
      break;
    case WEFT_PERF_KIND_LOST:
      self->lost += record->lost_record.lost;
      break;
    case WEFT_PERF_KIND_LOST_SAMPLES:
      /* The kernel's own have a time. Those that perf adds at its exit restate the lost records. */
      if (record->lost_samples_record.is_filtered)
        self->filtered += record->lost_samples_record.lost;
      else if (record->any.record.time == 0)
        self->lost_restated += record->lost_samples_record.lost;
      else
        self->dropped += record->lost_samples_record.lost;
      break;
    case WEFT_PERF_KIND_THROTTLE:
      self->throttled++;
      break;
    case WEFT_PERF_KIND_MMAP:
      self->map_timeouts += record->mmap_record.timed_out;
      break;
    case WEFT_PERF_KIND_COMM:
      self->has_ghc_ticker |= is_ghc_ticker (&record->comm_record);
      break;
    case WEFT_PERF_KIND_AUX:
      self->trace_gaps += record->aux_record.flags & AUX_TRUNCATED;
      break;
    case WEFT_PERF_KIND_AUXTRACE:
      self->traces++;
      break;
    case WEFT_PERF_KIND_STAT:
      self->counter_readings++;
      break;
    case WEFT_PERF_KIND_UNKNOWN:
      self->unknown++;
      break;
    default:
      break;
    }
}

static void
report (WeftSource *source, const char *code, guint64 count, const char *message,
        const char *advice)
{
  if (count > 0)
    _weft_source_add_notice (source, code, count, message, advice);
}

/* For records that stand beside the samples, so that a few among many are minor. */
static void
report_share (WeftPerfHealth *self, WeftSource *source, const char *code, guint64 count,
              const char *what, const char *advice)
{
  g_autofree char *message = g_strdup_printf ("%s: %" G_GUINT64_FORMAT, what, count);

  if (count > 0)
    g_ptr_array_add (
        source->notices,
        weft_notice_new_full (code, WEFT_SEVERITY_WARNING, count,
                              (double) count / ((double) count + (double) self->samples), message,
                              advice));
}

static void
report_losses (WeftPerfHealth *self, WeftSource *source, const WeftRecordedWith *with)
{
  g_autofree char *lose_less = _weft_advise_on_losses (with);
  g_autofree char *slow_down = g_strdup_printf (_ ("Record at a lower rate (%s -F)."), with->tool);

  report_share (self, source, "lost-records", MAX (self->lost, self->lost_restated),
                _ ("records lost to a full buffer"), lose_less);
  report_share (self, source, "lost-samples", self->dropped,
                _ ("samples dropped by the hardware's driver"), slow_down);
  report_share (self, source, "filtered-samples", self->filtered, _ ("samples dropped by a filter"),
                _ ("Record without perf record --filter to keep them."));
  report_share (self, source, "throttled", self->throttled,
                _ ("times that the kernel throttled sampling"), slow_down);
  report_share (self, source, "late-records", self->late,
                _ ("records that came after their round, and may be out of time order"), lose_less);
  report (source, "map-timeouts", self->map_timeouts, _ ("processes whose mappings are incomplete"),
          _ ("Record with a larger perf record --proc-map-timeout."));
  report (source, "trace-gaps", self->trace_gaps, _ ("gaps in the hardware trace"),
          _ ("Record with a larger trace buffer, which is the second number of perf record -m."));
}

static const char *
advise_on_stacks (const WeftPerfHealth *self, const WeftRecordedWith *with)
{
  if (self->has_ghc_ticker || _weft_recorded_with_flag (with, "+RTS"))
    return _ ("For Haskell call stacks, use weft record --haskell.");
  return with->is_by_weft ? NULL : _ ("Record with perf record -g, or with --call-graph dwarf.");
}

static void
report_emptiness (WeftPerfHealth *self, WeftSource *source, const WeftRecordedWith *with)
{
  g_autofree char *sample_more = g_strdup_printf (
      with->has_cpu_clock
          ? _ ("Record for longer, or at a higher rate (%s -F).")
          : _ ("Record for longer, at a higher rate (%s -F), or with -e cpu-clock."),
      with->tool);

  if (self->samples == 0 && self->counter_readings == 0)
    g_ptr_array_add (source->notices,
                     weft_notice_new_full ("no-samples", WEFT_SEVERITY_ERROR, 0, -1,
                                           _ ("the recording has no samples"), sample_more));
  /* Weft records stacks unless it is told not to. */
  else if (self->samples > 0 && self->samples_with_stacks == 0)
    g_ptr_array_add (source->notices,
                     weft_notice_new_full (
                         "no-stacks", with->is_by_weft ? WEFT_SEVERITY_INFO : WEFT_SEVERITY_WARNING,
                         0, -1, _ ("the samples have no call stacks"),
                         advise_on_stacks (self, with)));
}

void
_weft_perf_health_report (WeftPerfHealth *self, WeftSource *source)
{
  g_auto (WeftRecordedWith) with = { 0 };

  _weft_recorded_with_init (&with, WEFT_PERF_HEADER (source->header));
  report_losses (self, source, &with);
  report (source, "unknown-records", self->unknown, _ ("records that Weft cannot decode"),
          _ ("A newer perf or another tool wrote them; weft dump --json shows their bytes."));
  report_share (self, source, "unknown-event", self->orphans,
                _ ("samples of an event that the header lacks"),
                with.is_by_weft || _weft_recorded_with_flag (&with, "--sample-identifier")
                    ? NULL
                    : _ ("Record with perf record --sample-identifier."));
  report (source, "hardware-trace", self->traces,
          _ ("pieces of hardware trace, which Weft does not decode"),
          _ ("Turn them into samples with perf inject --itrace."));
  report_emptiness (self, source, &with);
}

static GVariant *
describe_events (WeftPerfHealth *self, WeftPerfHeader *header)
{
  GVariantBuilder events = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (guint i = 0; i < header->events->len; i++)
    {
      g_autoptr (GVariant) description = weft_perf_event_describe (header->events->pdata[i]);
      GVariantDict event = G_VARIANT_DICT_INIT (description);

      g_variant_dict_insert (&event, "samples", "t", get_total (self, i)->samples);
      g_variant_dict_insert (&event, "period", "t", get_total (self, i)->period);
      g_variant_dict_insert (&event, "unit", "s",
                             weft_perf_event_get_unit (header->events->pdata[i]));
      g_variant_builder_add_value (&events, g_variant_dict_end (&event));
    }
  return g_variant_builder_end (&events);
}

/* The "header" of the summary: each event with its totals, and the feature sections. */
GVariant *
_weft_perf_health_describe (WeftPerfHealth *self, WeftPerfHeader *header)
{
  GVariantBuilder features = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_VARDICT);
  g_auto (GStrv) names = weft_perf_header_list_features (header);

  for (char **name = names; *name != NULL; name++)
    {
      g_autoptr (GVariant) feature = weft_perf_header_dup_feature (header, *name);

      g_variant_builder_add (&features, "{sv}", *name, feature);
    }
  return g_variant_new_parsed (
      "{'pipe': <%b>, 'big_endian': <%b>, 'events': <%@aa{sv}>, 'features': <%@a{sv}>}",
      header->is_pipe, weft_perf_header_is_big_endian (header), describe_events (self, header),
      g_variant_builder_end (&features));
}
