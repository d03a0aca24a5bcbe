/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-drawing-private.h"

#define WEFT_GTK_N_LEVELS 1024

typedef struct
{
  WeftHeapBand *band; /* NULL for the sum of the rest */
  guint rank;
  gboolean is_chosen;
  double tops[WEFT_GTK_N_LEVELS]; /* with the layers below, at even steps of time */
} WeftGtkLayer;

/* The bands of a heap profile, one upon the other. */
typedef struct
{
  GPtrArray *layers; /* from the bottom */
  guint64 begin;
  guint64 end;
  double top; /* of the scale, or 0 if there is nothing to draw */
  gboolean has_chosen;
} WeftGtkStacking;

void _weft_gtk_stacking_init (WeftGtkStacking *self, const GPtrArray *bands, WeftCounter *chosen);
void _weft_gtk_stacking_clear (WeftGtkStacking *self);
void _weft_gtk_stacking_paint (const WeftGtkStacking *self, WeftGtkPainter *painter, int width,
                               int height);
const WeftGtkLayer *_weft_gtk_stacking_find (const WeftGtkStacking *self, double x, double y,
                                             double *bytes);
