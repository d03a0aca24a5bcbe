/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-gtk-flames-private.h"
#include "weft-gtk-view-private.h"

#define MARGIN 6
#define LEAST_LABEL_WIDTH 32
#define LABEL_PADDING 4

static void
add_box (WeftGtkFlames *self, WeftGtkFlame box, GRegex *pattern)
{
  const char *name = _weft_gtk_node_get_name (box.node);

  box.hash = g_str_hash (name);
  box.is_match = pattern != NULL && box.depth > 0 && g_regex_match (pattern, name, 0, NULL);
  g_array_append_val (self->boxes, box);
}

static WeftGtkNode *
find_child (WeftGtkNode *node, guint64 key)
{
  g_autoptr (GPtrArray) children = _weft_gtk_list_items (_weft_gtk_node_list_children (node));

  for (guint i = 0; i < children->len; i++)
    if (_weft_gtk_node_get_key (children->pdata[i]) == key)
      return children->pdata[i];
  return NULL;
}

/* The children come widest first. */
static void
add_children (WeftGtkFlames *self, guint parent, int resolution, GRegex *pattern)
{
  WeftGtkFlame box = *_weft_gtk_flames_get (self, parent);
  g_autoptr (GListModel) children = _weft_gtk_node_list_children (box.node);
  double whole = _weft_gtk_node_get_weight (_weft_gtk_flames_get (self, self->focus)->node);

  box.parent = parent;
  box.depth++;
  for (guint i = 0; children != NULL && i < g_list_model_get_n_items (children); i++)
    {
      g_autoptr (GObject) child = g_list_model_get_item (children, i);

      box.node = (WeftGtkNode *) child;
      box.width = _weft_gtk_divide (_weft_gtk_node_get_weight (box.node), whole);
      if (box.width * resolution < 1)
        break;
      add_box (self, box, pattern);
      box.start += box.width;
    }
}

/* @self has only its root so far. @path has the keys of the nodes that lead to the focus, and is
 * followed as far as the tree has them. @resolution is the most pixels that the width will have. */
void
_weft_gtk_flames_lay_out (WeftGtkFlames *self, const GArray *path, int resolution, GRegex *pattern)
{
  WeftGtkNode *node = self->root;

  self->boxes = g_array_new (FALSE, FALSE, sizeof (WeftGtkFlame));
  for (guint depth = 0; node != NULL; depth++)
    {
      self->focus = depth;
      add_box (
          self,
          (WeftGtkFlame){ .node = node, .width = 1, .depth = depth, .parent = MAX (depth, 1) - 1 },
          pattern);
      node = depth < path->len ? find_child (node, g_array_index (path, guint64, depth)) : NULL;
    }
  for (guint i = self->focus; i < self->boxes->len; i++)
    add_children (self, i, resolution, pattern);
}

void
_weft_gtk_flames_clear (WeftGtkFlames *self)
{
  g_clear_pointer (&self->boxes, g_array_unref);
  g_clear_object (&self->root);
}

GdkRectangle
_weft_gtk_flame_get_area (const WeftGtkFlame *self, const WeftGtkFlameFrame *frame)
{
  int width = frame->width - 2 * MARGIN;
  int left = (int) (self->start * width + 0.5);

  return (GdkRectangle){ .x = MARGIN + left,
                         .y = MARGIN + (int) self->depth * frame->row_height - frame->scrolled,
                         .width = (int) ((self->start + self->width) * width + 0.5) - left,
                         .height = frame->row_height };
}

int
_weft_gtk_flames_get_height (const WeftGtkFlames *self, int row_height)
{
  return 2 * MARGIN +
         (int) (_weft_gtk_flames_get (self, self->boxes->len - 1)->depth + 1) * row_height;
}

const WeftGtkFlame *
_weft_gtk_flames_find (const WeftGtkFlames *self, const WeftGtkFlameFrame *frame, int x, int y)
{
  for (guint i = 0; i < self->boxes->len; i++)
    {
      GdkRectangle area = _weft_gtk_flame_get_area (_weft_gtk_flames_get (self, i), frame);

      if (gdk_rectangle_contains_point (&area, x, y))
        return _weft_gtk_flames_get (self, i);
    }
  return NULL;
}

static GdkRGBA
get_colour (const WeftGtkFlames *self, const WeftGtkFlame *box, const WeftGtkFlameFrame *frame,
            const WeftGtkPalette *palette)
{
  WeftItem *item = _weft_gtk_node_get_item (box->node);
  GdkRGBA colour = _weft_gtk_node_get_colour (box->node, palette, box->hash);

  if (box->is_match)
    colour = _weft_gtk_palette_get_match (palette);
  else if (frame->is_searching || box->depth < self->focus)
    colour = _weft_gtk_mix (colour, palette->paper, 0.55);
  return _weft_gtk_mix (colour, palette->ink, item != NULL && item == frame->hovered ? 0.2 : 0);
}

/* FALSE if nothing of the box can be seen. */
static gboolean
get_inner_area (const WeftGtkFlame *box, const WeftGtkFlameFrame *frame, GdkRectangle *area)
{
  *area = _weft_gtk_flame_get_area (box, frame);
  area->width -= area->width > 2;
  area->height--;
  return area->width > 0 && area->y + area->height > 0 && area->y < frame->height;
}

void
_weft_gtk_flames_paint (const WeftGtkFlames *self, const WeftGtkFlameFrame *frame,
                        WeftGtkPainter *painter)
{
  const WeftGtkPalette *palette = &painter->palette;
  WeftGtkRaster raster = _weft_gtk_raster_new (
      frame->width, CLAMP (_weft_gtk_flames_get_height (self, frame->row_height) - frame->scrolled,
                           1, frame->height));
  GdkRectangle area;

  for (guint i = 0; i < self->boxes->len; i++)
    if (get_inner_area (_weft_gtk_flames_get (self, i), frame, &area))
      _weft_gtk_raster_fill_box (&raster, &area,
                                 _weft_gtk_pack_colour (get_colour (
                                     self, _weft_gtk_flames_get (self, i), frame, palette)));
  _weft_gtk_raster_paint_and_clear (&raster, painter, 0, 0);

  for (guint i = 0; i < self->boxes->len; i++)
    {
      const WeftGtkFlame *box = _weft_gtk_flames_get (self, i);

      if (!get_inner_area (box, frame, &area) || area.width < LEAST_LABEL_WIDTH)
        continue;
      if (palette->is_high_contrast || (i == self->focus && i > 0))
        _weft_gtk_paint_outline (painter, _weft_gtk_palette_get_dim_ink (palette), area.x, area.y,
                                 area.width, area.height);
      _weft_gtk_paint_text (painter, _weft_gtk_get_ink_on (get_colour (self, box, frame, palette)),
                            _weft_gtk_node_get_name (box->node), area.x + LABEL_PADDING, area.y,
                            area.width - 2 * LABEL_PADDING, area.height);
    }
}
