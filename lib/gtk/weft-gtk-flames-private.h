/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-drawing-private.h"
#include "weft-gtk-flame-graph.h"
#include "weft-gtk-nodes-private.h"

/* One box of a flame graph. */
typedef struct
{
  WeftGtkNode *node;
  double start; /* these two as shares of the width */
  double width;
  guint depth;
  guint parent; /* its index */
  guint hash;   /* of its name */
  gboolean is_match;
} WeftGtkFlame;

/* The boxes of a call tree that are wide enough to be seen, by depth and then from the left. The
 * first are the node in focus and its callers, which have the full width. */
typedef struct
{
  WeftGtkNode *root;
  GArray *boxes;
  guint focus; /* its index, which is also its depth */
} WeftGtkFlames;

/* How they are put on the screen. */
typedef struct
{
  int width;
  int height;
  int row_height;
  int scrolled;
  gboolean is_searching;
  WeftItem *hovered; /* may be NULL */
} WeftGtkFlameFrame;

void _weft_gtk_flames_lay_out (WeftGtkFlames *self, const GArray *path, int resolution,
                               GRegex *pattern);
void _weft_gtk_flames_clear (WeftGtkFlames *self);
GdkRectangle _weft_gtk_flame_get_area (const WeftGtkFlame *self, const WeftGtkFlameFrame *frame);
int _weft_gtk_flames_get_height (const WeftGtkFlames *self, int row_height);
const WeftGtkFlame *_weft_gtk_flames_find (const WeftGtkFlames *self,
                                           const WeftGtkFlameFrame *frame, int x, int y);
void _weft_gtk_flames_paint (const WeftGtkFlames *self, const WeftGtkFlameFrame *frame,
                             WeftGtkPainter *painter);

void _weft_gtk_flame_graph_set_diff (WeftGtkFlameGraph *self, WeftDiff *diff);

static inline const WeftGtkFlame *
_weft_gtk_flames_get (const WeftGtkFlames *self, guint index)
{
  return &g_array_index (self->boxes, WeftGtkFlame, index);
}
