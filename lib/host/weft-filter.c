/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-error.h"
#include "weft-filter.h"

#define N_KEYS (WEFT_FILTER_KEY_CPU + 1)

/**
 * WeftFilter:
 *
 * Chooses a part of a recording, for a [class@Weft.Job] or a [class@Weft.Reader].
 *
 * Something passes if it has one of the values of each key that has any, and lies in the time
 * range. A filter must not change while it is in use.
 *
 * Since: 1.0
 */
struct _WeftFilter
{
  GObject parent_instance;

  GPtrArray *values[N_KEYS]; /* as text; NULL if the key has none */
  GHashTable *numbers[N_KEYS];
  guint64 begin;
  guint64 end;
};

G_DEFINE_FINAL_TYPE (WeftFilter, weft_filter, G_TYPE_OBJECT)

static void
weft_filter_finalize (GObject *object)
{
  WeftFilter *self = WEFT_FILTER (object);

  for (guint key = 0; key < N_KEYS; key++)
    {
      g_clear_pointer (&self->values[key], g_ptr_array_unref);
      g_clear_pointer (&self->numbers[key], g_hash_table_unref);
    }

  G_OBJECT_CLASS (weft_filter_parent_class)->finalize (object);
}

static void
weft_filter_class_init (WeftFilterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_filter_finalize;
}

static void
weft_filter_init (WeftFilter *self)
{
  self->end = G_MAXUINT64;
}

static gboolean
is_numeric (WeftFilterKey key)
{
  return key <= WEFT_FILTER_KEY_CAP || key == WEFT_FILTER_KEY_CPU;
}

static void
take_value (WeftFilter *self, WeftFilterKey key, char *value)
{
  if (self->values[key] == NULL)
    self->values[key] = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_ptr_array_add (self->values[key], value);
}

/**
 * weft_filter_new:
 *
 * Creates a filter.
 *
 * Returns: (transfer full): a filter that lets everything pass
 *
 * Since: 1.0
 */
WeftFilter *
weft_filter_new (void)
{
  return g_object_new (WEFT_TYPE_FILTER, NULL);
}

/**
 * weft_filter_add_number:
 * @self: the filter
 * @key: a key that is a number
 * @number: a value that passes
 *
 * Adds a value for a key.
 *
 * Since: 1.0
 */
void
weft_filter_add_number (WeftFilter *self, WeftFilterKey key, int number)
{
  g_return_if_fail (WEFT_IS_FILTER (self) && is_numeric (key) && number >= 0);

  if (self->numbers[key] == NULL)
    self->numbers[key] = g_hash_table_new (NULL, NULL);
  g_hash_table_add (self->numbers[key], GINT_TO_POINTER (number));
  take_value (self, key, g_strdup_printf ("%d", number));
}

/**
 * weft_filter_add_name:
 * @self: the filter
 * @key: a key that is a name
 * @name: a value that passes
 *
 * Adds a value for a key. The event `cycles` also stands for `cycles:ppp` and
 * `cycles/period=1/`, unless an event has that very name.
 *
 * Since: 1.0
 */
void
weft_filter_add_name (WeftFilter *self, WeftFilterKey key, const char *name)
{
  g_return_if_fail (WEFT_IS_FILTER (self) && !is_numeric (key) && key < N_KEYS && name != NULL);

  take_value (self, key, g_utf8_make_valid (name, -1));
}

/**
 * weft_filter_get_values:
 * @self: the filter
 * @key: the key
 *
 * Lists a key's values.
 *
 * Returns: (transfer none) (nullable) (array zero-terminated=1): the key's values as text, or
 *   %NULL if it has none
 *
 * Since: 1.0
 */
const char *const *
weft_filter_get_values (WeftFilter *self, WeftFilterKey key)
{
  g_return_val_if_fail (WEFT_IS_FILTER (self) && key < N_KEYS, NULL);

  return self->values[key] != NULL ? (const char *const *) self->values[key]->pdata : NULL;
}

/**
 * weft_filter_is_empty:
 * @self: the filter
 *
 * Checks for a filter that has no values and no time range.
 *
 * Returns: whether everything passes
 *
 * Since: 1.0
 */
gboolean
weft_filter_is_empty (WeftFilter *self)
{
  g_return_val_if_fail (WEFT_IS_FILTER (self), TRUE);

  for (guint key = 0; key < N_KEYS; key++)
    if (self->values[key] != NULL)
      return FALSE;
  return self->begin == 0 && self->end == G_MAXUINT64;
}

/**
 * weft_filter_accepts_number:
 * @self: the filter
 * @key: a key that is a number
 * @number: the value, or -1 for something that has none
 *
 * Checks a number against a key's values.
 *
 * Returns: whether the value passes
 *
 * Since: 1.0
 */
gboolean
weft_filter_accepts_number (WeftFilter *self, WeftFilterKey key, int number)
{
  g_return_val_if_fail (is_numeric (key), FALSE);

  return self->numbers[key] == NULL ||
         g_hash_table_contains (self->numbers[key], GINT_TO_POINTER (number));
}

/**
 * weft_filter_accepts_name:
 * @self: the filter
 * @key: a key that is a name
 * @name: (nullable): the value, or %NULL for something that has none
 *
 * Checks a name against a key's values.
 *
 * Returns: whether the value passes
 *
 * Since: 1.0
 */
gboolean
weft_filter_accepts_name (WeftFilter *self, WeftFilterKey key, const char *name)
{
  g_return_val_if_fail (key < N_KEYS, FALSE);

  return self->values[key] == NULL ||
         (name != NULL && g_strv_contains ((const char *const *) self->values[key]->pdata, name));
}

/**
 * weft_filter_set_time_range:
 * @self: the filter
 * @begin: the first time that passes
 * @end: the first time that passes no more, or %G_MAXUINT64
 *
 * Sets the time range, in nanoseconds from the recording's start.
 *
 * Since: 1.0
 */
void
weft_filter_set_time_range (WeftFilter *self, guint64 begin, guint64 end)
{
  g_return_if_fail (WEFT_IS_FILTER (self) && begin <= end);

  self->begin = begin;
  self->end = end;
}

/**
 * weft_filter_get_time_range:
 * @self: the filter
 * @begin: (out) (optional): the first time that passes
 * @end: (out) (optional): the first time that passes no more
 *
 * Gets the time range, in nanoseconds from the recording's start.
 *
 * Returns: whether the range leaves anything out
 *
 * Since: 1.0
 */
gboolean
weft_filter_get_time_range (WeftFilter *self, guint64 *begin, guint64 *end)
{
  g_return_val_if_fail (WEFT_IS_FILTER (self), FALSE);

  if (begin != NULL)
    *begin = self->begin;
  if (end != NULL)
    *end = self->end;
  return self->begin > 0 || self->end < G_MAXUINT64;
}

/**
 * weft_parse_duration:
 * @text: a number and one of the units `ns`, `us`, `ms`, `s`, `min` and `h`, such as `-1.5ms`;
 *   seconds if there is no unit
 * @nanoseconds: (out): the duration
 * @error: return location for an error
 *
 * Reads a duration as the `weft` command does, in any locale.
 *
 * Returns: whether it succeeded
 *
 * Since: 1.0
 */
gboolean
weft_parse_duration (const char *text, gint64 *nanoseconds, GError **error)
{
  static const struct
  {
    const char *name;
    gint64 size;
  } units[] = {
    { "ns", 1 },         { "us", 1000 },     { "µs", 1000 },         { "ms", 1000000 },
    { "s", 1000000000 }, { "", 1000000000 }, { "min", 60000000000 }, { "h", 3600000000000 },
  };
  g_autofree char *shown = g_utf8_make_valid (text, -1);
  char *unit;
  double number = g_ascii_strtod (text, &unit);

  for (guint i = 0; i < G_N_ELEMENTS (units) && unit != text; i++)
    {
      double size = number * (double) units[i].size;

      if (g_str_equal (unit, units[i].name) && fabs (size) < 0x1p62)
        {
          *nanoseconds = llround (size);
          return TRUE;
        }
    }
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
               _ ("“%s” is not a time such as 2s, 1.5ms, 20us or 300ns"), shown);
  return FALSE;
}
