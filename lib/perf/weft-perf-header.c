/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-filtering-private.h"
#include "weft-perf-header-private.h"

/* What an empty header and an event count as, where an id is one entry. */
#define HEADER_ENTRIES 64
#define EVENT_ENTRIES 4
/* One name can be given to every event. */
#define MAX_NAME_LENGTH 1024

/**
 * WeftPerfHeader:
 *
 * What a recording says about itself: its events and its feature sections. A header never
 * changes; when a pipe declares more, the reader gets a new one.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (WeftPerfHeader, weft_perf_header, G_TYPE_OBJECT)

static void
weft_perf_header_finalize (GObject *object)
{
  WeftPerfHeader *self = WEFT_PERF_HEADER (object);

  g_ptr_array_unref (self->events);
  g_hash_table_unref (self->ids);
  g_hash_table_unref (self->type_names);
  g_clear_pointer (&self->tracepoints, g_hash_table_unref);
  for (guint i = 0; i < WEFT_PERF_N_FEATURES; i++)
    g_clear_pointer (&self->features[i], g_bytes_unref);

  G_OBJECT_CLASS (weft_perf_header_parent_class)->finalize (object);
}

static void
weft_perf_header_class_init (WeftPerfHeaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_perf_header_finalize;
}

static void
weft_perf_header_init (WeftPerfHeader *self)
{
  self->events = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_perf_event_unref);
  self->ids = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->type_names = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, g_free);
}

WeftPerfHeader *
_weft_perf_header_new (gboolean swap, gboolean is_pipe)
{
  WeftPerfHeader *self = g_object_new (WEFT_TYPE_PERF_HEADER, NULL);

  self->swap = swap;
  self->is_pipe = is_pipe;
  return self;
}

/* The work of copying a header and of sealing the copy. */
static guint64
count_entries (const WeftPerfHeader *self)
{
  WeftCursor descriptions = _weft_perf_header_read_feature (self, WEFT_PERF_FEATURE_EVENT_DESC);
  WeftCursor info = _weft_perf_header_read_feature (self, WEFT_PERF_FEATURE_SIMPLEPERF_META_INFO);

  return HEADER_ENTRIES + EVENT_ENTRIES * self->events->len + g_hash_table_size (self->ids) +
         g_hash_table_size (self->type_names) +
         (_weft_cursor_left (&descriptions) + _weft_cursor_left (&info)) / 64;
}

/* An unsealed copy. */
WeftPerfHeader *
_weft_perf_header_copy (WeftPerfHeader *self)
{
  WeftPerfHeader *copy = _weft_perf_header_new (self->swap, self->is_pipe);
  GHashTableIter iter;
  gpointer key;
  gpointer value;

  copy->n_bytes = self->n_bytes;
  copy->n_copied = self->n_copied + count_entries (self);
  for (guint i = 0; i < self->events->len; i++)
    g_ptr_array_add (copy->events, weft_perf_event_ref (self->events->pdata[i]));
  for (g_hash_table_iter_init (&iter, self->ids); g_hash_table_iter_next (&iter, &key, &value);)
    g_hash_table_insert (copy->ids, g_memdup2 (key, sizeof (guint64)), value);
  for (g_hash_table_iter_init (&iter, self->type_names);
       g_hash_table_iter_next (&iter, &key, &value);)
    g_hash_table_insert (copy->type_names, g_memdup2 (key, sizeof (guint64)), g_strdup (value));
  if (self->tracepoints != NULL)
    copy->tracepoints = g_hash_table_ref (self->tracepoints);
  for (guint i = 0; i < WEFT_PERF_N_FEATURES; i++)
    copy->features[i] = self->features[i] != NULL ? g_bytes_ref (self->features[i]) : NULL;
  return copy;
}

/* Returns FALSE past the limit. */
gboolean
_weft_perf_header_add_id (WeftPerfHeader *self, guint64 id, guint index)
{
  if (g_hash_table_size (self->ids) >= WEFT_PERF_MAX_IDS)
    return FALSE;
  g_hash_table_insert (self->ids, g_memdup2 (&id, sizeof id), GUINT_TO_POINTER (index));
  return TRUE;
}

/* Returns FALSE past the limits. */
gboolean
_weft_perf_header_add_event (WeftPerfHeader *self, const WeftSlice *attr, const WeftSlice *ids)
{
  if (self->events->len >= WEFT_PERF_MAX_EVENTS)
    return FALSE;
  g_ptr_array_add (self->events, _weft_perf_event_new (attr, ids, self->swap));
  for (guint i = 0; i < ids->length; i++)
    if (!_weft_perf_header_add_id (self, _weft_slice_number (ids, i), self->events->len - 1))
      return FALSE;
  return TRUE;
}

/* The index of the event with this id, or WEFT_PERF_NO_EVENT. */
guint
_weft_perf_header_find_event (const WeftPerfHeader *self, guint64 id)
{
  gpointer index;

  return g_hash_table_lookup_extended (self->ids, &id, NULL, &index) ? GPOINTER_TO_UINT (index)
                                                                     : WEFT_PERF_NO_EVENT;
}

void
_weft_perf_header_name_event (WeftPerfHeader *self, guint index, const WeftSlice *name,
                              WeftNaming naming)
{
  WeftPerfEvent *old = index < self->events->len ? self->events->pdata[index] : NULL;
  WeftSlice kept = *name;

  if (old == NULL || name->length == 0 || naming < old->naming)
    return;
  kept.length = MIN (kept.length, MAX_NAME_LENGTH);
  self->events->pdata[index] = _weft_perf_event_copy_renamed (old, &kept, naming);
  weft_perf_event_unref (old);
}

void
_weft_perf_header_add_type_name (WeftPerfHeader *self, guint64 config, const WeftSlice *name)
{
  if (g_hash_table_size (self->type_names) < WEFT_PERF_MAX_EVENTS &&
      !g_hash_table_contains (self->type_names, &config))
    g_hash_table_insert (self->type_names, g_memdup2 (&config, sizeof config),
                         _weft_slice_dup_string (name));
}

/* Takes @data. */
void
_weft_perf_header_take_feature (WeftPerfHeader *self, guint feature, GBytes *data)
{
  g_clear_pointer (&self->features[feature], g_bytes_unref);
  self->features[feature] = data;
  self->n_bytes += g_bytes_get_size (data);
  if (feature != WEFT_PERF_FEATURE_TRACING_DATA)
    return;
  g_clear_pointer (&self->tracepoints, g_hash_table_unref);
  self->tracepoints = _weft_tracepoints_parse (data);
}

/* A cursor over a feature section, which is empty if the section is absent. */
WeftCursor
_weft_perf_header_read_feature (const WeftPerfHeader *self, guint feature)
{
  return self->features[feature] != NULL
             ? _weft_cursor_for_bytes (self->features[feature], self->swap)
             : _weft_cursor (NULL, 0, self->swap);
}

const WeftTracepoint *
_weft_perf_header_find_tracepoint (const WeftPerfHeader *self, const WeftPerfEvent *event)
{
  if (self->tracepoints == NULL || event->type != WEFT_PERF_PMU_TRACEPOINT ||
      event->config > G_MAXINT)
    return NULL;
  return g_hash_table_lookup (self->tracepoints, GINT_TO_POINTER (event->config));
}

static void
name_from_text (WeftPerfHeader *self, guint index, const char *text, WeftNaming naming)
{
  WeftSlice name = { (const guint8 *) text, .length = strnlen (text, MAX_NAME_LENGTH), .width = 1 };

  _weft_perf_header_name_event (self, index, &name, naming);
}

static void
name_from_descriptions (WeftPerfHeader *self)
{
  WeftCursor cursor = _weft_perf_header_read_feature (self, WEFT_PERF_FEATURE_EVENT_DESC);
  WeftSlice name;
  WeftSlice ids;
  guint32 count = _weft_cursor_u32 (&cursor);
  guint32 attr_size = _weft_cursor_u32 (&cursor);

  for (guint i = 0; i < count && _weft_perf_read_description (&cursor, attr_size, &name, &ids); i++)
    {
      guint index = ids.length > 0
                        ? _weft_perf_header_find_event (self, _weft_slice_number (&ids, 0))
                        : WEFT_PERF_NO_EVENT;

      _weft_perf_header_name_event (self, index != WEFT_PERF_NO_EVENT ? index : i, &name,
                                    WEFT_NAMED_BY_DESCRIPTION);
    }
}

/* simpleperf has one line "name,type,config" for each event. */
static void
name_from_simpleperf (WeftPerfHeader *self)
{
  g_autoptr (GVariant) info = weft_perf_header_dup_feature (self, "simpleperf-meta-info");
  g_auto (GStrv) lines = NULL;
  g_autoptr (GHashTable) names = NULL;
  const char *table;

  if (info == NULL || !g_variant_lookup (info, "event_type_info", "&s", &table))
    return;
  lines = g_strsplit (table, "\n", WEFT_PERF_MAX_EVENTS);
  names = g_hash_table_new (g_str_hash, g_str_equal);
  for (char **line = lines; *line != NULL; line++)
    {
      char *last = strrchr (*line, ',');
      char *comma = last != NULL ? memrchr (*line, ',', last - *line) : NULL;

      if (comma == NULL || g_hash_table_contains (names, comma + 1))
        continue;
      *comma = '\0';
      g_hash_table_insert (names, comma + 1, *line);
    }
  for (guint i = 0; i < self->events->len; i++)
    {
      const WeftPerfEvent *event = self->events->pdata[i];
      g_autofree char *key = g_strdup_printf ("%u,%" G_GUINT64_FORMAT, event->type, event->config);
      const char *name = g_hash_table_lookup (names, key);

      if (name != NULL)
        name_from_text (self, i, name, WEFT_NAMED_BY_DESCRIPTION);
    }
}

/* The old table is keyed by config alone, which events of different types can share. It is taken
 * to mean the first of them, whose type @owners holds for each config. */
static gboolean
claim_config (GHashTable *owners, const WeftPerfEvent *event)
{
  gpointer type;

  if (g_hash_table_lookup_extended (owners, &event->config, NULL, &type))
    return GPOINTER_TO_UINT (type) == event->type;
  g_hash_table_insert (owners, g_memdup2 (&event->config, sizeof event->config),
                       GUINT_TO_POINTER (event->type));
  return TRUE;
}

/* Names the events, whose names may have come before or after them, and ends all changes. */
void
_weft_perf_header_seal (WeftPerfHeader *self)
{
  g_autoptr (GHashTable) owners = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);

  if (self->sealed)
    return;
  for (guint i = 0; i < self->events->len; i++)
    {
      const WeftPerfEvent *event = self->events->pdata[i];
      const WeftTracepoint *tracepoint = _weft_perf_header_find_tracepoint (self, event);
      const char *type_name = g_hash_table_lookup (self->type_names, &event->config);
      gboolean owns_name = type_name != NULL && claim_config (owners, event);

      if (tracepoint != NULL)
        name_from_text (self, i, tracepoint->name, WEFT_NAMED_BY_TRACING_DATA);
      else if (owns_name)
        name_from_text (self, i, type_name, WEFT_NAMED_BY_TYPE_TABLE);
    }
  name_from_descriptions (self);
  name_from_simpleperf (self);
  self->sealed = TRUE;
}

/**
 * weft_perf_header_get_events:
 * @self: the header
 *
 * Gets the header's events.
 *
 * Returns: (transfer none) (element-type WeftPerfEvent): the events, which records refer to by
 *   `event_index`
 *
 * Since: 1.0
 */
GPtrArray *
weft_perf_header_get_events (WeftPerfHeader *self)
{
  g_return_val_if_fail (WEFT_IS_PERF_HEADER (self), NULL);

  return self->events;
}

/**
 * weft_perf_header_lookup_event:
 * @self: the header
 * @id: an event id from a record or a counter
 *
 * Looks an event up by an id from a record.
 *
 * Returns: (transfer none) (nullable): the event that has this id
 *
 * Since: 1.0
 */
WeftPerfEvent *
weft_perf_header_lookup_event (WeftPerfHeader *self, guint64 id)
{
  guint index;

  g_return_val_if_fail (WEFT_IS_PERF_HEADER (self), NULL);

  index = _weft_perf_header_find_event (self, id);
  return index < self->events->len ? self->events->pdata[index] : NULL;
}

/**
 * weft_perf_header_is_pipe:
 * @self: the header
 *
 * Tells the pipe format from the file format.
 *
 * Returns: whether the recording is in the pipe format, wherever it is stored
 *
 * Since: 1.0
 */
gboolean
weft_perf_header_is_pipe (WeftPerfHeader *self)
{
  g_return_val_if_fail (WEFT_IS_PERF_HEADER (self), FALSE);

  return self->is_pipe;
}

/**
 * weft_perf_header_is_big_endian:
 * @self: the header
 *
 * Tells the byte order.
 *
 * Returns: whether a big-endian machine wrote the recording
 *
 * Since: 1.0
 */
gboolean
weft_perf_header_is_big_endian (WeftPerfHeader *self)
{
  g_return_val_if_fail (WEFT_IS_PERF_HEADER (self), FALSE);

  return self->swap == WEFT_SWAP_FOR_BIG_ENDIAN;
}

/* Adds the names by which the events that could have samples can be chosen. */
void
_weft_perf_header_list_events (const WeftPerfHeader *self, GPtrArray *names)
{
  g_autoptr (GHashTable) generic_names = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < self->events->len; i++)
    {
      const WeftPerfEvent *event = self->events->pdata[i];

      if (_weft_perf_event_is_dummy (event))
        continue;
      if (event->generic_name != NULL && g_hash_table_add (generic_names, event->generic_name))
        g_ptr_array_add (names, event->generic_name);
      if (g_strcmp0 (event->generic_name, event->name) != 0)
        g_ptr_array_add (names, event->name);
    }
}

/* Whether the filter lets one of those names pass. */
gboolean
_weft_perf_header_name_passes (const WeftPerfHeader *self, const char *name, WeftFilter *filter)
{
  g_autoptr (GPtrArray) names = NULL;

  if (!_weft_filter_has (filter, WEFT_FILTER_KEY_EVENT))
    return TRUE;
  names = g_ptr_array_new ();
  _weft_perf_header_list_events (self, names);
  return _weft_filter_accepts_event (filter, name, names);
}

/* Whether one of its events passes the filter. */
gboolean
_weft_perf_header_passes (const WeftPerfHeader *self, const WeftPerfEvent *event,
                          WeftFilter *filter)
{
  return _weft_perf_header_name_passes (self, event->name, filter) ||
         (event->generic_name != NULL &&
          _weft_perf_header_name_passes (self, event->generic_name, filter));
}
