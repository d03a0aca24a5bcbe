/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* The viewer, with a remote control: it answers each line of standard input with one line. */

#include <stdio.h>
#include <time.h>

#include "viewer-application.h"
#include "viewer-window.h"

static GtkWidget *window;

static const char *
get_text (GtkWidget *widget)
{
  return GTK_IS_LABEL (widget)         ? gtk_label_get_text (GTK_LABEL (widget))
         : GTK_IS_INSCRIPTION (widget) ? gtk_inscription_get_text (GTK_INSCRIPTION (widget))
                                       : NULL;
}

/* The first widget on the screen that has @name as its text, its tooltip or its CSS name. */
static GtkWidget *
find (GtkWidget *widget, const char *name)
{
  GtkWidget *found = NULL;

  if (!gtk_widget_get_mapped (widget))
    return NULL;
  if (g_strcmp0 (get_text (widget), name) == 0 ||
      g_strcmp0 (gtk_widget_get_tooltip_text (widget), name) == 0 ||
      g_strcmp0 (gtk_widget_get_css_name (widget), name) == 0)
    return widget;
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find (child, name);
  return found;
}

/* Without a window manager, every window is in the corner of the screen. */
static void
print_place (GtkWidget *widget)
{
  GtkNative *native = gtk_widget_get_native (widget);
  GdkSurface *surface = gtk_native_get_surface (native);
  graphene_rect_t bounds;
  double x;
  double y;

  g_assert_true (gtk_widget_compute_bounds (widget, GTK_WIDGET (native), &bounds));
  gtk_native_get_surface_transform (native, &x, &y);
  if (GDK_IS_POPUP (surface))
    {
      x += gdk_popup_get_position_x (GDK_POPUP (surface));
      y += gdk_popup_get_position_y (GDK_POPUP (surface));
    }
  printf ("%d %d %d %d", (int) (x + bounds.origin.x), (int) (y + bounds.origin.y),
          (int) bounds.size.width, (int) bounds.size.height);
}

/* NULL if it cannot be seen. */
static char *
dup_cursor_line (GtkTextView *view)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  GtkTextIter start;
  GtkTextIter end;
  GdkRectangle visible;
  GdkRectangle cursor;

  gtk_text_buffer_get_iter_at_mark (buffer, &start, gtk_text_buffer_get_insert (buffer));
  gtk_text_iter_set_line_offset (&start, 0);
  gtk_text_view_get_visible_rect (view, &visible);
  gtk_text_view_get_iter_location (view, &start, &cursor);
  if (cursor.y < visible.y || cursor.y >= visible.y + visible.height)
    return NULL;
  end = start;
  gtk_text_iter_forward_to_line_end (&end);
  return gtk_text_iter_get_text (&start, &end);
}

/* Cells end with a tab, and other texts and a table's rows with a bar. Of a listing, only the line
 * of the cursor is printed. */
static void
print_texts (GtkWidget *widget)
{
  g_autofree char *text = GTK_IS_TEXT_VIEW (widget) ? dup_cursor_line (GTK_TEXT_VIEW (widget))
                                                    : g_strdup (get_text (widget));

  if (!gtk_widget_get_mapped (widget))
    return;
  if (text != NULL)
    printf ("%s%c", g_strdelimit (text, "\n\t", ' '), GTK_IS_INSCRIPTION (widget) ? '\t' : '|');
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
choose_file (gpointer toplevel, gpointer path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  if (GTK_IS_FILE_CHOOSER_DIALOG (toplevel))
    gtk_file_chooser_set_file (toplevel, file, NULL);
}

static WeftGtkView *
get_view (void)
{
  return WEFT_GTK_VIEW (viewer_window_get_view (VIEWER_WINDOW (window)));
}

/* The times, and the numbers of the tracks. */
static void
print_selection (WeftSelection *selection)
{
  g_autoptr (GListModel) tracks = weft_profile_list_tracks (weft_selection_get_profile (selection));
  guint64 origin = weft_profile_get_origin (weft_selection_get_profile (selection));
  guint64 begin;
  guint64 end;

  weft_selection_get_time_range (selection, &begin, &end);
  printf ("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, begin - origin, end - origin);
  for (guint i = 0; i < g_list_model_get_n_items (tracks); i++)
    {
      g_autoptr (WeftTrack) track = g_list_model_get_item (tracks, i);

      if (!weft_selection_has_all_tracks (selection) && weft_selection_has_track (selection, track))
        printf (" %d", weft_track_get_number (track));
    }
}

static double
get_thread_milliseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static void
select_time (const char *text)
{
  WeftSelection *old = weft_gtk_view_get_selection (get_view ());
  guint64 origin = weft_profile_get_origin (weft_selection_get_profile (old));
  char *rest;
  guint64 begin = g_ascii_strtoull (text, &rest, 10);
  g_autoptr (WeftSelection) selection = weft_selection_with_time_range (
      old, origin + begin, origin + g_ascii_strtoull (rest, NULL, 10));

  weft_gtk_view_set_selection (get_view (), selection);
}

static void
redraw (GtkWidget *widget)
{
  if (GTK_IS_DRAWING_AREA (widget))
    gtk_widget_queue_draw (widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    redraw (child);
}

/* Prints the milliseconds until the result is on the screen, and the main thread's share of them.
 */
static void
act (const char *verb, const char *argument)
{
  g_autoptr (GVariant) parameter =
      argument != NULL ? g_variant_parse (NULL, argument, NULL, NULL, NULL) : NULL;
  gint64 start = g_get_monotonic_time ();
  double used = get_thread_milliseconds ();

  if (g_str_equal (verb, "select"))
    select_time (argument);
  else if (g_str_equal (verb, "redraw"))
    redraw (find (window, argument));
  else if (g_str_equal (verb, "page"))
    g_object_set (get_view (), "page", argument, NULL);
  else
    g_assert_true (gtk_widget_activate_action_variant (GTK_WIDGET (get_view ()), verb, parameter));
  while (weft_gtk_view_get_busy (get_view ()))
    g_main_context_iteration (NULL, TRUE);
  wait_for_frame ();
  printf ("%.1f %.1f", (double) (g_get_monotonic_time () - start) / 1e3,
          get_thread_milliseconds () - used);
}

static void
obey (const char *verb, const char *argument)
{
  g_autoptr (GList) toplevels = gtk_window_list_toplevels ();
  GtkWidget *found = NULL;

  if (g_str_equal (verb, "texts") || g_str_equal (verb, "accept"))
    g_list_foreach (toplevels, visit_window, (gpointer) verb);
  else if (g_str_equal (verb, "choose"))
    g_list_foreach (toplevels, choose_file, (gpointer) argument);
  else if (g_str_equal (verb, "where"))
    for (GList *link = toplevels; link != NULL && found == NULL; link = link->next)
      found = find (link->data, argument);
  else if (g_str_equal (verb, "selection"))
    print_selection (weft_gtk_view_get_selection (get_view ()));
  else if (g_str_equal (verb, "state"))
    printf (weft_gtk_profile_view_get_loading (WEFT_GTK_PROFILE_VIEW (get_view ())) ? "loading"
            : weft_gtk_view_get_busy (get_view ())                                  ? "busy"
                                                                                    : "idle");
  else if (g_str_equal (verb, "drop"))
    drop (argument);
  else
    act (verb, argument);
  if (found != NULL)
    print_place (found);
}

static gboolean
on_line (GIOChannel *input, GIOCondition condition, gpointer application)
{
  g_autofree char *line = NULL;
  g_auto (GStrv) words = NULL;

  window = g_list_last (gtk_application_get_windows (application))->data;
  if (g_io_channel_read_line (input, &line, NULL, NULL, NULL) != G_IO_STATUS_NORMAL)
    {
      gtk_window_destroy (GTK_WINDOW (window));
      return G_SOURCE_REMOVE;
    }
  words = g_strsplit (g_strchomp (line), " ", 2);
  wait_for_frame ();
  obey (words[0], words[1]);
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
