/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-gtk-state-private.h"

/**
 * WeftGtkState:
 *
 * What some views show: a profile, the selected part of it, a function and a search.
 *
 * Views that have the same state follow each other. Each view begins with a state of its own, so
 * two views of one profile are independent.
 *
 * Since: 1.1
 */
struct _WeftGtkState
{
  GObject parent_instance;

  WeftSelection *selection; /* NULL without a profile */
  WeftFunction *function;
  char *search;
  GRegex *pattern;
  WeftProfile *baseline;
  WeftJob *job;
  guint serial;
};

enum
{
  PROP_PROFILE = 1,
  PROP_SELECTION,
  PROP_FUNCTION,
  PROP_SEARCH,
  PROP_BASELINE,
  PROP_JOB,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static guint revealed_signal;

G_DEFINE_FINAL_TYPE (WeftGtkState, weft_gtk_state, G_TYPE_OBJECT)

static void
weft_gtk_state_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftGtkState *self = WEFT_GTK_STATE (object);

  switch (id)
    {
    case PROP_PROFILE:
      g_value_set_object (value, weft_gtk_state_get_profile (self));
      break;
    case PROP_SELECTION:
      g_value_set_object (value, self->selection);
      break;
    case PROP_FUNCTION:
      g_value_set_object (value, self->function);
      break;
    case PROP_SEARCH:
      g_value_set_string (value, self->search);
      break;
    case PROP_BASELINE:
      g_value_set_object (value, self->baseline);
      break;
    case PROP_JOB:
      g_value_set_object (value, self->job);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_gtk_state_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WeftGtkState *self = WEFT_GTK_STATE (object);

  switch (id)
    {
    case PROP_PROFILE:
      weft_gtk_state_set_profile (self, g_value_get_object (value));
      break;
    case PROP_SELECTION:
      weft_gtk_state_set_selection (self, g_value_get_object (value));
      break;
    case PROP_FUNCTION:
      weft_gtk_state_set_function (self, g_value_get_object (value));
      break;
    case PROP_SEARCH:
      weft_gtk_state_set_search (self, g_value_get_string (value));
      break;
    case PROP_BASELINE:
      weft_gtk_state_set_baseline (self, g_value_get_object (value));
      break;
    case PROP_JOB:
      weft_gtk_state_set_job (self, g_value_get_object (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_gtk_state_finalize (GObject *object)
{
  WeftGtkState *self = WEFT_GTK_STATE (object);

  g_clear_object (&self->selection);
  g_clear_object (&self->function);
  g_clear_object (&self->baseline);
  g_clear_object (&self->job);
  g_clear_pointer (&self->pattern, g_regex_unref);
  g_free (self->search);

  G_OBJECT_CLASS (weft_gtk_state_parent_class)->finalize (object);
}

static void
weft_gtk_state_class_init (WeftGtkStateClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GParamFlags flags = G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS;

  object_class->get_property = weft_gtk_state_get_property;
  object_class->set_property = weft_gtk_state_set_property;
  object_class->finalize = weft_gtk_state_finalize;

  /**
   * WeftGtkState:profile:
   *
   * The profile, which must have been loaded. Setting it selects all of it.
   *
   * A timeline needs one with %WEFT_PROFILE_FLAGS_TIMELINE, and source code one that was loaded
   * with the job's option `lines`.
   *
   * Since: 1.1
   */
  properties[PROP_PROFILE] = g_param_spec_object ("profile", NULL, NULL, WEFT_TYPE_PROFILE, flags);

  /**
   * WeftGtkState:selection:
   *
   * The selected part of the profile. Setting one of another profile shows that profile.
   *
   * Since: 1.1
   */
  properties[PROP_SELECTION] =
      g_param_spec_object ("selection", NULL, NULL, WEFT_TYPE_SELECTION, flags);

  /**
   * WeftGtkState:function:
   *
   * The function whose callers, callees and source are shown. Without one, they are the hottest
   * function's.
   *
   * Since: 1.1
   */
  properties[PROP_FUNCTION] =
      g_param_spec_object ("function", NULL, NULL, WEFT_TYPE_FUNCTION, flags);

  /**
   * WeftGtkState:search:
   *
   * A regular expression that is looked for in names, whatever their case. Text that is no valid
   * expression is looked for as it stands.
   *
   * Since: 1.1
   */
  properties[PROP_SEARCH] = g_param_spec_string ("search", NULL, NULL, "", flags);

  /**
   * WeftGtkState:baseline:
   *
   * An earlier profile to compare with.
   *
   * Since: 1.1
   */
  properties[PROP_BASELINE] =
      g_param_spec_object ("baseline", NULL, NULL, WEFT_TYPE_PROFILE, flags);

  /**
   * WeftGtkState:job:
   *
   * The job that loaded the profile. Its options say where to look for source code and binaries.
   *
   * Since: 1.1
   */
  properties[PROP_JOB] = g_param_spec_object ("job", NULL, NULL, WEFT_TYPE_JOB, flags);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  /**
   * WeftGtkState::revealed:
   * @self: the state
   * @track: the track
   * @begin: the first time
   * @end: the time after the last
   *
   * Emitted by [method@State.reveal]. A timeline then brings the place into view.
   *
   * Since: 1.1
   */
  revealed_signal =
      g_signal_new ("revealed", WEFT_GTK_TYPE_STATE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                    G_TYPE_NONE, 3, WEFT_TYPE_TRACK, G_TYPE_UINT64, G_TYPE_UINT64);
}

static void
weft_gtk_state_init (WeftGtkState *self)
{
  self->search = g_strdup ("");
}

/**
 * weft_gtk_state_new:
 * @profile: (nullable): a loaded profile
 *
 * Makes a state.
 *
 * Returns: (transfer full): the state
 *
 * Since: 1.1
 */
WeftGtkState *
weft_gtk_state_new (WeftProfile *profile)
{
  return g_object_new (WEFT_GTK_TYPE_STATE, "profile", profile, NULL);
}

/**
 * weft_gtk_state_get_profile:
 * @self: the state
 *
 * Gets [property@State:profile].
 *
 * Returns: (transfer none) (nullable): the profile
 *
 * Since: 1.1
 */
WeftProfile *
weft_gtk_state_get_profile (WeftGtkState *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_STATE (self), NULL);

  return self->selection != NULL ? weft_selection_get_profile (self->selection) : NULL;
}

/**
 * weft_gtk_state_set_profile:
 * @self: the state
 * @profile: (nullable): a loaded profile
 *
 * Sets [property@State:profile].
 *
 * Since: 1.1
 */
void
weft_gtk_state_set_profile (WeftGtkState *self, WeftProfile *profile)
{
  g_return_if_fail (WEFT_GTK_IS_STATE (self) && (profile == NULL || WEFT_IS_PROFILE (profile)));

  if (profile != weft_gtk_state_get_profile (self))
    _weft_gtk_state_take_selection (self, profile != NULL ? weft_profile_select (profile) : NULL);
}

/**
 * weft_gtk_state_get_selection:
 * @self: the state
 *
 * Gets [property@State:selection].
 *
 * Returns: (transfer none) (nullable): the selection, or %NULL without a profile
 *
 * Since: 1.1
 */
WeftSelection *
weft_gtk_state_get_selection (WeftGtkState *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_STATE (self), NULL);

  return self->selection;
}

static void
change_profile (WeftGtkState *self, WeftSelection *selection, WeftFunction *function)
{
  g_object_freeze_notify (G_OBJECT (self));
  g_set_object (&self->selection, selection);
  weft_gtk_state_set_function (self, function);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SELECTION]);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PROFILE]);
  g_object_thaw_notify (G_OBJECT (self));
}

/**
 * weft_gtk_state_set_selection:
 * @self: the state
 * @selection: (nullable): the selection
 *
 * Sets [property@State:selection].
 *
 * Since: 1.1
 */
void
weft_gtk_state_set_selection (WeftGtkState *self, WeftSelection *selection)
{
  g_return_if_fail (WEFT_GTK_IS_STATE (self));
  g_return_if_fail (selection == NULL || WEFT_IS_SELECTION (selection));

  if (weft_gtk_state_get_profile (self) !=
      (selection != NULL ? weft_selection_get_profile (selection) : NULL))
    {
      static guint last_serial;

      self->serial = ++last_serial;
      change_profile (self, selection, NULL);
    }
  else if (g_set_object (&self->selection, selection))
    {
      g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SELECTION]);
    }
}

void
_weft_gtk_state_take_selection (WeftGtkState *self, WeftSelection *selection)
{
  g_autoptr (WeftSelection) taken = selection;

  weft_gtk_state_set_selection (self, taken);
}

/* It differs for each recording, and stays when one is only loaded again. */
guint
_weft_gtk_state_get_serial (WeftGtkState *self)
{
  return self->serial;
}

/* For the same recording, loaded with other options. What is selected stays so. */
void
_weft_gtk_state_replace_profile (WeftGtkState *self, WeftProfile *profile)
{
  g_autoptr (WeftSelection) selection = _weft_gtk_carry_selection (self->selection, profile);

  change_profile (self, selection,
                  self->function != NULL ? weft_selection_find_function (
                                               selection, _weft_gtk_get_name (self->function))
                                         : NULL);
}

/**
 * weft_gtk_state_get_function:
 * @self: the state
 *
 * Gets [property@State:function].
 *
 * Returns: (transfer none) (nullable): the function
 *
 * Since: 1.1
 */
WeftFunction *
weft_gtk_state_get_function (WeftGtkState *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_STATE (self), NULL);

  return self->function;
}

static gboolean
shows_item (WeftGtkState *self, gpointer item)
{
  return self->selection != NULL &&
         weft_profile_has_item (weft_selection_get_profile (self->selection), item);
}

/**
 * weft_gtk_state_set_function:
 * @self: the state
 * @function: (nullable): one of the profile's functions
 *
 * Sets [property@State:function].
 *
 * Since: 1.1
 */
void
weft_gtk_state_set_function (WeftGtkState *self, WeftFunction *function)
{
  g_return_if_fail (WEFT_GTK_IS_STATE (self) && (function == NULL || WEFT_IS_FUNCTION (function)));
  g_return_if_fail (function == NULL || shows_item (self, function));

  if (g_set_object (&self->function, function))
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_FUNCTION]);
}

/**
 * weft_gtk_state_get_search:
 * @self: the state
 *
 * Gets [property@State:search].
 *
 * Returns: the expression, which may be empty
 *
 * Since: 1.1
 */
const char *
weft_gtk_state_get_search (WeftGtkState *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_STATE (self), NULL);

  return self->search;
}

/**
 * weft_gtk_state_set_search:
 * @self: the state
 * @search: (nullable): a regular expression
 *
 * Sets [property@State:search].
 *
 * Since: 1.1
 */
void
weft_gtk_state_set_search (WeftGtkState *self, const char *search)
{
  g_autofree char *text = g_strdup (search != NULL ? search : "");
  g_autofree char *literal = g_regex_escape_string (text, -1);
  g_autofree char *either = g_strdup_printf ("%s|%s", literal, text);

  g_return_if_fail (WEFT_GTK_IS_STATE (self));

  if (g_str_equal (self->search, text))
    return;
  g_free (self->search);
  self->search = g_steal_pointer (&text);
  g_clear_pointer (&self->pattern, g_regex_unref);
  /* A name such as Main.$wgo or f(int) is a valid expression that does not match itself. */
  if (self->search[0] != '\0')
    self->pattern = g_regex_new (either, G_REGEX_CASELESS, 0, NULL);
  if (self->search[0] != '\0' && self->pattern == NULL)
    self->pattern = g_regex_new (literal, G_REGEX_CASELESS, 0, NULL);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_SEARCH]);
}

/* NULL if nothing is looked for. */
GRegex *
_weft_gtk_state_get_pattern (WeftGtkState *self)
{
  return self->pattern;
}

/**
 * weft_gtk_state_get_baseline:
 * @self: the state
 *
 * Gets [property@State:baseline].
 *
 * Returns: (transfer none) (nullable): the earlier profile
 *
 * Since: 1.1
 */
WeftProfile *
weft_gtk_state_get_baseline (WeftGtkState *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_STATE (self), NULL);

  return self->baseline;
}

/**
 * weft_gtk_state_set_baseline:
 * @self: the state
 * @baseline: (nullable): a loaded profile
 *
 * Sets [property@State:baseline].
 *
 * Since: 1.1
 */
void
weft_gtk_state_set_baseline (WeftGtkState *self, WeftProfile *baseline)
{
  g_return_if_fail (WEFT_GTK_IS_STATE (self) && (baseline == NULL || WEFT_IS_PROFILE (baseline)));

  if (g_set_object (&self->baseline, baseline))
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_BASELINE]);
}

/**
 * weft_gtk_state_get_job:
 * @self: the state
 *
 * Gets [property@State:job].
 *
 * Returns: (transfer none) (nullable): the job
 *
 * Since: 1.1
 */
WeftJob *
weft_gtk_state_get_job (WeftGtkState *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_STATE (self), NULL);

  return self->job;
}

/**
 * weft_gtk_state_set_job:
 * @self: the state
 * @job: (nullable): a job that has ended
 *
 * Sets [property@State:job].
 *
 * Since: 1.1
 */
void
weft_gtk_state_set_job (WeftGtkState *self, WeftJob *job)
{
  g_return_if_fail (WEFT_GTK_IS_STATE (self) && (job == NULL || WEFT_IS_JOB (job)));

  if (g_set_object (&self->job, job))
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_JOB]);
}

/**
 * weft_gtk_state_reveal:
 * @self: the state
 * @track: one of the profile's tracks
 * @begin: the first time, on the recording's clock
 * @end: the time after the last
 *
 * Has timelines scroll and zoom to a place, and mark it. The selection stays as it is.
 *
 * Since: 1.1
 */
void
weft_gtk_state_reveal (WeftGtkState *self, WeftTrack *track, guint64 begin, guint64 end)
{
  g_return_if_fail (WEFT_GTK_IS_STATE (self) && self->selection != NULL);
  g_return_if_fail (WEFT_IS_TRACK (track) && shows_item (self, track) && begin <= end);

  g_signal_emit (self, revealed_signal, 0, track, begin, end);
}
