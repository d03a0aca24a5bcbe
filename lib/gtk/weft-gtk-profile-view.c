/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-profile-view-private.h"
#include "weft-gtk-source-private.h"
#include "weft-gtk-timeline-private.h"

/**
 * WeftGtkProfileView:
 *
 * All of Weft's views in one widget: a timeline above a summary, a flame graph, a call tree, the
 * functions, their source and the heap.
 *
 * It shows the profile in [property@View:profile], or loads files itself, with their progress and
 * their errors:
 *
 * ```python
 * window.set_child(WeftGtk.ProfileView(file=Gio.File.new_for_path("perf.data")))
 * ```
 *
 * Source lines take time to find, and so do the times of a large eventlog's threads. Files are read
 * again for those, behind what is shown, when a page first needs them. A file that has changed
 * since it was opened is not read again; the view keeps what it shows, and says so.
 *
 * ## Actions
 *
 * `profile.search` moves the keyboard to the search, and `profile.cancel` stops the loading.
 *
 * ## CSS nodes
 *
 * Its node is `weft-profile-view`.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftGtkProfileView, weft_gtk_profile_view, WEFT_GTK_TYPE_VIEW)

#define MAX_TIMELINE_SHARE 0.45
#define N_PAGE_KEYS 8

enum
{
  PROP_FILE = 1,
  PROP_PAGE,
  PROP_LOADING,
  PROP_PROGRESS,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static WeftProfile *
get_profile (WeftGtkProfileView *self)
{
  return weft_gtk_view_get_profile (WEFT_GTK_VIEW (self));
}

static gboolean
fit_timeline (gpointer data)
{
  WeftGtkProfileView *self = data;
  int least;
  int most;

  self->fitter = 0;
  g_object_get (self->paned, "min-position", &least, "max-position", &most, NULL);
  if (self->fitted_position >= 0 && gtk_paned_get_position (self->paned) != self->fitted_position &&
      gtk_paned_get_position (self->paned) != CLAMP (self->fitted_position, least, most))
    return G_SOURCE_REMOVE;
  gtk_paned_set_position (
      self->paned, MIN (_weft_gtk_timeline_get_wanted_height (self->timeline),
                        (int) (gtk_widget_get_height (GTK_WIDGET (self)) * MAX_TIMELINE_SHARE)));
  self->fitted_position = gtk_paned_get_position (self->paned);
  return G_SOURCE_REMOVE;
}

/* The timeline has the height that its lanes need, until the user gives it another. */
static void
fit_timeline_soon (WeftGtkProfileView *self)
{
  if (self->fitter == 0 && self->timeline != NULL)
    self->fitter = g_idle_add_full (G_PRIORITY_HIGH_IDLE, fit_timeline, self, NULL);
}

static void
show_message (WeftGtkProfileView *self, const char *title, const char *message)
{
  g_autofree char *text = _weft_gtk_dup_sentence (message);

  _weft_gtk_empty_box (self->message_face);
  gtk_box_append (self->message_face, _weft_gtk_new_placeholder (title, text));
  gtk_stack_set_visible_child (self->faces, GTK_WIDGET (self->message_face));
}

static void
show_content (WeftGtkProfileView *self, WeftProfile *profile)
{
  g_autoptr (GPtrArray) notices = g_ptr_array_new ();

  g_ptr_array_extend (notices, self->notices, NULL, NULL);
  for (guint i = 0; i < weft_profile_get_notices (profile)->len; i++)
    {
      WeftNotice *notice = weft_profile_get_notices (profile)->pdata[i];

      if (!g_ptr_array_find_with_equal_func (self->notices, notice, _weft_gtk_notices_are_alike,
                                             NULL))
        g_ptr_array_add (notices, notice);
    }
  if (_weft_gtk_profile_is_empty (profile))
    {
      show_message (self, _ ("Nothing to Show"),
                    notices->len > 0 ? weft_notice_get_message (notices->pdata[0])
                                     : _ ("The recording has no samples, spans or counters."));
      return;
    }
  _weft_gtk_banner_set_notices (self->banner, notices);
  gtk_widget_set_visible (GTK_WIDGET (self->timeline),
                          _weft_gtk_has_timeline (profile) &&
                              weft_profile_get_end (profile) > weft_profile_get_begin (profile));
  gtk_widget_set_visible (GTK_WIDGET (self->green_threads),
                          self->files != NULL && _weft_gtk_has_green_threads (profile));
  gtk_toggle_button_set_active (self->green_threads,
                                weft_gtk_profile_view_get_option (self, "green-threads") != NULL);
  gtk_stack_set_visible_child (self->faces, GTK_WIDGET (self->content_face));
}

/* Shows the face that fits the loading and the profile. */
void
_weft_gtk_profile_view_refresh (WeftGtkProfileView *self)
{
  gboolean is_opening = _weft_gtk_profile_view_is_opening (self);
  gboolean had_focus = gtk_widget_get_focus_child (GTK_WIDGET (self)) != NULL;
  GtkWidget *old_face = gtk_stack_get_visible_child (self->faces);

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "profile.cancel", self->load != NULL);
  gtk_widget_set_visible (self->reloading_bar, self->load != NULL && !is_opening);
  if (is_opening)
    gtk_stack_set_visible_child (self->faces, self->loading_face);
  else if (get_profile (self) != NULL)
    show_content (self, get_profile (self));
  else if (self->failure != NULL)
    show_message (self, _ ("Cannot Open the Recording"), self->failure->message);
  else
    show_message (self, _ ("No Recording"), "");
  if (had_focus && gtk_stack_get_visible_child (self->faces) != old_face)
    gtk_widget_child_focus (gtk_stack_get_visible_child (self->faces), GTK_DIR_TAB_FORWARD);
}

static void
changed (gpointer view, WeftGtkChange changes)
{
  WeftGtkProfileView *self = view;

  if (changes & WEFT_GTK_CHANGE_RECORDING)
    {
      g_cancellable_cancel (self->activation);
      g_clear_object (&self->activation);
      self->fitted_position = -1;
    }
  if (changes & WEFT_GTK_CHANGE_BASELINE && !self->is_taking)
    g_clear_pointer (&self->baseline_files, _weft_gtk_files_unref);
  if (!(changes & WEFT_GTK_CHANGE_PROFILE) || self->is_taking)
    return;
  g_clear_pointer (&self->files, _weft_gtk_files_unref);
  g_ptr_array_set_size (self->notices, 0);
  g_clear_error (&self->failure);
  _weft_gtk_profile_view_abandon_load (self);
  _weft_gtk_profile_view_refresh (self);
  g_object_notify_by_pspec (view, properties[PROP_FILE]);
  g_object_notify_by_pspec (view, properties[PROP_LOADING]);
}

static void
on_annotated (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (WeftGtkProfileView) self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftAnnotation) annotation = weft_annotation_new_finish (result, &error);
  WeftFunction *function = weft_gtk_state_get_function (_weft_gtk_get_state (self));
  WeftCost *line = annotation != NULL && function != NULL
                       ? _weft_gtk_find_hottest_line (annotation, function)
                       : NULL;
  GFile *file =
      line != NULL ? weft_annotation_get_file (annotation, weft_cost_get_source_file (line)) : NULL;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_object (&self->activation);
  if (file == NULL || !_weft_gtk_view_activate_line (self, file, weft_cost_get_line (line)))
    weft_gtk_profile_view_set_page (self, "source");
}

/* Goes on with an activation, which may have waited for the lines. */
void
_weft_gtk_profile_view_loaded (WeftGtkProfileView *self)
{
  WeftGtkState *state = _weft_gtk_get_state (self);
  WeftJob *known = weft_gtk_state_get_job (state);
  g_autoptr (WeftJob) job = known != NULL ? g_object_ref (known) : weft_job_new ();

  if (self->activation != NULL && self->load == NULL && weft_gtk_state_get_function (state) != NULL)
    weft_annotation_new_async (weft_gtk_state_get_selection (state),
                               weft_gtk_state_get_function (state), job, G_PRIORITY_DEFAULT,
                               self->activation, on_annotated, g_object_ref (self));
}

static gboolean
activate_function (WeftGtkProfileView *self, WeftFunction *function)
{
  if (!g_signal_has_handler_pending (self, g_signal_lookup ("line-activated", WEFT_GTK_TYPE_VIEW),
                                     0, FALSE))
    {
      weft_gtk_profile_view_set_page (self, "source");
      return TRUE;
    }
  g_cancellable_cancel (self->activation);
  g_clear_object (&self->activation);
  self->activation = g_cancellable_new ();
  _weft_gtk_profile_view_need (self, WEFT_GTK_DETAIL_LINES);
  _weft_gtk_profile_view_loaded (self);
  return TRUE;
}

static void
on_page_changed (WeftGtkProfileView *self)
{
  if (!self->is_taking)
    _weft_gtk_profile_view_follow_page (self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PAGE]);
}

static void
on_green_threads_toggled (WeftGtkProfileView *self)
{
  const char *values[] = { gtk_toggle_button_get_active (self->green_threads) ? "true" : NULL,
                           NULL };

  weft_gtk_profile_view_set_option (self, "green-threads", values);
}

static void
activate (GtkWidget *widget, const char *action, GVariant *parameter)
{
  WeftGtkProfileView *self = WEFT_GTK_PROFILE_VIEW (widget);

  if (g_str_equal (action, "profile.search"))
    _weft_gtk_selection_bar_start_search (self->bar);
  else if (g_str_equal (action, "profile.show-page"))
    _weft_gtk_pages_show_nth (self->pages, g_variant_get_uint32 (parameter));
  else if (g_str_equal (action, "profile.zoom"))
    gtk_widget_activate_action (GTK_WIDGET (self->timeline), g_variant_get_string (parameter, NULL),
                                NULL);
  else if (self->load != NULL)
    {
      self->load->is_outdated = FALSE;
      g_cancellable_cancel (self->load->cancellable);
    }
}

static void
weft_gtk_profile_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftGtkProfileView *self = WEFT_GTK_PROFILE_VIEW (object);
  g_autoptr (GPtrArray) files = NULL;

  switch (id)
    {
    case PROP_FILE:
      files = weft_gtk_profile_view_dup_files (self);
      g_value_set_object (value, files->len > 0 ? files->pdata[0] : NULL);
      break;
    case PROP_PAGE:
      g_value_set_string (value, weft_gtk_profile_view_get_page (self));
      break;
    case PROP_LOADING:
      g_value_set_boolean (value, weft_gtk_profile_view_get_loading (self));
      break;
    case PROP_PROGRESS:
      g_value_set_double (value, self->progress);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_gtk_profile_view_set_property (GObject *object, guint id, const GValue *value,
                                    GParamSpec *pspec)
{
  WeftGtkProfileView *self = WEFT_GTK_PROFILE_VIEW (object);

  if (id == PROP_PAGE)
    weft_gtk_profile_view_set_page (self, g_value_get_string (value));
  else if (id == PROP_FILE && g_value_get_object (value) != NULL)
    weft_gtk_profile_view_load_async (self, &(GFile *){ g_value_get_object (value) }, 1, NULL, NULL,
                                      NULL);
  else if (id == PROP_FILE)
    weft_gtk_view_set_profile (WEFT_GTK_VIEW (self), NULL);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
weft_gtk_profile_view_dispose (GObject *object)
{
  WeftGtkProfileView *self = WEFT_GTK_PROFILE_VIEW (object);

  self->timeline = NULL;
  _weft_gtk_profile_view_abandon_load (self);
  g_cancellable_cancel (self->activation);
  g_clear_object (&self->activation);
  g_clear_handle_id (&self->fitter, g_source_remove);

  G_OBJECT_CLASS (weft_gtk_profile_view_parent_class)->dispose (object);
}

static void
weft_gtk_profile_view_finalize (GObject *object)
{
  WeftGtkProfileView *self = WEFT_GTK_PROFILE_VIEW (object);

  g_hash_table_unref (self->options);
  g_clear_pointer (&self->shown_options, g_hash_table_unref);
  g_clear_pointer (&self->files, _weft_gtk_files_unref);
  g_clear_pointer (&self->baseline_files, _weft_gtk_files_unref);
  g_ptr_array_unref (self->notices);
  g_clear_error (&self->failure);

  G_OBJECT_CLASS (weft_gtk_profile_view_parent_class)->finalize (object);
}

static void
install_actions (GtkWidgetClass *klass)
{
  static const struct
  {
    guint key;
    const char *action;
  } zooms[] = { { GDK_KEY_plus, "timeline.zoom-in" },
                { GDK_KEY_equal, "timeline.zoom-in" },
                { GDK_KEY_minus, "timeline.zoom-out" },
                { GDK_KEY_0, "timeline.zoom-to-fit" } };

  gtk_widget_class_install_action (klass, "profile.search", NULL, activate);
  gtk_widget_class_install_action (klass, "profile.cancel", NULL, activate);
  gtk_widget_class_install_action (klass, "profile.show-page", "u", activate);
  gtk_widget_class_install_action (klass, "profile.zoom", "s", activate);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_f, GDK_CONTROL_MASK, "profile.search", NULL);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_Escape, 0, "profile.cancel", NULL);
  for (guint i = 0; i < N_PAGE_KEYS; i++)
    gtk_widget_class_add_binding_action (klass, GDK_KEY_1 + i, GDK_ALT_MASK, "profile.show-page",
                                         "u", i);
  for (guint i = 0; i < G_N_ELEMENTS (zooms); i++)
    gtk_widget_class_add_binding_action (klass, zooms[i].key, GDK_CONTROL_MASK, "profile.zoom", "s",
                                         zooms[i].action);
}

static void
weft_gtk_profile_view_class_init (WeftGtkProfileViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GParamFlags readable = G_PARAM_READABLE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;

  object_class->get_property = weft_gtk_profile_view_get_property;
  object_class->set_property = weft_gtk_profile_view_set_property;
  object_class->dispose = weft_gtk_profile_view_dispose;
  object_class->finalize = weft_gtk_profile_view_finalize;
  g_signal_override_class_handler ("function-activated", WEFT_GTK_TYPE_PROFILE_VIEW,
                                   G_CALLBACK (activate_function));

  /**
   * WeftGtkProfileView:file:
   *
   * The first of the files that are shown or being loaded. Setting it loads that file.
   *
   * Since: 1.1
   */
  properties[PROP_FILE] =
      g_param_spec_object ("file", NULL, NULL, G_TYPE_FILE, readable | G_PARAM_WRITABLE);

  /**
   * WeftGtkProfileView:page:
   *
   * The view below the timeline: `summary`, `flame-graph`, `call-tree`, `functions`, `source`,
   * `heap`, `records` or `comparison`. One that the profile has nothing for cannot be chosen.
   *
   * Since: 1.1
   */
  properties[PROP_PAGE] =
      g_param_spec_string ("page", NULL, NULL, "summary", readable | G_PARAM_WRITABLE);

  /**
   * WeftGtkProfileView:loading:
   *
   * Whether files are being read.
   *
   * Since: 1.1
   */
  properties[PROP_LOADING] = g_param_spec_boolean ("loading", NULL, NULL, FALSE, readable);

  /**
   * WeftGtkProfileView:progress:
   *
   * How much of them has been read, from 0 to 1.
   *
   * Since: 1.1
   */
  properties[PROP_PROGRESS] = g_param_spec_double ("progress", NULL, NULL, 0, 1, 0, readable);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  install_actions (widget_class);
  gtk_widget_class_set_css_name (widget_class, "weft-profile-view");
  gtk_widget_class_set_template_from_resource (widget_class, "/org/weft/Gtk/profile-view.ui");
  gtk_widget_class_bind_template_child (widget_class, WeftGtkProfileView, faces);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkProfileView, message_face);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkProfileView, loading_face);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkProfileView, content_face);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkProfileView, reloading_bar);
  gtk_widget_class_bind_template_child (widget_class, WeftGtkProfileView, paned);
  gtk_widget_class_bind_template_callback (widget_class, fit_timeline_soon);
}

static void
add_parts (WeftGtkProfileView *self)
{
  self->banner = g_object_new (WEFT_GTK_TYPE_BANNER, NULL);
  self->timeline = _weft_gtk_view_new_inner (self, WEFT_GTK_TYPE_TIMELINE);
  self->pages = _weft_gtk_view_new_inner (self, WEFT_GTK_TYPE_PAGES);
  self->bar = _weft_gtk_view_new_inner (self, WEFT_GTK_TYPE_SELECTION_BAR);
  self->green_threads = GTK_TOGGLE_BUTTON (
      _weft_gtk_new_toggle (_ ("_Haskell Threads"), _ ("Give each Haskell thread a lane")));

  gtk_box_prepend (self->content_face, GTK_WIDGET (self->banner));
  gtk_paned_set_start_child (self->paned, GTK_WIDGET (self->timeline));
  gtk_paned_set_end_child (self->paned, GTK_WIDGET (self->pages));
  gtk_box_append (self->content_face, GTK_WIDGET (self->bar));
  _weft_gtk_timeline_add_control (self->timeline, GTK_WIDGET (self->green_threads));
  _weft_gtk_selection_bar_append (self->bar, _weft_gtk_banner_get_button (self->banner));

  g_signal_connect_object (self->timeline, "notify::busy", G_CALLBACK (fit_timeline_soon), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->pages, "page-changed", G_CALLBACK (on_page_changed), self);
  g_signal_connect_swapped (self->green_threads, "toggled", G_CALLBACK (on_green_threads_toggled),
                            self);
}

static void
weft_gtk_profile_view_init (WeftGtkProfileView *self)
{
  static const WeftGtkPart part = { .changed = changed };

  self->options =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_strfreev);
  self->notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
  gtk_widget_init_template (GTK_WIDGET (self));
  _weft_gtk_view_set_up (self, &part, _ ("Profile"), NULL);
  add_parts (self);
  _weft_gtk_profile_view_refresh (self);
}

/**
 * weft_gtk_profile_view_new:
 * @profile: (nullable): a loaded profile
 *
 * Makes a view of a profile.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_profile_view_new (WeftProfile *profile)
{
  return g_object_new (WEFT_GTK_TYPE_PROFILE_VIEW, "profile", profile, NULL);
}

/**
 * weft_gtk_profile_view_new_for_file:
 * @file: a recording
 *
 * Makes a view that loads a file.
 *
 * Returns: the widget
 *
 * Since: 1.1
 */
GtkWidget *
weft_gtk_profile_view_new_for_file (GFile *file)
{
  return g_object_new (WEFT_GTK_TYPE_PROFILE_VIEW, "file", file, NULL);
}

/**
 * weft_gtk_profile_view_get_page:
 * @self: the view
 *
 * Gets [property@ProfileView:page].
 *
 * Returns: the page's name
 *
 * Since: 1.1
 */
const char *
weft_gtk_profile_view_get_page (WeftGtkProfileView *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self), NULL);

  return _weft_gtk_pages_get_name (self->pages);
}

/**
 * weft_gtk_profile_view_set_page:
 * @self: the view
 * @page: a page's name
 *
 * Sets [property@ProfileView:page]. A name that no page has is a programmer's error.
 *
 * Since: 1.1
 */
void
weft_gtk_profile_view_set_page (WeftGtkProfileView *self, const char *page)
{
  g_return_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self));

  _weft_gtk_pages_show (self->pages, page);
}

/**
 * weft_gtk_profile_view_add_notice:
 * @self: the view
 * @notice: the notice
 *
 * Shows a notice with those of the recording that is shown or being loaded, such as one from its
 * recorder. It takes the place of the recording's own of that code.
 *
 * Since: 1.1
 */
void
weft_gtk_profile_view_add_notice (WeftGtkProfileView *self, WeftNotice *notice)
{
  gboolean is_opening;

  g_return_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self) && notice != NULL);

  is_opening = _weft_gtk_profile_view_is_opening (self);
  g_ptr_array_add (is_opening ? self->load->notices : self->notices, weft_notice_ref (notice));
  _weft_gtk_profile_view_refresh (self);
}
