/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-gtk-cell-private.h"
#include "weft-gtk-palette-private.h"
#include "weft-gtk-text-private.h"

/* A cell of a table: a text, and before or behind it an expander, a band's colour or a bar. */

#define INDENT 12
#define SIGN_WIDTH 18
#define SIGN_SIZE 10
#define LEAST_NAME_WIDTH 140
#define BAR_PADDING 4

struct _WeftGtkCell
{
  GtkWidget parent_instance;

  GtkWidget *text;
  const WeftGtkColumn *column;
  guint position;
  WeftGtkRow row; /* only its numbers may be used later */
  double share;
  gboolean has_sign;
};

G_DEFINE_FINAL_TYPE (WeftGtkCell, _weft_gtk_cell, GTK_TYPE_WIDGET)

static double
get_share (const WeftGtkColumn *column, const WeftGtkRow *row, const WeftGtkCellFormat *format)
{
  return _weft_gtk_divide (_weft_gtk_row_get_value (row, column),
                           column->is_extra ? 1 : format->whole);
}

static char *
format_cell (const WeftGtkColumn *column, const WeftGtkRow *row, const WeftGtkCellFormat *format)
{
  const char *unit = row->unit != NULL ? row->unit : format->unit;
  double value = _weft_gtk_row_get_value (row, column);

  switch (column->kind)
    {
    case WEFT_GTK_CELL_NAME:
      return _weft_gtk_dup_safe (row->name);
    case WEFT_GTK_CELL_DETAIL:
      return _weft_gtk_dup_safe (row->detail);
    case WEFT_GTK_CELL_AMOUNT:
      return value != 0 ? _weft_gtk_format_amount (unit, value) : NULL;
    case WEFT_GTK_CELL_SHARE:
      return value != 0 ? _weft_gtk_format_share (get_share (column, row, format)) : NULL;
    case WEFT_GTK_CELL_CHANGE:
      return value != 0 ? _weft_gtk_format_change (unit, value) : NULL;
    case WEFT_GTK_CELL_RATE:
      return _weft_gtk_format_rate (unit, value);
    case WEFT_GTK_CELL_TIME:
      return value >= 0 ? _weft_gtk_format_time ((guint64) value, 1) : NULL;
    default:
      g_assert_not_reached ();
    }
}

void
_weft_gtk_cell_fill (WeftGtkCell *self, guint position, const WeftGtkRow *row,
                     const WeftGtkCellFormat *format)
{
  g_autofree char *text = format_cell (self->column, row, format);
  gboolean is_name = self->column->kind == WEFT_GTK_CELL_NAME;

  self->position = position;
  self->row = *row;
  self->share = get_share (self->column, row, format);
  self->has_sign = is_name && (format->is_tree || row->colour != 0);
  if (self->column->kind == WEFT_GTK_CELL_CHANGE)
    gtk_widget_set_css_classes (self->text, (const char *[]){ "weft-figure",
                                                              row->is_dim ? NULL
                                                              : row->values[self->column->value] > 0
                                                                  ? "weft-worse"
                                                                  : "weft-better",
                                                              NULL });
  gtk_inscription_set_text (GTK_INSCRIPTION (self->text), text != NULL ? text : "");
  if (row->is_dim || self->column->kind == WEFT_GTK_CELL_DETAIL)
    gtk_widget_add_css_class (self->text, "dim-label");
  else
    gtk_widget_remove_css_class (self->text, "dim-label");
  if (is_name && format->is_tree)
    gtk_accessible_update_state (
        GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED,
        row->has_children ? row->is_expanded : GTK_ACCESSIBLE_VALUE_UNDEFINED, -1);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

guint
_weft_gtk_cell_get_position (WeftGtkCell *self)
{
  return self->position;
}

/* However deep the row is, some of its name shows. */
static int
get_indent (WeftGtkCell *self)
{
  return MIN ((int) self->row.depth * INDENT,
              MAX (gtk_widget_get_width (GTK_WIDGET (self)) - LEAST_NAME_WIDTH, 0));
}

/* Where something lies that is @start from the edge at which reading starts. */
static int
place (WeftGtkCell *self, int start, int width)
{
  return gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL
             ? gtk_widget_get_width (GTK_WIDGET (self)) - start - width
             : start;
}

gboolean
_weft_gtk_cell_has_expander_at (WeftGtkCell *self, double x)
{
  int left = place (self, get_indent (self), SIGN_WIDTH);

  return self->has_sign && self->row.has_children && x >= left - INDENT / 2.0 &&
         x < left + SIGN_WIDTH;
}

static void
_weft_gtk_cell_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                        int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure (WEFT_GTK_CELL (widget)->text, orientation, -1, minimum, natural, NULL, NULL);
}

static void
_weft_gtk_cell_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  WeftGtkCell *self = WEFT_GTK_CELL (widget);
  int start = self->has_sign ? get_indent (self) + SIGN_WIDTH : 0;
  int text_width =
      MAX (width - start - (self->column->kind == WEFT_GTK_CELL_SHARE ? BAR_PADDING : 0), 0);

  gtk_widget_size_allocate (
      self->text, &(GtkAllocation){ place (self, start, text_width), 0, text_width, height }, -1);
}

static void
append_rounded (GtkSnapshot *snapshot, GdkRGBA colour, graphene_rect_t box)
{
  GskRoundedRect outline;

  gtk_snapshot_push_rounded_clip (snapshot, gsk_rounded_rect_init_from_rect (&outline, &box, 3));
  gtk_snapshot_append_color (snapshot, &colour, &box);
  gtk_snapshot_pop (snapshot);
}

static void
append_expander (WeftGtkCell *self, GtkSnapshot *snapshot, GdkRGBA colour, graphene_rect_t box)
{
  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &box);
  gboolean is_rtl = gtk_widget_get_direction (GTK_WIDGET (self)) == GTK_TEXT_DIR_RTL;

  cairo_translate (cr, box.origin.x + SIGN_SIZE / 2.0, box.origin.y + SIGN_SIZE / 2.0);
  cairo_rotate (cr, self->row.is_expanded ? G_PI / 2 : is_rtl ? G_PI : 0);
  cairo_move_to (cr, -2, -4);
  cairo_line_to (cr, 2, 0);
  cairo_line_to (cr, -2, 4);
  cairo_set_line_width (cr, 1.6);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  gdk_cairo_set_source_rgba (cr, &colour);
  cairo_stroke (cr);
  cairo_destroy (cr);
}

static void
_weft_gtk_cell_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  WeftGtkCell *self = WEFT_GTK_CELL (widget);
  int height = gtk_widget_get_height (widget);

  if (self->has_sign || self->column->kind == WEFT_GTK_CELL_SHARE)
    {
      WeftGtkPalette palette = _weft_gtk_palette_for (widget);
      int bar = (int) round (MIN (self->share, 1) * gtk_widget_get_width (widget));
      graphene_rect_t sign =
          GRAPHENE_RECT_INIT (place (self, get_indent (self) + 2, SIGN_SIZE),
                              floor ((height - SIGN_SIZE) / 2.0), SIGN_SIZE, SIGN_SIZE);

      if (!self->has_sign && bar > 0)
        append_rounded (snapshot, _weft_gtk_fade (palette.accent, 0.28),
                        GRAPHENE_RECT_INIT (place (self, 0, bar), 0, bar, height));
      else if (self->has_sign && self->row.colour != 0)
        append_rounded (snapshot, _weft_gtk_palette_get_band (&palette, self->row.colour - 1),
                        sign);
      else if (self->has_sign && self->row.has_children)
        append_expander (self, snapshot, _weft_gtk_palette_get_dim_ink (&palette), sign);
    }
  gtk_widget_snapshot_child (widget, self->text, snapshot);
}

static void
_weft_gtk_cell_dispose (GObject *object)
{
  g_clear_pointer (&WEFT_GTK_CELL (object)->text, gtk_widget_unparent);

  G_OBJECT_CLASS (_weft_gtk_cell_parent_class)->dispose (object);
}

static void
_weft_gtk_cell_class_init (WeftGtkCellClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = _weft_gtk_cell_dispose;
  GTK_WIDGET_CLASS (klass)->measure = _weft_gtk_cell_measure;
  GTK_WIDGET_CLASS (klass)->size_allocate = _weft_gtk_cell_size_allocate;
  GTK_WIDGET_CLASS (klass)->snapshot = _weft_gtk_cell_snapshot;
}

static void
_weft_gtk_cell_init (WeftGtkCell *self)
{
  self->text = g_object_new (GTK_TYPE_INSCRIPTION, "min-chars", 0, "text-overflow",
                             GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END, NULL);
  gtk_widget_set_parent (self->text, GTK_WIDGET (self));
}

GtkWidget *
_weft_gtk_cell_new (const WeftGtkColumn *column)
{
  WeftGtkCell *self = g_object_new (WEFT_GTK_TYPE_CELL, NULL);

  self->column = column;
  if (_weft_gtk_column_has_figures (column))
    {
      gtk_inscription_set_xalign (GTK_INSCRIPTION (self->text), 1);
      gtk_widget_add_css_class (self->text, "weft-figure");
    }
  return GTK_WIDGET (self);
}
