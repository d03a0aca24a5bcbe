/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-gtk-stacking-private.h"

#define HEADROOM 1.04

static void
find_times (WeftGtkStacking *self, const GPtrArray *bands)
{
  self->begin = G_MAXUINT64;
  for (guint i = 0; i < bands->len; i++)
    {
      guint count = weft_heap_band_get_n_censuses (bands->pdata[i]);
      guint64 first;
      guint64 last;

      if (count == 0)
        continue;
      weft_heap_band_get_census (bands->pdata[i], 0, &first);
      weft_heap_band_get_census (bands->pdata[i], count - 1, &last);
      self->begin = MIN (self->begin, first);
      self->end = MAX (self->end, last);
    }
  self->begin = MIN (self->begin, self->end);
}

static int
get_level (const WeftGtkStacking *self, guint64 time)
{
  return (int) ((double) (time - self->begin) / (double) MAX (self->end - self->begin, 1) *
                (WEFT_GTK_N_LEVELS - 1));
}

/* Straight lines lead from census to census. A single one fills the width. */
static void
add_band (const WeftGtkStacking *self, WeftHeapBand *band, double *tops)
{
  double before = 0;
  int done = -1;

  for (guint i = 0, count = weft_heap_band_get_n_censuses (band); i < count; i++)
    {
      guint64 time;
      double bytes = (double) weft_heap_band_get_census (band, i, &time);
      int level = self->end > self->begin ? get_level (self, time) : WEFT_GTK_N_LEVELS - 1;

      if (i == 0)
        {
          before = bytes;
          done = self->end > self->begin ? level - 1 : -1;
        }
      for (int x = done + 1; x <= level; x++)
        tops[x] += before + (bytes - before) * (x - done) / (level - done);
      before = bytes;
      done = MAX (done, level);
    }
}

static WeftGtkLayer *
add_layer (WeftGtkStacking *self, WeftHeapBand *band, guint rank)
{
  WeftGtkLayer *layer = g_new0 (WeftGtkLayer, 1);

  layer->band = band;
  layer->rank = rank;
  g_ptr_array_add (self->layers, layer);
  return layer;
}

/* @bands come highest first, and must outlive the stacking. The band of @chosen, which may be NULL,
 * has a layer of its own however low it is. */
void
_weft_gtk_stacking_init (WeftGtkStacking *self, const GPtrArray *bands, WeftCounter *chosen)
{
  WeftGtkLayer *rest = NULL;

  *self = (WeftGtkStacking){ .layers = g_ptr_array_new_with_free_func (g_free) };
  find_times (self, bands);
  for (guint i = 0; i < bands->len; i++)
    {
      gboolean is_chosen = weft_heap_band_get_counter (bands->pdata[i]) == chosen;
      WeftGtkLayer *layer;

      if (i < WEFT_GTK_N_BAND_COLOURS || is_chosen)
        layer = add_layer (self, bands->pdata[i], i);
      else
        layer = rest = rest != NULL ? rest : add_layer (self, NULL, i);
      layer->is_chosen = is_chosen;
      self->has_chosen |= is_chosen;
      add_band (self, bands->pdata[i], layer->tops);
    }
  for (int x = 0; x < WEFT_GTK_N_LEVELS; x++)
    {
      double sum = 0;

      for (guint i = 0; i < self->layers->len; i++)
        sum = ((WeftGtkLayer *) self->layers->pdata[i])->tops[x] += sum;
      self->top = MAX (self->top, sum * HEADROOM);
    }
}

void
_weft_gtk_stacking_clear (WeftGtkStacking *self)
{
  g_clear_pointer (&self->layers, g_ptr_array_unref);
}

static int
to_level (double share)
{
  return CLAMP ((int) (share * WEFT_GTK_N_LEVELS), 0, WEFT_GTK_N_LEVELS - 1);
}

void
_weft_gtk_stacking_paint (const WeftGtkStacking *self, WeftGtkPainter *painter, int width,
                          int height)
{
  WeftGtkRaster raster = _weft_gtk_raster_new (width, height);
  g_autofree int *filled = g_new0 (int, width);

  for (guint i = 0; i < self->layers->len; i++)
    {
      const WeftGtkLayer *layer = self->layers->pdata[i];
      guint32 colour = _weft_gtk_pack_colour (
          _weft_gtk_mix (_weft_gtk_palette_get_band (&painter->palette, layer->rank),
                         painter->palette.paper, self->has_chosen && !layer->is_chosen ? 0.7 : 0));

      for (int x = 0; x < width; x++)
        {
          int top = (int) (layer->tops[to_level ((x + 0.5) / width)] / self->top * height + 0.5);

          top = MAX (top, filled[x] + layer->is_chosen);
          _weft_gtk_raster_fill (&raster, x, height - top, height - filled[x], colour);
          filled[x] = top;
        }
    }
  _weft_gtk_raster_paint_and_clear (&raster, painter, 0, 0);
}

/* @x and @y are shares of the chart, from its lower left. */
const WeftGtkLayer *
_weft_gtk_stacking_find (const WeftGtkStacking *self, double x, double y, double *bytes)
{
  double below = 0;

  for (guint i = 0; i < self->layers->len; i++)
    {
      const WeftGtkLayer *layer = self->layers->pdata[i];

      *bytes = layer->tops[to_level (x)] - below;
      below = layer->tops[to_level (x)];
      if (below > y * self->top)
        return layer;
    }
  return NULL;
}
