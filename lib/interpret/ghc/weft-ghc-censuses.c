/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-bands-private.h"
#include "weft-ghc-censuses-private.h"

/* A band is known by its key: its label as the log has it, or the ids of its cost centres. */

struct _WeftGhcCensuses
{
  WeftGhcProgram *program;
  WeftBands *bands; /* the log owns them */
  WeftText key;
  gboolean has_cost_centres;
  gboolean in_census;
  guint64 census_time;
};

/* Returns the sample's bytes. */
static guint64
make_key (const WeftEventlogStorage *record, WeftText *key)
{
  const WeftEventlogHeapProfSampleString *named = &record->heap_prof_sample_string_record;
  const WeftEventlogHeapProfSampleCostCentre *stacked =
      &record->heap_prof_sample_cost_centre_record;

  g_string_truncate (key->string, 0);
  if (record->any.raw.kind == WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_STRING)
    {
      g_string_append_len (key->string, (const char *) named->label.data, named->label.length);
      return named->residency;
    }
  for (guint i = 0; i < stacked->stack.length; i++)
    {
      _weft_text_add_decimal (key, _weft_slice_number (&stacked->stack, i));
      _weft_text_add (key, "/");
    }
  return stacked->residency;
}

/* A WeftEventlogSurvey. */
static void
survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header, gpointer bands)
{
  g_autoptr (GString) key = g_string_new (NULL);
  WeftEventlogStorage record;

  for (const WeftRaw *raw = records; raw < records + n_records; raw++)
    if (G_UNLIKELY (raw->kind == WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_STRING ||
                    raw->kind == WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_COST_CENTRE))
      {
        guint64 bytes;

        _weft_any_decode (&record.any, &weft_eventlog_schema, raw, header);
        bytes = make_key (&record, &(WeftText){ key });
        _weft_bands_survey (bands, key->str, bytes);
      }
}

static gboolean
wants_counters (const WeftGhcCensuses *self)
{
  return !(self->program->timeline->flags & WEFT_SINK_FLAGS_SAMPLES_ONLY);
}

static void
send_value (gpointer data, guint counter, guint64 time, guint64 bytes)
{
  _weft_timeline_add_counter_value (((WeftGhcCensuses *) data)->program->timeline, counter, time,
                                    bytes);
}

WeftGhcCensuses *
_weft_ghc_censuses_new (WeftGhcProgram *program)
{
  WeftGhcCensuses *self = g_new (WeftGhcCensuses, 1);

  *self = (WeftGhcCensuses){ .program = program,
                             .bands = _weft_bands_new (send_value, self),
                             .key.string = g_string_new (NULL) };
  _weft_ghc_program_add_survey (program, survey, self->bands, (GDestroyNotify) _weft_bands_free);
  return self;
}

void
_weft_ghc_censuses_free (WeftGhcCensuses *self)
{
  g_string_free (self->key.string, TRUE);
  g_free (self);
}

static void
end_census (WeftGhcCensuses *self)
{
  _weft_bands_end_census (self->bands, self->census_time,
                          _weft_timeline_shows (self->program->timeline, 0, self->census_time));
  self->in_census = FALSE;
}

static void
begin_census (WeftGhcCensuses *self, guint64 time)
{
  end_census (self);
  self->in_census = TRUE;
  self->census_time = time;
}

/* @source may be NULL. */
static WeftBand *
reach_band (WeftGhcCensuses *self, const char *name, const char *source)
{
  WeftTimeline *timeline = self->program->timeline;
  gboolean is_new;
  WeftBand *band = _weft_bands_reach (self->bands, name, &is_new);

  if (!is_new)
    return band;
  band->counter = wants_counters (self) ? timeline->n_counters++ : WEFT_UNWANTED;
  if (band->counter == WEFT_UNWANTED)
    return band;
  WEFT_TIMELINE_SEND (timeline, add_counter, band->counter,
                      _weft_ghc_program_get_process (self->program),
                      WEFT_COUNTER_GROUP_HEAP_PROFILE, name, "bytes");
  WEFT_TIMELINE_SEND (timeline, set_counter_kind, band->counter, WEFT_COUNTER_KIND_HEAP_BAND, -1);
  if (source != NULL)
    WEFT_TIMELINE_SEND (timeline, set_counter_source, band->counter, source);
  return band;
}

static WeftBand *
reach_named_band (WeftGhcCensuses *self, const char *key)
{
  g_autofree char *label = g_utf8_make_valid (key, -1);
  guint64 address = g_str_has_prefix (label, "0x") ? g_ascii_strtoull (label, NULL, 16) : 0;
  const WeftGhcInfoTable *table = _weft_ghc_names_find_info_table (self->program->names, address);
  g_autofree char *name =
      table != NULL ? g_strconcat (table->module, ".",
                                   table->label[0] != '\0' ? table->label : table->table_name,
                                   table->location != NULL ? " at " : NULL, table->location, NULL)
                    : g_steal_pointer (&label);
  WeftBand *band = reach_band (self, name, table != NULL ? table->location : NULL);

  if (band->frames->len == 0)
    _weft_band_take_frame (band, weft_frame_new (WEFT_FRAME_KIND_USER, name, NULL, NULL,
                                                 table != NULL ? table->file : NULL,
                                                 table != NULL ? table->line : 0));
  return band;
}

static const WeftGhcCostCentre *
get_centre (WeftGhcCensuses *self, const WeftSlice *stack, guint index)
{
  return _weft_ghc_names_get_cost_centre (
      self->program->names, index < stack->length ? _weft_slice_number (stack, index) : 0);
}

/* Its source is that of the innermost cost centre that has one. */
static WeftBand *
reach_stacked_band (WeftGhcCensuses *self, const WeftSlice *stack)
{
  g_autoptr (GString) name = g_string_new (NULL);
  const char *source = NULL;
  WeftBand *band;

  self->has_cost_centres = TRUE;
  for (guint i = 0; i < MAX (stack->length, 1); i++)
    {
      const WeftGhcCostCentre *centre = get_centre (self, stack, i);

      g_string_append (name, i > 0 ? "/" : "");
      g_string_append (name, weft_frame_get_name (centre->frame));
      source = source != NULL ? source : centre->location;
    }
  band = reach_band (self, name->str, source);
  if (band->frames->len == 0)
    for (guint i = 0; i <= stack->length; i++)
      _weft_band_take_frame (band, weft_frame_ref (get_centre (self, stack, i)->frame));
  return band;
}

static void
add_sample (WeftGhcCensuses *self, const WeftEventlogStorage *record)
{
  guint64 bytes = make_key (record, &self->key);
  const char *key = self->key.string->str;
  WeftBand *band;

  if (!self->in_census)
    begin_census (self, record->any.record.time);
  if (!_weft_bands_keeps (self->bands, key))
    band = reach_named_band (self, WEFT_OTHER_BANDS);
  else if (record->any.raw.kind == WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_STRING)
    band = reach_named_band (self, key);
  else
    band = reach_stacked_band (self, &record->heap_prof_sample_cost_centre_record.stack);
  _weft_bands_add (self->bands, band, bytes);
}

void
_weft_ghc_censuses_follow (WeftGhcCensuses *self, const WeftEventlogStorage *record)
{
  switch (record->any.raw.kind)
    {
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_BEGIN:
      begin_census (self, record->any.record.time);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_BIO_PROF_SAMPLE_BEGIN:
      begin_census (self, _weft_clock_map (&self->program->strand->clock,
                                           record->heap_bio_prof_sample_begin_record.sample_time));
      break;
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_END:
      end_census (self);
      break;
    default:
      add_sample (self, record);
    }
}

/* The largest census, as a sample for each band. */
static void
send_live_bytes (WeftGhcCensuses *self, const GPtrArray *bands)
{
  WeftTimeline *timeline = self->program->timeline;
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint));
  WeftSampleFacts facts = {
    .track = _weft_ghc_program_get_track (self->program, WEFT_EVENTLOG_NO_CAP),
    .time = _weft_bands_get_peak_time (self->bands),
    .cpu = -1,
    .event = _weft_timeline_add_event (timeline, WEFT_LIVE_BYTES, "bytes", NULL)
  };

  if (facts.event == WEFT_UNWANTED)
    {
      _weft_timeline_leave_event_out (timeline, WEFT_LIVE_BYTES, bands->len);
      return;
    }
  for (guint i = 0; i < bands->len; i++)
    {
      const WeftBand *band = bands->pdata[i];

      g_array_set_size (ids, band->frames->len);
      for (guint j = 0; j < ids->len; j++)
        g_array_index (ids, guint, j) = _weft_frame_table_take (
            &timeline->frames, weft_frame_ref (g_array_index (band->frames, WeftFrame *, j)));
      facts.period = band->bytes_at_peak;
      _weft_timeline_add_sample (timeline, facts, (const guint *) (gpointer) ids->data, ids->len,
                                 WEFT_NO_ROOT);
    }
}

void
_weft_ghc_censuses_finish (WeftGhcCensuses *self)
{
  WeftTimeline *timeline = self->program->timeline;
  const GPtrArray *largest;
  gboolean has_other_event = timeline->event_names->len > 0 &&
                             !g_str_equal (timeline->event_names->pdata[0], WEFT_LIVE_BYTES);
  gboolean wants_samples = _weft_wants_live_bytes (timeline->job, timeline->sink,
                                                   self->has_cost_centres && !has_other_event);

  end_census (self);
  largest = _weft_bands_list_at_peak (self->bands);
  if (wants_samples && largest->len > 0)
    send_live_bytes (self, largest);
  if ((wants_samples || wants_counters (self)) && largest->len > 0)
    _weft_bands_add_notices (self->bands, timeline->job);
}
