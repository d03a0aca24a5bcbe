/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-enum-types.h"
#include "weft-list-private.h"
#include "weft-selection-private.h"
#include "weft-tally-private.h"

/**
 * WeftProfile:
 *
 * A recording, loaded and ready for questions. It is the sink behind Weft's report, its flame
 * graphs and its widgets.
 *
 * Load a [class@Weft.Job] into it, then ask a [class@Weft.Selection]. These are the ten hottest
 * callers of `malloc` in the thread `worker`:
 *
 * ```python
 * job, profile = Weft.Job.new(), Weft.Profile.new()
 * job.add_file(Gio.File.new_for_path("perf.data"))
 * job.load(profile, None)
 * worker = profile.select().with_track(profile.find_track("worker"))
 * for caller in worker.list_callers(worker.find_function("malloc"))[:10]:
 *     print(caller.get_total(), caller.get_name())
 * ```
 *
 * Ask nothing while [method@Weft.Job.load_async] runs. After the load, even one that failed, the
 * profile does not change, and any thread may use it. If you call the sink's methods yourself, the
 * first question ends the loading.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE_WITH_CODE (WeftProfile, weft_profile, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, _weft_profile_sink_init))

enum
{
  PROP_FLAGS = 1
};

static void
weft_profile_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  if (id == PROP_FLAGS)
    g_value_set_flags (value, WEFT_PROFILE (object)->flags);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
weft_profile_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  if (id == PROP_FLAGS)
    WEFT_PROFILE (object)->flags = g_value_get_flags (value);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
}

static void
weft_profile_finalize (GObject *object)
{
  WeftProfile *self = WEFT_PROFILE (object);

  g_ptr_array_unref (self->tallies);
  g_ptr_array_unref (self->events);
  g_ptr_array_unref (self->processes);
  g_ptr_array_unref (self->tracks);
  g_ptr_array_unref (self->counters);
  g_ptr_array_unref (self->frames);
  g_ptr_array_unref (self->notices);
  g_hash_table_unref (self->metadata);
  _weft_stack_table_clear (&self->stacks);
  g_array_unref (self->series);
  _weft_sums_clear (&self->sums);
  g_ptr_array_unref (self->functions);
  g_free (self->frame_functions);
  g_string_free (self->texts, TRUE);
  g_free (self->recent_texts);
  g_array_unref (self->links);

  G_OBJECT_CLASS (weft_profile_parent_class)->finalize (object);
}

static void
weft_profile_class_init (WeftProfileClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_profile_get_property;
  object_class->set_property = weft_profile_set_property;
  object_class->finalize = weft_profile_finalize;

  /**
   * WeftProfile:flags:
   *
   * What the profile keeps.
   *
   * Since: 1.1
   */
  g_object_class_install_property (
      object_class, PROP_FLAGS,
      g_param_spec_flags ("flags", NULL, NULL, WEFT_TYPE_PROFILE_FLAGS, WEFT_PROFILE_FLAGS_NONE,
                          G_PARAM_READWRITE | G_PARAM_CONSTRUCT_ONLY | G_PARAM_STATIC_STRINGS));
}

static void
series_clear (gpointer data)
{
  g_clear_pointer (&((WeftSeries *) data)->samples, g_array_unref);
}

static void
link_clear (gpointer data)
{
  WeftKeptLink *link = data;

  g_clear_pointer (&link->pause, weft_pause_free);
  g_clear_pointer (&link->parts, weft_lifetime_unref);
}

static void
weft_profile_init (WeftProfile *self)
{
  self->origin = self->begin = G_MAXUINT64;
  self->events = g_ptr_array_new_with_free_func (g_object_unref);
  self->processes = g_ptr_array_new_with_free_func (g_object_unref);
  self->tracks = g_ptr_array_new_with_free_func (g_object_unref);
  self->counters = g_ptr_array_new_with_free_func (g_object_unref);
  self->frames = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_frame_unref);
  self->notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
  self->metadata = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  _weft_stack_table_init (&self->stacks);
  self->series = _weft_array_new (sizeof (WeftSeries), series_clear);
  _weft_sums_init (&self->sums);
  self->functions = g_ptr_array_new_with_free_func (g_object_unref);
  self->texts = g_string_new_len ("", 1);
  self->links = _weft_array_new (sizeof (WeftKeptLink), link_clear);
  self->tallies = _weft_tallies_new (self);
}

/**
 * weft_profile_new:
 *
 * Creates a profile that keeps sums, so that its memory follows the number of distinct stacks.
 *
 * Returns: (transfer full): a profile that one job can be loaded into
 *
 * Since: 1.1
 */
WeftProfile *
weft_profile_new (void)
{
  return weft_profile_new_with_flags (WEFT_PROFILE_FLAGS_NONE);
}

/**
 * weft_profile_new_with_flags:
 * @flags: what to keep
 *
 * Creates a profile that keeps more than sums, or less.
 *
 * Returns: (transfer full): a profile that one job can be loaded into
 *
 * Since: 1.1
 */
WeftProfile *
weft_profile_new_with_flags (WeftProfileFlags flags)
{
  return g_object_new (WEFT_TYPE_PROFILE, "flags", flags, NULL);
}

/**
 * weft_profile_get_profile_flags: (get-property flags)
 * @self: the profile
 *
 * Gets [property@Weft.Profile:flags].
 *
 * Returns: what the profile keeps
 *
 * Since: 1.1
 */
WeftProfileFlags
weft_profile_get_profile_flags (WeftProfile *self)
{
  g_return_val_if_fail (WEFT_IS_PROFILE (self), WEFT_PROFILE_FLAGS_NONE);

  return self->flags;
}

/**
 * weft_profile_get_origin:
 * @self: the profile
 *
 * Gets the recording's start. Show times as counted from it, so that users can give them back to a
 * filter.
 *
 * Returns: the time, in nanoseconds on the recording's clock
 *
 * Since: 1.1
 */
guint64
weft_profile_get_origin (WeftProfile *self)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), 0);

  _weft_profile_seal (self);
  return self->origin;
}

/**
 * weft_profile_get_begin:
 * @self: the profile
 *
 * Gets the first time that the profile covers.
 *
 * Returns: the time, in nanoseconds on the recording's clock
 *
 * Since: 1.1
 */
guint64
weft_profile_get_begin (WeftProfile *self)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), 0);

  _weft_profile_seal (self);
  return self->begin;
}

/**
 * weft_profile_get_end:
 * @self: the profile
 *
 * Gets the last time that the profile covers.
 *
 * Returns: the time, in nanoseconds on the recording's clock
 *
 * Since: 1.1
 */
guint64
weft_profile_get_end (WeftProfile *self)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), 0);

  _weft_profile_seal (self);
  return self->end;
}

/**
 * weft_profile_get_metadata:
 * @self: the profile
 * @key: what is asked for
 *
 * Looks up what the recording says about itself.
 *
 * Returns: (nullable): the value
 *
 * Since: 1.1
 */
const char *
weft_profile_get_metadata (WeftProfile *self, WeftMetadata key)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), NULL);

  _weft_profile_seal (self);
  return g_hash_table_lookup (self->metadata, GUINT_TO_POINTER (key));
}

/**
 * weft_profile_get_notices:
 * @self: the profile
 *
 * Lists what is worth knowing about the recording's health.
 *
 * Returns: (transfer none) (element-type WeftNotice): the notices
 *
 * Since: 1.1
 */
GPtrArray *
weft_profile_get_notices (WeftProfile *self)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), NULL);

  _weft_profile_seal (self);
  return self->notices;
}

/**
 * weft_profile_list_events:
 * @self: the profile
 *
 * Lists the events. Each is at the position of its id.
 *
 * Returns: (transfer full): a list of [class@Weft.Event]
 *
 * Since: 1.1
 */
GListModel *
weft_profile_list_events (WeftProfile *self)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), NULL);

  _weft_profile_seal (self);
  return _weft_list_new_take (WEFT_TYPE_EVENT, g_ptr_array_ref (self->events));
}

/**
 * weft_profile_list_processes:
 * @self: the profile
 *
 * Lists the processes. Each is at the position of its id.
 *
 * Returns: (transfer full): a list of [class@Weft.Process]
 *
 * Since: 1.1
 */
GListModel *
weft_profile_list_processes (WeftProfile *self)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), NULL);

  _weft_profile_seal (self);
  return _weft_list_new_take (WEFT_TYPE_PROCESS, g_ptr_array_ref (self->processes));
}

/**
 * weft_profile_list_tracks:
 * @self: the profile
 *
 * Lists the tracks. Each is at the position of its id.
 *
 * Returns: (transfer full): a list of [class@Weft.Track]
 *
 * Since: 1.1
 */
GListModel *
weft_profile_list_tracks (WeftProfile *self)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), NULL);

  _weft_profile_seal (self);
  return _weft_list_new_take (WEFT_TYPE_TRACK, g_ptr_array_ref (self->tracks));
}

/**
 * weft_profile_list_counters:
 * @self: the profile
 *
 * Lists the counters. Each is at the position of its id.
 *
 * Returns: (transfer full): a list of [class@Weft.Counter]
 *
 * Since: 1.1
 */
GListModel *
weft_profile_list_counters (WeftProfile *self)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), NULL);

  _weft_profile_seal (self);
  return _weft_list_new_take (WEFT_TYPE_COUNTER, g_ptr_array_ref (self->counters));
}

/**
 * weft_profile_has_item:
 * @self: the profile
 * @item: (nullable): an event, a process, a track, a counter or a function
 *
 * Says whether an item is this profile's. A selection takes only the items of its own profile, so
 * look a function up by name in each profile that you compare.
 *
 * Returns: whether it is
 *
 * Since: 1.1
 */
gboolean
weft_profile_has_item (WeftProfile *self, WeftItem *item)
{
  const GPtrArray *items;

  g_return_val_if_fail (WEFT_IS_PROFILE (self), FALSE);

  items = WEFT_IS_TRACK (item)      ? self->tracks
          : WEFT_IS_FUNCTION (item) ? self->functions
          : WEFT_IS_EVENT (item)    ? self->events
          : WEFT_IS_PROCESS (item)  ? self->processes
          : WEFT_IS_COUNTER (item)  ? self->counters
                                    : NULL;
  return items != NULL && item->id < items->len && items->pdata[item->id] == item;
}

static gpointer
find (const GPtrArray *items, const char *name)
{
  for (guint id = 0; id < items->len; id++)
    if (g_strcmp0 (WEFT_ITEM (items->pdata[id])->name, name) == 0)
      return items->pdata[id];
  return NULL;
}

/**
 * weft_profile_find_event:
 * @self: the profile
 * @name: its whole name
 *
 * Looks up an event.
 *
 * Returns: (transfer none) (nullable): the event
 *
 * Since: 1.1
 */
WeftEvent *
weft_profile_find_event (WeftProfile *self, const char *name)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), NULL);

  _weft_profile_seal (self);
  return find (self->events, name);
}

/**
 * weft_profile_find_track:
 * @self: the profile
 * @name: its name
 *
 * Looks up a track, such as a thread. Of several with that name, it takes the one that costs most
 * in [method@Weft.Profile.select].
 *
 * Returns: (transfer none) (nullable): the track
 *
 * Since: 1.1
 */
WeftTrack *
weft_profile_find_track (WeftProfile *self, const char *name)
{
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (GListModel) costs = NULL;

  g_return_val_if_fail (_weft_profile_is_at_rest (self), NULL);

  all = weft_profile_select (self);
  costs = weft_selection_list_track_costs (all);
  for (guint i = 0; i < g_list_model_get_n_items (costs); i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (costs, i);

      if (g_strcmp0 (weft_cost_get_item (cost)->name, name) == 0)
        return WEFT_TRACK (weft_cost_get_item (cost));
    }
  return find (self->tracks, name);
}

/**
 * weft_profile_select:
 * @self: the profile
 *
 * Selects all samples of the first event that has some. An event of waiting time is taken only if
 * there is no other.
 *
 * Returns: (transfer full): a selection, to query or to narrow down
 *
 * Since: 1.1
 */
WeftSelection *
weft_profile_select (WeftProfile *self)
{
  g_return_val_if_fail (_weft_profile_is_at_rest (self), NULL);

  _weft_profile_seal (self);
  return _weft_selection_new (self);
}
