/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-censuses-private.h"

#define MAX_BANDS 10000

typedef struct
{
  guint counter;
  guint64 bytes;
  guint64 bytes_before;
} Band;

struct _WeftGhcCensuses
{
  WeftGhcProgram *program;
  GHashTable *bands; /* by name */
  GPtrArray *band_order;
  gboolean in_census;
  guint64 census_time;
};

WeftGhcCensuses *
_weft_ghc_censuses_new (WeftGhcProgram *program)
{
  WeftGhcCensuses *self = g_new (WeftGhcCensuses, 1);

  *self =
      (WeftGhcCensuses){ program, g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                         g_ptr_array_new () };
  return self;
}

void
_weft_ghc_censuses_free (WeftGhcCensuses *self)
{
  g_hash_table_unref (self->bands);
  g_ptr_array_unref (self->band_order);
  g_free (self);
}

/* A band that a census leaves out has fallen to zero. */
void
_weft_ghc_censuses_finish (WeftGhcCensuses *self)
{
  for (guint i = 0; self->in_census && i < self->band_order->len; i++)
    {
      Band *band = self->band_order->pdata[i];

      if (band->bytes > 0 || band->bytes_before > 0)
        _weft_timeline_add_counter_value (self->program->timeline, band->counter, self->census_time,
                                          band->bytes);
      band->bytes_before = band->bytes;
      band->bytes = 0;
    }
  self->in_census = FALSE;
}

static void
begin_census (WeftGhcCensuses *self, guint64 time)
{
  _weft_ghc_censuses_finish (self);
  self->in_census = TRUE;
  self->census_time = time;
}

static void
add_to_band (WeftGhcCensuses *self, const char *name, guint64 time, guint64 bytes)
{
  WeftTimeline *timeline = self->program->timeline;
  Band *band;

  if (!self->in_census)
    begin_census (self, time);
  if (self->band_order->len >= MAX_BANDS && !g_hash_table_contains (self->bands, name))
    name = "(other)";
  band = g_hash_table_lookup (self->bands, name);
  if (band == NULL)
    {
      band = g_new0 (Band, 1);
      band->counter = timeline->n_counters++;
      g_hash_table_insert (self->bands, g_strdup (name), band);
      g_ptr_array_add (self->band_order, band);
      WEFT_TIMELINE_SEND (timeline, add_counter, band->counter,
                          _weft_ghc_program_get_process (self->program),
                          WEFT_COUNTER_GROUP_HEAP_PROFILE, name, "bytes");
    }
  band->bytes += bytes;
}

static void
add_named_band (WeftGhcCensuses *self, const WeftEventlogHeapProfSampleString *sample)
{
  g_autofree char *label = _weft_slice_dup_text (&sample->label);
  guint64 address = g_str_has_prefix (label, "0x") ? g_ascii_strtoull (label, NULL, 16) : 0;
  const WeftGhcInfoTable *table = _weft_ghc_names_find_info_table (self->program->names, address);
  g_autofree char *name =
      table != NULL ? g_strconcat (table->module, ".",
                                   table->label[0] != '\0' ? table->label : table->table_name,
                                   table->location != NULL ? " at " : NULL, table->location, NULL)
                    : NULL;

  add_to_band (self, name != NULL ? name : label, sample->common.any.record.time,
               sample->residency);
}

static void
add_cost_centre_band (WeftGhcCensuses *self, const WeftEventlogHeapProfSampleCostCentre *sample)
{
  g_autoptr (GString) name = g_string_new (NULL);

  for (guint i = 0; i < sample->stack.length; i++)
    {
      const WeftGhcCostCentre *centre = _weft_ghc_names_get_cost_centre (
          self->program->names, _weft_slice_number (&sample->stack, i));

      g_string_append_printf (name, "%s%s", i > 0 ? "/" : "", weft_frame_get_name (centre->frame));
    }
  add_to_band (self, name->len > 0 ? name->str : "MAIN", sample->common.any.record.time,
               sample->residency);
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
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_STRING:
      add_named_band (self, &record->heap_prof_sample_string_record);
      break;
    case WEFT_EVENTLOG_KIND_HEAP_PROF_SAMPLE_COST_CENTRE:
      add_cost_centre_band (self, &record->heap_prof_sample_cost_centre_record);
      break;
    default:
      _weft_ghc_censuses_finish (self);
    }
}
