/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-view-private.h"

/**
 * WeftGtkView:
 *
 * What all of Weft's widgets have in common: a [class@State] to show.
 *
 * A view asks the profile in another thread, and only while it is mapped.
 *
 * The signals of activation go on to each view that holds this one, until a handler returns %TRUE.
 * So one handler on a [class@ProfileView] hears all its parts.
 *
 * Since: 1.1
 */
typedef struct
{
  WeftGtkState *state;
  const WeftGtkPart *part;
  WeftGtkQuestion known; /* the state as the view last saw it */
  WeftGtkQuestion *answer;
  WeftGtkQuestion *pending; /* a worker has it */
  GPtrArray *inner_views;
  gboolean is_stale;
  gboolean is_busy;
  gboolean is_disposed;
} WeftGtkViewPrivate;

enum
{
  PROP_STATE = 1,
  PROP_PROFILE,
  PROP_SELECTION,
  PROP_BUSY,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static guint selection_changed_signal;
static guint function_activated_signal;
static guint line_activated_signal;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (WeftGtkView, weft_gtk_view, GTK_TYPE_WIDGET)

static WeftGtkViewPrivate *
get_private (gpointer self)
{
  return weft_gtk_view_get_instance_private (self);
}

static WeftProfile *
get_profile (const WeftGtkQuestion *question)
{
  return question->selection != NULL ? weft_selection_get_profile (question->selection) : NULL;
}

static void
question_init (WeftGtkQuestion *question, WeftGtkState *state)
{
  GRegex *pattern = _weft_gtk_state_get_pattern (state);

  *question = (WeftGtkQuestion){ .pattern = pattern != NULL ? g_regex_ref (pattern) : NULL,
                                 .serial = _weft_gtk_state_get_serial (state) };
  g_object_get (state, "selection", &question->selection, "function", &question->function,
                "baseline", &question->baseline, "job", &question->job, NULL);
}

static void
question_clear (WeftGtkQuestion *question)
{
  g_clear_object (&question->selection);
  g_clear_object (&question->function);
  g_clear_object (&question->baseline);
  g_clear_object (&question->job);
  g_clear_pointer (&question->pattern, g_regex_unref);
}

static void
free_answer (const WeftGtkPart *part, WeftGtkQuestion *answer)
{
  if (answer == NULL)
    return;
  if (part->clear != NULL)
    part->clear (answer);
  question_clear (answer);
  g_free (answer);
}

static void
show_answer (WeftGtkView *self, WeftGtkQuestion *answer)
{
  WeftGtkViewPrivate *priv = get_private (self);
  WeftGtkQuestion *old = g_steal_pointer (&priv->answer);

  priv->answer = answer;
  if (priv->part->show != NULL)
    priv->part->show (self, answer);
  free_answer (priv->part, old);
}

static void
compute (GTask *task, gpointer unused, gpointer data, GCancellable *cancellable)
{
  const WeftGtkViewPrivate *priv = data;

  priv->part->compute (priv->pending);
  g_task_return_boolean (task, TRUE);
}

static void
update_busy (WeftGtkView *self)
{
  WeftGtkViewPrivate *priv = get_private (self);
  gboolean is_busy = priv->pending != NULL;

  for (guint i = 0; i < priv->inner_views->len; i++)
    is_busy |= weft_gtk_view_get_busy (priv->inner_views->pdata[i]);
  if (priv->is_busy == is_busy)
    return;
  priv->is_busy = is_busy;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BUSY]);
}

static void ask_if_stale (WeftGtkView *self);

/* An answer to an older selection is still shown, so that a view keeps up during a drag. */
static void
on_answered (GObject *unused, GAsyncResult *result, gpointer data)
{
  g_autoptr (WeftGtkView) self = data;
  WeftGtkViewPrivate *priv = get_private (self);

  if (priv->is_disposed || get_profile (priv->pending) != get_profile (&priv->known))
    free_answer (priv->part, priv->pending);
  else
    show_answer (self, priv->pending);
  priv->pending = NULL;
  if (!priv->is_disposed)
    ask_if_stale (self);
}

/* The task does not hold the view, since a worker may be the last to let go of a task. */
static void
ask_if_stale (WeftGtkView *self)
{
  WeftGtkViewPrivate *priv = get_private (self);

  if (priv->is_stale && priv->pending == NULL && priv->known.selection != NULL &&
      gtk_widget_get_mapped (GTK_WIDGET (self)))
    {
      g_autoptr (GTask) task = g_task_new (NULL, NULL, on_answered, g_object_ref (self));

      priv->is_stale = FALSE;
      priv->pending = g_malloc0 (priv->part->answer_size);
      question_init (priv->pending, priv->state);
      if (priv->part->prepare != NULL)
        priv->part->prepare (self, priv->pending);
      g_task_set_source_tag (task, ask_if_stale);
      g_task_set_task_data (task, priv, NULL);
      g_task_run_in_thread (task, compute);
    }
  update_busy (self);
}

/* For a change that the state does not know of. */
void
_weft_gtk_view_ask (gpointer self)
{
  get_private (self)->is_stale = TRUE;
  ask_if_stale (self);
}

static WeftGtkChange
compare_questions (const WeftGtkQuestion *a, const WeftGtkQuestion *b)
{
  return (a->serial != b->serial ? WEFT_GTK_CHANGE_RECORDING : 0) |
         (get_profile (a) != get_profile (b) ? WEFT_GTK_CHANGE_PROFILE : 0) |
         (a->selection != b->selection ? WEFT_GTK_CHANGE_SELECTION : 0) |
         (a->function != b->function ? WEFT_GTK_CHANGE_FUNCTION : 0) |
         (a->pattern != b->pattern ? WEFT_GTK_CHANGE_SEARCH : 0) |
         (a->baseline != b->baseline ? WEFT_GTK_CHANGE_BASELINE : 0) |
         (a->job != b->job ? WEFT_GTK_CHANGE_JOB : 0);
}

static void
follow_state (WeftGtkView *self)
{
  WeftGtkViewPrivate *priv = get_private (self);
  WeftGtkQuestion old = priv->known;
  WeftGtkChange changes;

  question_init (&priv->known, priv->state);
  changes = compare_questions (&old, &priv->known);
  question_clear (&old);
  /* The items of an old answer must not find their way into a selection of the new profile. */
  if (changes & (WEFT_GTK_CHANGE_PROFILE | WEFT_GTK_CHANGE_RECORDING))
    show_answer (self, NULL);
  if (changes != 0 && priv->part->changed != NULL)
    priv->part->changed (self, changes);
  if (priv->part->compute != NULL &&
      changes & (priv->part->triggers | WEFT_GTK_CHANGE_PROFILE | WEFT_GTK_CHANGE_RECORDING))
    _weft_gtk_view_ask (self);
  if (changes & WEFT_GTK_CHANGE_PROFILE)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PROFILE]);
  if (changes & WEFT_GTK_CHANGE_SELECTION)
    {
      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SELECTION]);
      g_signal_emit (self, selection_changed_signal, 0);
    }
}

/* @part is static, and @name is for screen readers. @child may be NULL. */
void
_weft_gtk_view_set_up (gpointer self, const WeftGtkPart *part, const char *name, gpointer child)
{
  get_private (self)->part = part;
  _weft_gtk_set_accessible_name (self, name);
  if (child != NULL)
    gtk_widget_set_parent (child, self);
}

/* Makes a view that shares this one's state. The caller puts it somewhere inside this one. */
gpointer
_weft_gtk_view_new_inner (gpointer self, GType type)
{
  GtkWidget *inner = g_object_new (type, NULL);

  g_object_bind_property (self, "state", inner, "state", G_BINDING_SYNC_CREATE);
  g_ptr_array_add (get_private (self)->inner_views, inner);
  g_signal_connect_object (inner, "notify::busy", G_CALLBACK (update_busy), self,
                           G_CONNECT_SWAPPED);
  return inner;
}

void
_weft_gtk_view_take_selection (gpointer self, WeftSelection *selection)
{
  _weft_gtk_state_take_selection (get_private (self)->state, selection);
}

void
_weft_gtk_view_activate_function (gpointer self, WeftFunction *function)
{
  g_autoptr (WeftFunction) kept = g_object_ref (function);
  gboolean is_handled = FALSE;

  weft_gtk_state_set_function (get_private (self)->state, kept);
  for (GtkWidget *view = self; view != NULL && !is_handled; view = gtk_widget_get_parent (view))
    if (WEFT_GTK_IS_VIEW (view))
      g_signal_emit (view, function_activated_signal, 0, kept, &is_handled);
}

/* Returns whether a handler took it. */
gboolean
_weft_gtk_view_activate_line (gpointer self, GFile *file, guint line)
{
  gboolean is_handled = FALSE;

  for (GtkWidget *view = self; view != NULL && !is_handled; view = gtk_widget_get_parent (view))
    if (WEFT_GTK_IS_VIEW (view))
      g_signal_emit (view, line_activated_signal, 0, file, line, &is_handled);
  return is_handled;
}

/* A theme's rules are weaker than these, and a program's are stronger. */
static void
add_style (GdkDisplay *display)
{
  GtkCssProvider *provider;

  if (g_object_get_data (G_OBJECT (display), "weft-gtk-style") != NULL)
    return;
  provider = gtk_css_provider_new ();
  gtk_css_provider_load_from_resource (provider, "/org/weft/Gtk/style.css");
  gtk_style_context_add_provider_for_display (display, GTK_STYLE_PROVIDER (provider),
                                              GTK_STYLE_PROVIDER_PRIORITY_SETTINGS);
  g_object_set_data_full (G_OBJECT (display), "weft-gtk-style", provider, g_object_unref);
}

static void
weft_gtk_view_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (weft_gtk_view_parent_class)->root (widget);
  add_style (gtk_widget_get_display (widget));
}

static void
weft_gtk_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (weft_gtk_view_parent_class)->map (widget);
  ask_if_stale (WEFT_GTK_VIEW (widget));
}

static void
weft_gtk_view_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftGtkViewPrivate *priv = get_private (object);

  if (id == PROP_STATE)
    g_value_set_object (value, priv->state);
  else if (id == PROP_BUSY)
    g_value_set_boolean (value, priv->is_busy);
  else
    g_object_get_property (G_OBJECT (priv->state), pspec->name, value);
}

static void
weft_gtk_view_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_STATE)
    weft_gtk_view_set_state (WEFT_GTK_VIEW (object), g_value_get_object (value));
  else
    g_object_set_property (G_OBJECT (get_private (object)->state), pspec->name, value);
}

static void
weft_gtk_view_dispose (GObject *object)
{
  WeftGtkViewPrivate *priv = get_private (object);
  GtkWidget *child;

  priv->is_disposed = TRUE;
  g_ptr_array_set_size (priv->inner_views, 0);
  g_signal_handlers_disconnect_by_data (priv->state, object);
  while ((child = gtk_widget_get_last_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);

  G_OBJECT_CLASS (weft_gtk_view_parent_class)->dispose (object);
}

static void
weft_gtk_view_finalize (GObject *object)
{
  WeftGtkViewPrivate *priv = get_private (object);

  free_answer (priv->part, priv->answer);
  question_clear (&priv->known);
  g_object_unref (priv->state);
  g_ptr_array_unref (priv->inner_views);

  G_OBJECT_CLASS (weft_gtk_view_parent_class)->finalize (object);
}

static void
weft_gtk_view_class_init (WeftGtkViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;

  bindtextdomain (GETTEXT_PACKAGE, WEFT_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");

  object_class->get_property = weft_gtk_view_get_property;
  object_class->set_property = weft_gtk_view_set_property;
  object_class->dispose = weft_gtk_view_dispose;
  object_class->finalize = weft_gtk_view_finalize;
  widget_class->root = weft_gtk_view_root;
  widget_class->map = weft_gtk_view_map;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);

  /**
   * WeftGtkView:state:
   *
   * What the view shows. Give several views the same state, and they follow each other.
   *
   * Since: 1.1
   */
  properties[PROP_STATE] = g_param_spec_object ("state", NULL, NULL, WEFT_GTK_TYPE_STATE, flags);

  /**
   * WeftGtkView:profile:
   *
   * The same as [property@State:profile] of the view's state.
   *
   * Since: 1.1
   */
  properties[PROP_PROFILE] = g_param_spec_object ("profile", NULL, NULL, WEFT_TYPE_PROFILE, flags);

  /**
   * WeftGtkView:selection:
   *
   * The same as [property@State:selection] of the view's state.
   *
   * Since: 1.1
   */
  properties[PROP_SELECTION] =
      g_param_spec_object ("selection", NULL, NULL, WEFT_TYPE_SELECTION, flags);

  /**
   * WeftGtkView:busy:
   *
   * Whether the view is still working out what to show for its state.
   *
   * Since: 1.1
   */
  properties[PROP_BUSY] =
      g_param_spec_boolean ("busy", NULL, NULL, FALSE, flags & ~G_PARAM_WRITABLE);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  /**
   * WeftGtkView::selection-changed:
   * @self: the view
   *
   * Emitted when the selection has changed, through this view or another.
   *
   * Since: 1.1
   */
  selection_changed_signal = g_signal_new ("selection-changed", WEFT_GTK_TYPE_VIEW,
                                           G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  /**
   * WeftGtkView::function-activated:
   * @self: the view
   * @function: the function
   *
   * Emitted for a double click or Enter on a function.
   *
   * Unless a handler takes it, a [class@ProfileView] emits [signal@View::line-activated] for the
   * function's hottest line. If none takes that either, it shows the source itself.
   *
   * Returns: whether it was handled
   *
   * Since: 1.1
   */
  function_activated_signal = g_signal_new ("function-activated", WEFT_GTK_TYPE_VIEW,
                                            G_SIGNAL_RUN_LAST, 0, g_signal_accumulator_true_handled,
                                            NULL, NULL, G_TYPE_BOOLEAN, 1, WEFT_TYPE_FUNCTION);

  /**
   * WeftGtkView::line-activated:
   * @self: the view
   * @file: the source file, as it was found on this machine
   * @line: the line, from 1
   *
   * Emitted when the user wants to go to a line of source code. An editor opens it.
   *
   * Returns: whether it was handled
   *
   * Since: 1.1
   */
  line_activated_signal = g_signal_new ("line-activated", WEFT_GTK_TYPE_VIEW, G_SIGNAL_RUN_LAST, 0,
                                        g_signal_accumulator_true_handled, NULL, NULL,
                                        G_TYPE_BOOLEAN, 2, G_TYPE_FILE, G_TYPE_UINT);
}

static void
weft_gtk_view_init (WeftGtkView *self)
{
  static const WeftGtkPart no_part;

  get_private (self)->part = &no_part;
  get_private (self)->inner_views = g_ptr_array_new ();
  weft_gtk_view_set_state (self, NULL);
}

/**
 * weft_gtk_view_get_state:
 * @self: the view
 *
 * Gets [property@View:state].
 *
 * Returns: (transfer none): the state
 *
 * Since: 1.1
 */
WeftGtkState *
weft_gtk_view_get_state (WeftGtkView *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_VIEW (self), NULL);

  return get_private (self)->state;
}

/**
 * weft_gtk_view_set_state:
 * @self: the view
 * @state: (nullable): the state, or %NULL for a new one
 *
 * Sets [property@View:state].
 *
 * Since: 1.1
 */
void
weft_gtk_view_set_state (WeftGtkView *self, WeftGtkState *state)
{
  WeftGtkViewPrivate *priv;
  g_autoptr (WeftGtkState) old = NULL;

  g_return_if_fail (WEFT_GTK_IS_VIEW (self) && (state == NULL || WEFT_GTK_IS_STATE (state)));

  priv = get_private (self);
  if (state != NULL && state == priv->state)
    return;
  old = g_steal_pointer (&priv->state);
  priv->state = state != NULL ? g_object_ref (state) : weft_gtk_state_new (NULL);
  g_signal_connect_swapped (priv->state, "notify", G_CALLBACK (follow_state), self);
  if (old == NULL)
    return;
  g_signal_handlers_disconnect_by_data (old, self);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_STATE]);
  follow_state (self);
}

/**
 * weft_gtk_view_get_profile:
 * @self: the view
 *
 * Gets [property@View:profile].
 *
 * Returns: (transfer none) (nullable): the profile
 *
 * Since: 1.1
 */
WeftProfile *
weft_gtk_view_get_profile (WeftGtkView *self)
{
  return weft_gtk_state_get_profile (weft_gtk_view_get_state (self));
}

/**
 * weft_gtk_view_set_profile:
 * @self: the view
 * @profile: (nullable): a loaded profile
 *
 * Sets [property@View:profile].
 *
 * Since: 1.1
 */
void
weft_gtk_view_set_profile (WeftGtkView *self, WeftProfile *profile)
{
  weft_gtk_state_set_profile (weft_gtk_view_get_state (self), profile);
}

/**
 * weft_gtk_view_get_selection:
 * @self: the view
 *
 * Gets [property@View:selection].
 *
 * Returns: (transfer none) (nullable): the selection
 *
 * Since: 1.1
 */
WeftSelection *
weft_gtk_view_get_selection (WeftGtkView *self)
{
  return weft_gtk_state_get_selection (weft_gtk_view_get_state (self));
}

/**
 * weft_gtk_view_set_selection:
 * @self: the view
 * @selection: (nullable): the selection
 *
 * Sets [property@View:selection].
 *
 * Since: 1.1
 */
void
weft_gtk_view_set_selection (WeftGtkView *self, WeftSelection *selection)
{
  weft_gtk_state_set_selection (weft_gtk_view_get_state (self), selection);
}

/**
 * weft_gtk_view_get_busy:
 * @self: the view
 *
 * Gets [property@View:busy].
 *
 * Returns: whether it is at work
 *
 * Since: 1.1
 */
gboolean
weft_gtk_view_get_busy (WeftGtkView *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_VIEW (self), FALSE);

  return get_private (self)->is_busy;
}
