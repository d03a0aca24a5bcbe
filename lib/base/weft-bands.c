/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-bands-private.h"
#include "weft-notices-private.h"

#define MAX_BANDS 10000
/* Bands of bare addresses get a notice if they hold this share of the largest census. */
#define NOTABLE_SHARE 0.2

/* It begins with what it is sorted by. */
typedef struct
{
  guint64 peak;
  char key[];
} Candidate;

struct _WeftBands
{
  WeftBandValueFunc send;
  gpointer data;
  GHashTable *candidates; /* by key */
  gboolean has_too_many;
  GHashTable *by_name;
  GPtrArray *bands;
  GPtrArray *active; /* those that the present census or the one before has */
  GPtrArray *at_peak;
  GPtrArray *unnamed; /* those of the bands that are called by an address */
  guint64 total;      /* of the present census */
  guint64 peak;
  guint64 peak_time;
};

static void
band_free (gpointer data)
{
  g_array_unref (((WeftBand *) data)->frames);
  g_free (data);
}

static void
frame_clear (gpointer data)
{
  weft_frame_unref (*(WeftFrame **) data);
}

WeftBands *
_weft_bands_new (WeftBandValueFunc send, gpointer data)
{
  WeftBands *self = g_new (WeftBands, 1);

  *self = (WeftBands){ .send = send,
                       .data = data,
                       .candidates = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free),
                       .by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                       .bands = g_ptr_array_new_with_free_func (band_free),
                       .active = g_ptr_array_new (),
                       .at_peak = g_ptr_array_new (),
                       .unnamed = g_ptr_array_new () };
  return self;
}

void
_weft_bands_free (WeftBands *self)
{
  g_hash_table_unref (self->candidates);
  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->bands);
  g_ptr_array_unref (self->active);
  g_ptr_array_unref (self->at_peak);
  g_ptr_array_unref (self->unnamed);
  g_free (self);
}

/* A band that is dropped here comes back if a later census has it larger. */
static void
drop_smallest (WeftBands *self)
{
  g_autoptr (GList) sorted =
      g_list_sort (g_hash_table_get_values (self->candidates), _weft_compare_u64_falling);

  for (GList *item = g_list_nth (sorted, MAX_BANDS); item != NULL; item = item->next)
    g_hash_table_remove (self->candidates, ((Candidate *) item->data)->key);
  self->has_too_many = TRUE;
}

/* For each band of each census, in the first pass. @key is anything that tells bands apart. */
void
_weft_bands_survey (WeftBands *self, const char *key, guint64 bytes)
{
  Candidate *candidate = g_hash_table_lookup (self->candidates, key);

  if (candidate == NULL)
    {
      gsize size = strlen (key) + 1;

      if (g_hash_table_size (self->candidates) == 4 * MAX_BANDS)
        drop_smallest (self);
      candidate = g_malloc0 (sizeof *candidate + size);
      g_hash_table_insert (self->candidates, memcpy (candidate->key, key, size), candidate);
    }
  candidate->peak = MAX (candidate->peak, bytes);
}

/* After the first pass: whether the band has a counter of its own. */
gboolean
_weft_bands_keeps (WeftBands *self, const char *key)
{
  if (g_hash_table_size (self->candidates) > MAX_BANDS)
    drop_smallest (self);
  return g_hash_table_contains (self->candidates, key);
}

/* If the band is new, the caller gives it its counter and its frames. */
WeftBand *
_weft_bands_reach (WeftBands *self, const char *name, gboolean *is_new)
{
  WeftBand *band = g_hash_table_lookup (self->by_name, name);

  *is_new = band == NULL;
  if (band != NULL)
    return band;
  band = g_new0 (WeftBand, 1);
  band->frames = _weft_array_new (sizeof (WeftFrame *), frame_clear);
  g_hash_table_insert (self->by_name, g_strdup (name), band);
  g_ptr_array_add (self->bands, band);
  if (g_str_has_prefix (name, "0x"))
    g_ptr_array_add (self->unnamed, band);
  return band;
}

void
_weft_bands_add (WeftBands *self, WeftBand *band, guint64 bytes)
{
  if (bytes > 0 && band->bytes == 0 && band->bytes_before == 0)
    g_ptr_array_add (self->active, band);
  band->bytes += MIN (bytes, G_MAXINT64 - band->bytes);
  self->total += MIN (bytes, G_MAXINT64 - self->total);
}

static void
note_peak (WeftBands *self, guint64 time)
{
  for (guint i = 0; i < self->at_peak->len; i++)
    ((WeftBand *) self->at_peak->pdata[i])->bytes_at_peak = 0;
  g_ptr_array_set_size (self->at_peak, 0);
  for (guint i = 0; i < self->active->len; i++)
    {
      WeftBand *band = self->active->pdata[i];

      band->bytes_at_peak = band->bytes;
      if (band->bytes > 0)
        g_ptr_array_add (self->at_peak, band);
    }
  self->peak = self->total;
  self->peak_time = time;
}

/* A band that a census leaves out has fallen to zero. A census with nothing in it is none: a .hp
 * file begins and ends with one. */
void
_weft_bands_end_census (WeftBands *self, guint64 time, gboolean is_selected)
{
  guint n_kept = 0;

  if (self->total == 0)
    return;
  if (is_selected && self->total > self->peak)
    note_peak (self, time);
  for (guint i = 0; i < self->active->len; i++)
    {
      WeftBand *band = self->active->pdata[i];

      if (is_selected)
        self->send (self->data, band->counter, time, band->bytes);
      band->bytes_before = band->bytes;
      band->bytes = 0;
      if (band->bytes_before > 0)
        self->active->pdata[n_kept++] = band;
    }
  g_ptr_array_set_size (self->active, (int) n_kept);
  self->total = 0;
}

/* The bands of the largest census. */
const GPtrArray *
_weft_bands_list_at_peak (const WeftBands *self)
{
  return self->at_peak;
}

/* That of the largest census. */
guint64
_weft_bands_get_peak_time (const WeftBands *self)
{
  return self->peak_time;
}

void
_weft_bands_add_notices (const WeftBands *self, WeftJob *job)
{
  guint64 unnamed_bytes = 0;

  if (self->has_too_many)
    _weft_job_take_info (job, "too-many-bands",
                         g_strdup_printf (_ ("the heap profile has more than %u bands, so the "
                                             "smallest are added up as “%s”"),
                                          MAX_BANDS, WEFT_OTHER_BANDS),
                         NULL);
  for (guint i = 0; i < self->unnamed->len; i++)
    unnamed_bytes += ((WeftBand *) self->unnamed->pdata[i])->bytes_at_peak;
  if ((double) unnamed_bytes > NOTABLE_SHARE * (double) self->peak)
    _weft_job_take_notice (
        job, "unnamed-bands", self->unnamed->len,
        g_strdup_printf (_ ("%.0f%% of the heap is in bands that are only addresses"),
                         100.0 * (double) unnamed_bytes / (double) self->peak),
        _ ("Build the program and its libraries with -finfo-table-map (GHC 9.2 or later), run it "
           "with +RTS -hi -l, and open the eventlog."));
}

/* Whether to send the largest census as samples. Unless the job chooses them, they go only to a
 * sink that can show nothing but samples, and only if @is_default. */
gboolean
_weft_wants_live_bytes (WeftJob *job, WeftSink *sink, gboolean is_default)
{
  const char *const *events =
      weft_filter_get_values (weft_job_get_filter (job), WEFT_FILTER_KEY_EVENT);

  return events != NULL ? g_strv_contains (events, WEFT_LIVE_BYTES)
                        : is_default && (weft_sink_get_flags (sink) & WEFT_SINK_FLAGS_SAMPLES_ONLY);
}
