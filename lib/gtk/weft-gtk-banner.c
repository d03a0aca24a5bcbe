/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-banner-private.h"
#include "weft-gtk-text-private.h"
#include "weft-gtk-widgets-private.h"

struct _WeftGtkBanner
{
  GtkBox parent_instance;

  GtkLabel *headline;
  GtkMenuButton *button;
  GtkBox *list;
};

G_DEFINE_FINAL_TYPE (WeftGtkBanner, _weft_gtk_banner, GTK_TYPE_BOX)

#define MAX_LIST_HEIGHT 300

/* Its message, above its advice. */
GtkWidget *
_weft_gtk_new_notice (WeftNotice *notice)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 2);
  g_autofree char *message = _weft_gtk_dup_sentence (weft_notice_get_message (notice));
  g_autofree char *advice = _weft_gtk_dup_sentence (weft_notice_get_advice (notice));

  gtk_box_append (GTK_BOX (box), _weft_gtk_new_label (message, NULL));
  if (advice[0] != '\0')
    gtk_box_append (GTK_BOX (box), _weft_gtk_new_label (advice, "dim-label"));
  return box;
}

GtkWidget *
_weft_gtk_banner_get_button (WeftGtkBanner *self)
{
  return GTK_WIDGET (self->button);
}

static int
compare_severities (gconstpointer a, gconstpointer b)
{
  return (int) weft_notice_get_severity (*(WeftNotice *const *) b) -
         (int) weft_notice_get_severity (*(WeftNotice *const *) a);
}

void
_weft_gtk_banner_set_notices (WeftGtkBanner *self, const GPtrArray *notices)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();
  g_autofree char *headline = NULL;

  g_ptr_array_extend (sorted, (GPtrArray *) notices, NULL, NULL);
  g_ptr_array_sort (sorted, compare_severities);
  if (sorted->len > 0 && weft_notice_get_severity (sorted->pdata[0]) >= WEFT_SEVERITY_WARNING)
    headline = _weft_gtk_dup_sentence (weft_notice_get_message (sorted->pdata[0]));
  /* One that was closed stays so when the recording is only loaded again. */
  if (headline == NULL || !g_str_equal (headline, gtk_label_get_text (self->headline)))
    gtk_widget_set_visible (GTK_WIDGET (self), headline != NULL);
  g_object_set (self->headline, "label", headline, "tooltip-text", headline, NULL);
  g_object_set (self->button, "visible", sorted->len > 0, "icon-name",
                headline != NULL ? "dialog-warning-symbolic" : "dialog-information-symbolic", NULL);
  _weft_gtk_empty_box (self->list);
  for (guint i = 0; i < sorted->len; i++)
    gtk_box_append (self->list, _weft_gtk_new_notice (sorted->pdata[i]));
}

static void
activate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (g_str_equal (action, "banner.close"))
    gtk_widget_set_visible (widget, FALSE);
  else
    gtk_menu_button_popup (WEFT_GTK_BANNER (widget)->button);
}

static void
_weft_gtk_banner_dispose (GObject *object)
{
  g_clear_object (&WEFT_GTK_BANNER (object)->button);

  G_OBJECT_CLASS (_weft_gtk_banner_parent_class)->dispose (object);
}

static void
_weft_gtk_banner_class_init (WeftGtkBannerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = _weft_gtk_banner_dispose;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-banner");
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "banner.close", NULL, activate);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "banner.details", NULL, activate);
}

static void
make_button (WeftGtkBanner *self)
{
  GtkWidget *scroller;

  self->list =
      g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 12, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self->list), "weft-notices");
  scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->list, "hscrollbar-policy",
                           GTK_POLICY_NEVER, "propagate-natural-width", TRUE, "max-content-height",
                           MAX_LIST_HEIGHT, "propagate-natural-height", TRUE, NULL);
  self->button = g_object_ref_sink (g_object_new (
      GTK_TYPE_MENU_BUTTON, "popover", g_object_new (GTK_TYPE_POPOVER, "child", scroller, NULL),
      "direction", GTK_ARROW_UP, "has-frame", FALSE, "tooltip-text", _ ("Notices"), NULL));
  _weft_gtk_set_accessible_name (self->button, _ ("Notices"));
}

static void
_weft_gtk_banner_init (WeftGtkBanner *self)
{
  GtkBox *box = GTK_BOX (self);

  make_button (self);
  self->headline = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                 PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL);
  g_object_set (self, "spacing", 6, "visible", FALSE, NULL);
  gtk_widget_add_css_class (GTK_WIDGET (self), "weft-bar");
  gtk_box_append (box, gtk_image_new_from_icon_name ("dialog-warning-symbolic"));
  gtk_box_append (box, GTK_WIDGET (self->headline));
  gtk_box_append (box, g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Details"), "use-underline",
                                     TRUE, "action-name", "banner.details", NULL));
  gtk_box_append (box,
                  _weft_gtk_new_icon_button ("window-close-symbolic", _ ("Close"), "banner.close"));
}
