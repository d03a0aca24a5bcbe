/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* The viewer, with a remote control: it answers each line of standard input with one line. */

#include <stdio.h>
#include <time.h>

#include "viewer-application.h"
#include "viewer-timeline.h"

static GtkWidget *window;

static GtkWidget *
find (GtkWidget *widget, GType type)
{
  GtkWidget *found = G_TYPE_CHECK_INSTANCE_TYPE (widget, type) ? widget : NULL;

  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find (child, type);
  return found;
}

/* Cells end with a tab, and labels and a table's rows with a bar. */
static void
print_texts (GtkWidget *widget)
{
  const char *text = GTK_IS_LABEL (widget) ? gtk_label_get_text (GTK_LABEL (widget))
                     : GTK_IS_INSCRIPTION (widget)
                         ? gtk_inscription_get_text (GTK_INSCRIPTION (widget))
                         : NULL;

  if (!gtk_widget_get_mapped (widget))
    return;
  if (text != NULL)
    {
      g_autofree char *line = g_strdelimit (g_strdup (text), "\n", ' ');

      printf ("%s%c", line, GTK_IS_LABEL (widget) ? '|' : '\t');
    }
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    print_texts (child);
  if (GTK_IS_LIST_VIEW (gtk_widget_get_parent (widget)))
    putchar ('|');
}

static void
set_flag (gboolean *flag)
{
  *flag = TRUE;
}

static void
wait_for_frame (void)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (window);
  gboolean is_painted = FALSE;
  gulong handler =
      g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (set_flag), &is_painted);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!is_painted)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handler_disconnect (clock, handler);
}

static void
drop (const char *path)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (window);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_auto (GValue) value = G_VALUE_INIT;
  gboolean is_taken;

  g_value_take_boxed (g_value_init (&value, GDK_TYPE_FILE_LIST),
                      gdk_file_list_new_from_array (&file, 1));
  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_DROP_TARGET (controller))
        g_signal_emit_by_name (controller, "drop", &value, 0.0, 0.0, &is_taken);
    }
}

static void
visit_window (gpointer toplevel, gpointer command)
{
  if (g_str_equal (command, "texts"))
    print_texts (toplevel);
  else if (GTK_IS_FILE_CHOOSER_DIALOG (toplevel))
    gtk_widget_activate_default (toplevel);
}

static void
obey (char **words)
{
  ViewerTimeline *timeline = VIEWER_TIMELINE (find (window, VIEWER_TYPE_TIMELINE));
  ViewerSelection selection = *viewer_timeline_get_selection (timeline);
  g_autoptr (GList) toplevels = gtk_window_list_toplevels ();
  clock_t start = clock ();

  if (g_str_equal (words[0], "texts") || g_str_equal (words[0], "accept"))
    g_list_foreach (toplevels, visit_window, words[0]);
  else if (g_str_equal (words[0], "selection"))
    printf ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %d", selection.begin, selection.end,
            selection.lane != NULL ? selection.lane->number : -1);
  else if (g_str_equal (words[0], "state"))
    printf ("%s", gtk_stack_get_visible_child_name (
                      GTK_STACK (find (find (window, ADW_TYPE_TOAST_OVERLAY), GTK_TYPE_STACK))));
  else if (g_str_equal (words[0], "drop"))
    drop (words[1]);
  else
    {
      g_autoptr (GVariant) parameter =
          words[1] != NULL ? g_variant_parse (NULL, words[1], NULL, NULL, NULL) : NULL;

      if (g_str_equal (words[0], "select"))
        {
          g_variant_get (parameter, "(tt)", &selection.begin, &selection.end);
          viewer_timeline_select (timeline, selection);
        }
      else
        g_assert_true (
            gtk_widget_activate_action_variant (GTK_WIDGET (timeline), words[0], parameter));
      wait_for_frame ();
      printf ("%.1f", 1e3 * (double) (clock () - start) / CLOCKS_PER_SEC);
    }
}

static gboolean
on_line (GIOChannel *input, GIOCondition condition, gpointer application)
{
  g_autofree char *line = NULL;
  g_auto (GStrv) words = NULL;

  window = GTK_WIDGET (gtk_application_get_active_window (application));
  if (g_io_channel_read_line (input, &line, NULL, NULL, NULL) != G_IO_STATUS_NORMAL)
    {
      gtk_window_destroy (GTK_WINDOW (window));
      return G_SOURCE_REMOVE;
    }
  words = g_strsplit (g_strchomp (line), " ", 2);
  wait_for_frame ();
  obey (words);
  putchar ('\n');
  fflush (stdout);
  return G_SOURCE_CONTINUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GApplication) application = viewer_application_new ();
  g_autoptr (GIOChannel) input = g_io_channel_unix_new (0);

  g_io_add_watch_full (input, G_PRIORITY_LOW, G_IO_IN | G_IO_HUP, on_line, application, NULL);
  return g_application_run (application, argc, argv);
}
