/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-format-reader-private.h"
#include "weft-notices-private.h"

static void
add_counts (GVariantDict *summary, const WeftSchema *schema, const guint64 *counts)
{
  GVariantBuilder by_kind = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("a{st}"));
  guint64 total = 0;

  for (guint i = 0; i < schema->n_kinds; i++)
    {
      total += counts[i];
      if (counts[i] > 0)
        g_variant_builder_add (&by_kind, "{st}", schema->kinds[i]->parent.kind, counts[i]);
    }
  g_variant_dict_insert (summary, "records", "t", total);
  g_variant_dict_insert_value (summary, "counts", g_variant_builder_end (&by_kind));
}

GVariant *
_weft_format_reader_summarize (WeftReader *self, GCancellable *cancellable, GError **error)
{
  WeftFeed *feed = _weft_format_reader_get_feed (self);
  WeftSource *source = feed->source;
  g_auto (GVariantDict) summary = G_VARIANT_DICT_INIT (NULL);
  g_autoptr (GError) outcome = NULL;
  guint64 counts[WEFT_KIND_FRAMING] = { 0 };
  guint64 before_first = G_MAXUINT64; /* one less than the time, so that "no time" wraps round */
  guint64 last = 0;
  WeftBatch *batch;

  /* A cancelled read must not end a recording's source, which could then never be stopped. */
  if (WEFT_IS_LIVE_READER (self))
    _weft_feed_start (feed, WEFT_ORDER_FILE, FALSE, NULL);
  _weft_feed_start_inline (feed, weft_reader_get_follow (self));
  while ((batch = _weft_format_reader_next_batch (self, cancellable, &outcome)) != NULL)
    {
      for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
        {
          counts[raw->kind]++;
          before_first = MIN (before_first, _weft_raw_get_covered_time (raw) - 1);
          last = MAX (last, raw->time);
        }
      _weft_batch_free (batch);
    }
  if (outcome != NULL && !weft_error_is_damage (outcome))
    {
      g_propagate_error (error, g_steal_pointer (&outcome));
      return NULL;
    }

  g_variant_dict_insert (&summary, "format", "s", source->klass->schema->name);
  g_variant_dict_insert (&summary, "complete", "b", outcome == NULL);
  add_counts (&summary, source->klass->schema, counts);
  if (last > 0)
    {
      g_variant_dict_insert (&summary, "begin_time", "t", before_first + 1);
      g_variant_dict_insert (&summary, "end_time", "t", last);
    }
  if (outcome != NULL)
    g_variant_dict_insert_value (&summary, "damage",
                                 g_variant_new_parsed ("{'offset': <%t>, 'message': <%s>}",
                                                       source->damage_offset, outcome->message));
  g_variant_dict_insert_value (&summary, "notices", _weft_describe_notices (source->notices));
  source->klass->summarize (source, &summary);
  return g_variant_ref_sink (g_variant_dict_end (&summary));
}
