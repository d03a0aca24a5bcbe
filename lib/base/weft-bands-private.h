/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#define WEFT_LIVE_BYTES "live-bytes"

/* The bands of one heap profile, from whichever format. A first pass finds the largest of them. In
 * the second, each census becomes the values of counters. */
typedef struct _WeftBands WeftBands;

typedef struct
{
  guint counter;
  GArray *frames;        /* of WeftFrame, leaf first, for the event WEFT_LIVE_BYTES; may be empty */
  guint64 bytes_at_peak; /* in the largest census */

  /*< private >*/
  guint64 bytes;
  guint64 bytes_before;
} WeftBand;

typedef void (*WeftBandValueFunc) (gpointer data, guint counter, guint64 time, guint64 bytes);

static inline void
_weft_band_take_frame (WeftBand *self, WeftFrame *frame)
{
  g_array_append_val (self->frames, frame);
}

WeftBands *_weft_bands_new (WeftBandValueFunc send, gpointer data);
void _weft_bands_free (WeftBands *self);
void _weft_bands_survey (WeftBands *self, const char *key, guint64 bytes);
gboolean _weft_bands_keeps (WeftBands *self, const char *key);
WeftBand *_weft_bands_reach (WeftBands *self, const char *name, gboolean *is_new);
void _weft_bands_add (WeftBands *self, WeftBand *band, guint64 bytes);
void _weft_bands_end_census (WeftBands *self, guint64 time, gboolean is_selected);
const GPtrArray *_weft_bands_list_at_peak (const WeftBands *self);
guint64 _weft_bands_get_peak_time (const WeftBands *self);
void _weft_bands_add_notices (const WeftBands *self, WeftJob *job);
gboolean _weft_wants_live_bytes (WeftJob *job, WeftSink *sink, gboolean is_default);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftBands, _weft_bands_free)

/* The name of the band that holds all that are not kept. */
#define WEFT_OTHER_BANDS "(other)"
