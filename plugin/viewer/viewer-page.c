/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>

#include "viewer-flame.h"
#include "viewer-functions.h"
#include "viewer-page.h"
#include "viewer-timeline.h"

#define LEGEND_HEIGHT 46
#define MAX_FIRST_TIMELINE_HEIGHT 400

struct _ViewerPage
{
  GtkBox parent_instance;

  GtkWidget *banner;
  GtkImage *banner_icon;
  GtkLabel *banner_label;
  GtkMenuButton *banner_button;
  GtkListBox *notices;
  GtkPaned *paned;
  ViewerTimeline *timeline;
  GtkBox *legend;
  GtkWidget *details;
  GtkStack *views;
  GtkStack *emptiness;
  GtkDropDown *events;
  GtkLabel *summary;
  GtkWidget *clear_button;
  GtkEditable *search;
  ViewerFlame *flame;
  ViewerFunctions *functions;

  ViewerModel *model;
  GArray *event_ids; /* of the drop-down's entries */
};

G_DEFINE_FINAL_TYPE (ViewerPage, viewer_page, GTK_TYPE_BOX)

static char *
describe_selection (ViewerPage *self, const ViewerSelection *selection, guint64 count)
{
  const ViewerEvent *event = viewer_model_get_event (self->model, selection->event);
  g_autofree char *weight = viewer_format_weight (event, self->model->tree->total[VIEWER_ROOT]);
  GString *text = g_string_new (NULL);

  g_string_printf (text, ngettext ("%s in %'lu sample", "%s in %'lu samples", count), weight,
                   (gulong) count);
  if (viewer_timeline_has_range (self->timeline))
    {
      double precision = (double) (selection->end - selection->begin) / 20;
      g_autofree char *begin =
          viewer_format_time (selection->begin - self->model->origin, precision);
      g_autofree char *end = viewer_format_time (selection->end - self->model->origin, precision);

      g_string_append_printf (text, " · %s – %s", begin, end);
    }
  if (selection->lane != NULL)
    {
      g_autofree char *name = viewer_name_lane (selection->lane);

      g_string_append_printf (text, " · %s", name);
    }
  return g_string_free (text, FALSE);
}

static void
on_selection_changed (ViewerPage *self)
{
  const ViewerSelection *selection = viewer_timeline_get_selection (self->timeline);
  g_autofree char *summary = NULL;
  guint64 count;

  gtk_widget_set_visible (self->clear_button,
                          selection->lane != NULL || viewer_timeline_has_range (self->timeline));
  if (self->event_ids->len == 0)
    return;
  count = viewer_model_weigh (self->model, selection);
  summary = describe_selection (self, selection, count);
  gtk_label_set_text (self->summary, summary);
  viewer_flame_update (self->flame, self->model, selection->event);
  viewer_functions_update (self->functions, self->model, selection->event);
  gtk_stack_set_visible_child_name (self->emptiness, count > 0 ? "samples" : "none");
}

static void
on_event_chosen (ViewerPage *self)
{
  ViewerSelection selection = *viewer_timeline_get_selection (self->timeline);
  guint position = gtk_drop_down_get_selected (self->events);

  if (position >= self->event_ids->len)
    return;
  selection.event = g_array_index (self->event_ids, guint, position);
  viewer_timeline_select (self->timeline, selection);
}

static void
on_search_changed (ViewerPage *self)
{
  g_autofree char *search = g_utf8_casefold (gtk_editable_get_text (self->search), -1);

  viewer_flame_set_search (self->flame, search[0] != '\0' ? search : NULL);
  viewer_functions_set_search (self->functions, search[0] != '\0' ? search : NULL);
}

static void
on_search_stopped (ViewerPage *self)
{
  gtk_editable_set_text (self->search, "");
}

static void
draw_swatch (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer kind)
{
  viewer_set_colour (cr, GPOINTER_TO_UINT (kind) < VIEWER_N_SPAN_KINDS
                             ? viewer_get_span_colour (GPOINTER_TO_UINT (kind))
                             : viewer_get_colour (area, "accent_bg_color", 0.9));
  cairo_arc (cr, width / 2.0, height / 2.0, width / 2.0, 0, 2 * G_PI);
  cairo_fill (cr);
}

static void
add_to_legend (ViewerPage *self, guint kind, const char *title)
{
  GtkWidget *swatch =
      g_object_new (GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION,
                    "content-width", 11, "margin-start", 10, NULL);
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", title, "ellipsize", PANGO_ELLIPSIZE_END, NULL);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (swatch), draw_swatch, GUINT_TO_POINTER (kind),
                                  NULL);
  gtk_box_append (self->legend, swatch);
  gtk_box_append (self->legend, label);
}

static void
fill_legend (ViewerPage *self)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (self->legend))) != NULL)
    gtk_box_remove (self->legend, child);
  for (guint i = 1; i <= VIEWER_N_SPAN_KINDS; i++)
    if (self->model->span_kinds & 1U << i % VIEWER_N_SPAN_KINDS)
      add_to_legend (self, i % VIEWER_N_SPAN_KINDS,
                     viewer_get_span_title (i % VIEWER_N_SPAN_KINDS));
  if (self->event_ids->len > 0)
    add_to_legend (self, VIEWER_N_SPAN_KINDS, _ ("Samples"));
}

static void
fill_events (ViewerPage *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint id = 0; id < self->model->events->len; id++)
    if (viewer_model_get_event (self->model, id)->n_samples > 0)
      {
        gtk_string_list_append (names, viewer_model_get_event (self->model, id)->name);
        g_array_append_val (ids, id);
      }
  g_array_set_size (self->event_ids, 0);
  gtk_drop_down_set_model (self->events, G_LIST_MODEL (names));
  g_array_append_vals (self->event_ids, ids->data, ids->len);
  gtk_widget_set_visible (self->details, ids->len > 0);
}

static void
add_notice (ViewerPage *self, WeftNotice *notice)
{
  g_autofree char *title = viewer_message_to_markup (weft_notice_get_message (notice));
  g_autofree char *advice = g_markup_escape_text (
      weft_notice_get_advice (notice) != NULL ? weft_notice_get_advice (notice) : "", -1);

  gtk_list_box_append (
      self->notices, g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", advice, NULL));
}

static void
fill_banner (ViewerPage *self, const GError *damage)
{
  GPtrArray *notices = self->model->notices;
  g_autofree char *headline =
      damage != NULL || notices->len > 0
          ? viewer_capitalize (damage != NULL ? damage->message
                                              : weft_notice_get_message (notices->pdata[0]))
          : NULL;
  g_autofree char *count =
      g_strdup_printf (ngettext ("%u _Notice", "%u _Notices", notices->len), notices->len);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->notices, 0)) != NULL)
    gtk_list_box_remove (self->notices, GTK_WIDGET (row));
  for (guint i = 0; i < notices->len; i++)
    add_notice (self, notices->pdata[i]);
  gtk_widget_set_visible (self->banner, headline != NULL);
  gtk_widget_set_css_classes (
      self->banner,
      (const char *[]){ "toolbar", "health", damage != NULL ? "damaged" : NULL, NULL });
  gtk_image_set_from_icon_name (self->banner_icon, damage != NULL ? "dialog-warning-symbolic"
                                                                  : "dialog-information-symbolic");
  gtk_label_set_text (self->banner_label, headline);
  gtk_menu_button_set_label (self->banner_button, count);
  gtk_widget_set_visible (GTK_WIDGET (self->banner_button), notices->len > 0);
}

/* @damage is the error of a recording that could be read only in part. */
void
viewer_page_show (ViewerPage *self, ViewerModel *model, const GError *damage)
{
  g_set_object (&self->model, model);
  fill_events (self);
  fill_legend (self);
  fill_banner (self, damage);
  viewer_timeline_set_model (self->timeline, model);
  gtk_paned_set_position (self->paned,
                          MIN (viewer_timeline_get_full_height (self->timeline) + LEGEND_HEIGHT,
                               MAX_FIRST_TIMELINE_HEIGHT));
  gtk_widget_grab_focus (GTK_WIDGET (self->timeline));
}

/* The name of the event that is shown, if another than the first has been chosen; else NULL. */
const char *
viewer_page_get_chosen_event (ViewerPage *self)
{
  return self->event_ids->len > 1 && gtk_drop_down_get_selected (self->events) > 0
             ? viewer_model_get_event (self->model,
                                       viewer_timeline_get_selection (self->timeline)->event)
                   ->name
             : NULL;
}

static void
activate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ViewerPage *self = VIEWER_PAGE (widget);
  ViewerSelection selection = *viewer_timeline_get_selection (self->timeline);

  if (g_str_equal (action, "page.zoom"))
    viewer_timeline_zoom (self->timeline, g_variant_get_int32 (parameter));
  else if (g_str_equal (action, "page.fit"))
    viewer_timeline_fit (self->timeline);
  else if (g_str_equal (action, "page.search"))
    gtk_widget_grab_focus (GTK_WIDGET (self->search));
  else if (g_str_equal (action, "page.show"))
    gtk_stack_set_visible_child_name (self->views, g_variant_get_string (parameter, NULL));
  else if (g_str_equal (action, "page.dismiss"))
    gtk_widget_hide (self->banner);
  else
    viewer_timeline_select (self->timeline,
                            (ViewerSelection){ 0, G_MAXUINT64, NULL, selection.event });
}

static void
viewer_page_finalize (GObject *object)
{
  g_clear_object (&VIEWER_PAGE (object)->model);
  g_array_unref (VIEWER_PAGE (object)->event_ids);

  G_OBJECT_CLASS (viewer_page_parent_class)->finalize (object);
}

static void
viewer_page_dispose (GObject *object)
{
  g_array_set_size (VIEWER_PAGE (object)->event_ids, 0);
  gtk_widget_dispose_template (GTK_WIDGET (object), VIEWER_TYPE_PAGE);

  G_OBJECT_CLASS (viewer_page_parent_class)->dispose (object);
}

static void
viewer_page_class_init (ViewerPageClass *klass)
{
  static const char *const actions[][2] = { { "page.zoom", "i" }, { "page.fit" },
                                            { "page.search" },    { "page.show", "s" },
                                            { "page.dismiss" },   { "page.select-all" } };
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = viewer_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = viewer_page_finalize;
  g_type_ensure (VIEWER_TYPE_TIMELINE);
  g_type_ensure (VIEWER_TYPE_FLAME);
  g_type_ensure (VIEWER_TYPE_FUNCTIONS);
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (widget_class, actions[i][0], actions[i][1], activate);

  gtk_widget_class_set_template_from_resource (widget_class, "/org/weft/Viewer/viewer-page.ui");
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, banner);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, banner_icon);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, banner_label);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, banner_button);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, notices);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, paned);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, timeline);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, legend);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, details);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, views);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, emptiness);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, events);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, summary);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, clear_button);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, search);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, flame);
  gtk_widget_class_bind_template_child (widget_class, ViewerPage, functions);
  gtk_widget_class_bind_template_callback (widget_class, on_selection_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_event_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_search_stopped);
}

static void
viewer_page_init (ViewerPage *self)
{
  self->event_ids = g_array_new (FALSE, FALSE, sizeof (guint));
  gtk_widget_init_template (GTK_WIDGET (self));
}

ViewerModel *
viewer_page_get_model (ViewerPage *self)
{
  return self->model;
}
