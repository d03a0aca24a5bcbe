/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <gtksourceview/gtksource.h>

#include "weft-gtk-listing-private.h"
#include "weft-gtk-palette-private.h"
#include "weft-gtk-text-private.h"
#include "weft-gtk-widgets-private.h"

#define N_HEATS 6
#define CURSOR_PLACE 0.4 /* of the height, from the top */
#define COLUMN_ROWS 3
#define COLUMN_PADDING 4

enum
{
  OWN,
  TOTAL,
  N_COLUMNS
};

typedef struct
{
  double shares[N_COLUMNS];
} Cost;

struct _WeftGtkListing
{
  GtkBox parent_instance;

  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkBox *headings;
  GtkSourceGutterRenderer *columns[N_COLUMNS];
  GtkTextTag *heats[N_HEATS];
  GtkTextTag *marked;
  GHashTable *costs; /* by line */
  gboolean is_changing;
  gboolean follows_cursor;
  gboolean is_dark;
};

G_DEFINE_FINAL_TYPE (WeftGtkListing, _weft_gtk_listing, GTK_TYPE_BOX)

static guint chosen_signal;
static guint activated_signal;

static guint
get_cursor_line (WeftGtkListing *self)
{
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (self->buffer, &cursor,
                                    gtk_text_buffer_get_insert (self->buffer));
  return (guint) gtk_text_iter_get_line (&cursor) + 1;
}

/* @path only tells the language, and may be NULL. */
void
_weft_gtk_listing_set_text (WeftGtkListing *self, const char *text, const char *path)
{
  GtkSourceLanguageManager *languages = gtk_source_language_manager_get_default ();

  self->is_changing = TRUE;
  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (self->buffer),
      path != NULL && path[0] != '\0'
          ? gtk_source_language_manager_guess_language (languages, path, NULL)
          : NULL);
  gtk_text_buffer_set_text (self->buffer, text, -1);
  self->is_changing = FALSE;
}

static void
tag_line (WeftGtkListing *self, GtkTextTag *tag, guint line)
{
  GtkTextIter start;
  GtkTextIter end;

  if (!gtk_text_buffer_get_iter_at_line (self->buffer, &start, (int) line - 1))
    return;
  end = start;
  gtk_text_iter_forward_line (&end);
  gtk_text_buffer_apply_tag (self->buffer, tag, &start, &end);
}

static void
remove_tag (WeftGtkListing *self, GtkTextTag *tag)
{
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_bounds (self->buffer, &start, &end);
  gtk_text_buffer_remove_tag (self->buffer, tag, &start, &end);
}

void
_weft_gtk_listing_clear_costs (WeftGtkListing *self)
{
  g_hash_table_remove_all (self->costs);
  for (guint i = 0; i < N_HEATS; i++)
    remove_tag (self, self->heats[i]);
}

/* Both are shares. A line may come once for each function that has code from it, and then one may
 * have been inlined into the other. */
void
_weft_gtk_listing_add_cost (WeftGtkListing *self, guint line, double own, double total)
{
  Cost *cost = g_hash_table_lookup (self->costs, GUINT_TO_POINTER (line));

  if (total <= 0 || line == 0)
    return;
  if (cost == NULL)
    g_hash_table_insert (self->costs, GUINT_TO_POINTER (line), cost = g_new0 (Cost, 1));
  cost->shares[OWN] += own;
  cost->shares[TOTAL] = MAX (MAX (cost->shares[TOTAL], total), cost->shares[OWN]);
}

/* A line is tinted by how it compares with the hottest. */
void
_weft_gtk_listing_show_costs (WeftGtkListing *self)
{
  GHashTableIter iter;
  double most = 0;
  gpointer line;
  gpointer cost;

  for (g_hash_table_iter_init (&iter, self->costs); g_hash_table_iter_next (&iter, NULL, &cost);)
    most = MAX (most, ((Cost *) cost)->shares[TOTAL]);
  for (g_hash_table_iter_init (&iter, self->costs); g_hash_table_iter_next (&iter, &line, &cost);)
    tag_line (self,
              self->heats[(int) (((Cost *) cost)->shares[TOTAL] / most * (N_HEATS - 1) + 0.5)],
              GPOINTER_TO_UINT (line));
  for (guint i = 0; i < N_COLUMNS; i++)
    gtk_widget_queue_draw (GTK_WIDGET (self->columns[i]));
}

/* A text view measures its lines bit by bit, and its own scrolling does not wait for that. So this
 * is done whenever the text's height changes, until the user takes over. */
static void
show_cursor (WeftGtkListing *self)
{
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view));
  GtkTextIter cursor;
  int y;

  if (!self->follows_cursor)
    return;
  gtk_text_buffer_get_iter_at_mark (self->buffer, &cursor,
                                    gtk_text_buffer_get_insert (self->buffer));
  gtk_text_view_get_line_yrange (self->view, &cursor, &y, NULL);
  gtk_adjustment_set_value (scroll,
                            y - (int) (CURSOR_PLACE * gtk_adjustment_get_page_size (scroll)));
}

static gboolean
on_scroll (WeftGtkListing *self)
{
  self->follows_cursor = FALSE;
  return GDK_EVENT_PROPAGATE;
}

void
_weft_gtk_listing_go_to (WeftGtkListing *self, guint line)
{
  GtkTextIter place;

  gtk_text_buffer_get_iter_at_line (self->buffer, &place, (int) MAX (line, 1) - 1);
  self->is_changing = TRUE;
  gtk_text_buffer_place_cursor (self->buffer, &place);
  self->is_changing = FALSE;
  self->follows_cursor = TRUE;
  show_cursor (self);
}

/* Sets @lines in bold, and no others. */
void
_weft_gtk_listing_set_marked (WeftGtkListing *self, const GArray *lines)
{
  remove_tag (self, self->marked);
  for (guint i = 0; i < lines->len; i++)
    tag_line (self, self->marked, g_array_index (lines, guint, i));
}

static void
fill_column (GtkSourceGutterRenderer *column, GObject *lines, guint index, WeftGtkListing *self)
{
  const Cost *cost = g_hash_table_lookup (self->costs, GUINT_TO_POINTER (index + 1));
  double share = cost != NULL ? cost->shares[column == self->columns[OWN] ? OWN : TOTAL] : 0;
  g_autofree char *text = share > 0 ? _weft_gtk_format_share (share) : g_strdup ("");
  /* The style scheme would dim the figures like line numbers. */
  g_autofree char *markup = g_markup_printf_escaped ("<span color='%s'>%s</span>",
                                                     self->is_dark ? "#deddda" : "#241f31", text);

  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (column), markup, -1);
}

static void
on_cursor_moved (WeftGtkListing *self)
{
  if (self->is_changing)
    return;
  self->follows_cursor = FALSE;
  g_signal_emit (self, chosen_signal, 0, get_cursor_line (self));
}

static void
on_pressed (WeftGtkListing *self, int n_presses)
{
  if (n_presses == 2)
    g_signal_emit (self, activated_signal, 0, get_cursor_line (self));
}

static gboolean
on_key (WeftGtkListing *self, guint key)
{
  if (key != GDK_KEY_Return && key != GDK_KEY_KP_Enter)
    return GDK_EVENT_PROPAGATE;
  g_signal_emit (self, activated_signal, 0, get_cursor_line (self));
  return GDK_EVENT_STOP;
}

static void
_weft_gtk_listing_css_changed (GtkWidget *widget, GtkCssStyleChange *change)
{
  WeftGtkListing *self = WEFT_GTK_LISTING (widget);
  GtkSourceStyleScheme *scheme;

  GTK_WIDGET_CLASS (_weft_gtk_listing_parent_class)->css_changed (widget, change);
  self->is_dark = _weft_gtk_palette_for (widget).is_dark;
  scheme = gtk_source_style_scheme_manager_get_scheme (
      gtk_source_style_scheme_manager_get_default (), self->is_dark ? "Adwaita-dark" : "Adwaita");
  gtk_source_buffer_set_style_scheme (GTK_SOURCE_BUFFER (self->buffer), scheme);
}

static void
_weft_gtk_listing_dispose (GObject *object)
{
  WEFT_GTK_LISTING (object)->follows_cursor = FALSE;

  G_OBJECT_CLASS (_weft_gtk_listing_parent_class)->dispose (object);
}

static void
_weft_gtk_listing_finalize (GObject *object)
{
  g_hash_table_unref (WEFT_GTK_LISTING (object)->costs);
  g_object_unref (WEFT_GTK_LISTING (object)->buffer);

  G_OBJECT_CLASS (_weft_gtk_listing_parent_class)->finalize (object);
}

static void
_weft_gtk_listing_class_init (WeftGtkListingClass *klass)
{
  gtk_source_init ();
  G_OBJECT_CLASS (klass)->dispose = _weft_gtk_listing_dispose;
  G_OBJECT_CLASS (klass)->finalize = _weft_gtk_listing_finalize;
  GTK_WIDGET_CLASS (klass)->css_changed = _weft_gtk_listing_css_changed;
  chosen_signal = g_signal_new ("line-chosen", WEFT_GTK_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0, NULL,
                                NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  activated_signal = g_signal_new ("line-activated", WEFT_GTK_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0,
                                   NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
add_column (WeftGtkListing *self, guint index, const char *title)
{
  int width = COLUMN_ROWS * _weft_gtk_get_row_height (self);
  GtkWidget *heading = g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 1.0, "width-request",
                                     width - COLUMN_PADDING, "margin-end", COLUMN_PADDING, NULL);

  self->columns[index] = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "width-request", width,
                                       "xalign", 1.0F, "xpad", COLUMN_PADDING, NULL);
  g_signal_connect_object (self->columns[index], "query-data", G_CALLBACK (fill_column), self, 0);
  gtk_source_gutter_insert (
      gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self->view), GTK_TEXT_WINDOW_LEFT),
      self->columns[index], GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - N_COLUMNS + (int) index);
  gtk_box_append (self->headings, heading);
}

static void
add_tags (WeftGtkListing *self)
{
  for (guint i = 0; i < N_HEATS; i++)
    self->heats[i] = gtk_text_buffer_create_tag (
        self->buffer, NULL, "paragraph-background-rgba",
        &(GdkRGBA){ .red = 1, .green = 0.47F, .alpha = 0.05F + 0.06F * (float) i }, NULL);
  self->marked = gtk_text_buffer_create_tag (self->buffer, NULL, "weight", PANGO_WEIGHT_BOLD, NULL);
}

static void
_weft_gtk_listing_init (WeftGtkListing *self)
{
  self->costs = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  self->buffer = g_object_new (GTK_SOURCE_TYPE_BUFFER, "enable-undo", FALSE,
                               "highlight-matching-brackets", FALSE, NULL);
  self->view = g_object_new (GTK_SOURCE_TYPE_VIEW, "buffer", self->buffer, "editable", FALSE,
                             "monospace", TRUE, "accepts-tab", FALSE, "left-margin", 6,
                             "highlight-current-line", TRUE, NULL);
  self->headings = g_object_new (GTK_TYPE_BOX, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->headings), "weft-headings");
  g_object_set (self, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  gtk_widget_set_direction (GTK_WIDGET (self->view), GTK_TEXT_DIR_LTR);
  gtk_widget_set_direction (GTK_WIDGET (self->headings), GTK_TEXT_DIR_LTR);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->headings));
  gtk_box_append (GTK_BOX (self), g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                                "hexpand", TRUE, "vexpand", TRUE, NULL));
  add_column (self, OWN, _ ("Self"));
  add_column (self, TOTAL, _ ("Total"));
  add_tags (self);

  g_signal_connect_object (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->view)), "changed",
                           G_CALLBACK (show_cursor), self, G_CONNECT_SWAPPED);
  _weft_gtk_add_controller (GTK_WIDGET (self->view),
                            gtk_event_controller_scroll_new (GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                            "scroll", G_CALLBACK (on_scroll), self);
  g_signal_connect_object (self->buffer, "notify::cursor-position", G_CALLBACK (on_cursor_moved),
                           self, G_CONNECT_SWAPPED);
  _weft_gtk_add_controller (
      GTK_WIDGET (self->view),
      g_object_new (GTK_TYPE_GESTURE_CLICK, "propagation-phase", GTK_PHASE_CAPTURE, NULL),
      "pressed", G_CALLBACK (on_pressed), self);
  _weft_gtk_add_controller (
      GTK_WIDGET (self->view),
      g_object_new (GTK_TYPE_EVENT_CONTROLLER_KEY, "propagation-phase", GTK_PHASE_CAPTURE, NULL),
      "key-pressed", G_CALLBACK (on_key), self);
}

WeftGtkListing *
_weft_gtk_listing_new (const char *name, gboolean has_numbers)
{
  WeftGtkListing *self = g_object_new (WEFT_GTK_TYPE_LISTING, NULL);

  gtk_source_view_set_show_line_numbers (GTK_SOURCE_VIEW (self->view), has_numbers);
  _weft_gtk_set_accessible_name (self->view, name);
  gtk_box_append (self->headings, g_object_new (GTK_TYPE_LABEL, "label", name, "margin-start", 10,
                                                "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  return self;
}
