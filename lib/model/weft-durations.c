/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-durations-private.h"
#include "weft-list-private.h"

/**
 * WeftDurations:
 *
 * How long the spans of one sort lasted: the pauses of the garbage collector, say, or a server's
 * requests. All times are nanoseconds.
 *
 * ```python
 * for spans in profile.select().list_spans():
 *     print(spans.get_name(), spans.get_count(), spans.get_percentile(99))
 * ```
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftDurations, weft_durations, G_TYPE_OBJECT)

enum
{
  PROP_NAME = 1,
  PROP_COUNT,
  PROP_TOTAL,
  PROP_LONGEST,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

/* Past this many spans, the percentiles come from an even selection. */
#define MAX_VALUES (1 << 20)

/* A part, or one of the waits within a blocked part. */
typedef struct
{
  guint64 time;
  WeftSpanKind kind;
  const char *reason;
  gboolean is_wait;
  const char *waker;
  int stack;
  guint64 count;
} Part;

static void
weft_durations_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftDurations *self = WEFT_DURATIONS (object);

  switch (id)
    {
    case PROP_NAME:
      g_value_set_string (value, weft_durations_get_name (self));
      break;
    case PROP_COUNT:
      g_value_set_uint64 (value, weft_durations_get_count (self));
      break;
    case PROP_TOTAL:
      g_value_set_uint64 (value, weft_durations_get_total (self));
      break;
    case PROP_LONGEST:
      g_value_set_uint64 (value, weft_durations_get_longest (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_durations_finalize (GObject *object)
{
  WeftDurations *self = WEFT_DURATIONS (object);

  g_free (self->name);
  g_array_unref (self->values);
  g_ptr_array_unref (self->intervals);

  G_OBJECT_CLASS (weft_durations_parent_class)->finalize (object);
}

static void
weft_durations_class_init (WeftDurationsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_durations_get_property;
  object_class->finalize = weft_durations_finalize;

  /**
   * WeftDurations:name:
   *
   * What the spans are.
   *
   * Since: 1.1
   */
  properties[PROP_NAME] =
      g_param_spec_string ("name", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftDurations:count:
   *
   * How many spans there are.
   *
   * Since: 1.1
   */
  properties[PROP_COUNT] = g_param_spec_uint64 ("count", NULL, NULL, 0, G_MAXUINT64, 0,
                                                G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftDurations:total:
   *
   * Their sum, in nanoseconds.
   *
   * Since: 1.1
   */
  properties[PROP_TOTAL] = g_param_spec_uint64 ("total", NULL, NULL, 0, G_MAXUINT64, 0,
                                                G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftDurations:longest:
   *
   * How long the longest lasted, in nanoseconds.
   *
   * Since: 1.1
   */
  properties[PROP_LONGEST] = g_param_spec_uint64 ("longest", NULL, NULL, 0, G_MAXUINT64, 0,
                                                  G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
weft_durations_init (WeftDurations *self)
{
  self->values = g_array_new (FALSE, FALSE, sizeof (guint64));
  self->stride = 1;
  self->intervals = g_ptr_array_new_with_free_func (g_object_unref);
}

WeftDurations *
_weft_durations_new (const char *name, guint max_intervals)
{
  WeftDurations *self = g_object_new (WEFT_TYPE_DURATIONS, NULL);

  self->name = g_utf8_make_valid (name, -1);
  self->max_intervals = max_intervals;
  return self;
}

static int
compare_intervals (gconstpointer a, gconstpointer b)
{
  const WeftInterval *first = *(WeftInterval *const *) a;
  const WeftInterval *second = *(WeftInterval *const *) b;

  return _weft_compare_u64_falling (&(guint64){ _weft_interval_get_duration (first) },
                                    &(guint64){ _weft_interval_get_duration (second) });
}

static void
keep_longest (WeftDurations *self)
{
  g_ptr_array_sort (self->intervals, compare_intervals);
  if (self->intervals->len <= self->max_intervals)
    return;
  self->least_kept = _weft_interval_get_duration (self->intervals->pdata[self->max_intervals]);
  g_ptr_array_set_size (self->intervals, (int) self->max_intervals);
}

static void
thin (WeftDurations *self)
{
  _weft_array_halve (self->values);
  self->stride *= 2;
}

/* With a @span, it may be listed among the longest. */
void
_weft_durations_add (WeftDurations *self, guint64 duration, const WeftSpanFacts *span)
{
  self->total += duration;
  self->longest = MAX (self->longest, duration);
  if (self->count++ % self->stride == 0)
    {
      if (self->values->len == MAX_VALUES)
        thin (self);
      g_array_append_val (self->values, duration);
    }
  if (span == NULL || duration <= self->least_kept)
    return;
  g_ptr_array_add (self->intervals, _weft_interval_new (span));
  if (self->intervals->len >= 2 * self->max_intervals)
    keep_longest (self);
}

/* @other may be NULL. */
void
_weft_durations_merge (WeftDurations *self, const WeftDurations *other)
{
  if (other == NULL)
    return;
  self->count += other->count;
  self->total += other->total;
  self->longest = MAX (self->longest, other->longest);
  self->n_unfinished += other->n_unfinished;
  while (self->stride < other->stride)
    thin (self);
  for (guint64 i = 0; i < other->values->len; i += self->stride / other->stride)
    g_array_append_val (self->values, g_array_index (other->values, guint64, i));
  for (guint i = 0; i < other->intervals->len; i++)
    g_ptr_array_add (self->intervals, g_object_ref (other->intervals->pdata[i]));
  self->max_intervals = MAX (self->max_intervals, other->max_intervals);
}

WeftDurations *
_weft_durations_seal (WeftDurations *self)
{
  g_array_sort (self->values, _weft_compare_u64);
  keep_longest (self);
  return self;
}

/**
 * weft_durations_get_name:
 * @self: the durations
 *
 * Says what the spans are. The name is never translated.
 *
 * Returns: the name that the program gave them, or one such as `generation 0`
 *
 * Since: 1.1
 */
const char *
weft_durations_get_name (WeftDurations *self)
{
  g_return_val_if_fail (WEFT_IS_DURATIONS (self), NULL);

  return self->name;
}

/**
 * weft_durations_get_count:
 * @self: the durations
 *
 * Counts the spans.
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint64
weft_durations_get_count (WeftDurations *self)
{
  g_return_val_if_fail (WEFT_IS_DURATIONS (self), 0);

  return self->count;
}

/**
 * weft_durations_get_total:
 * @self: the durations
 *
 * Adds the spans up.
 *
 * Returns: their sum, in which spans that overlap count in full
 *
 * Since: 1.1
 */
guint64
weft_durations_get_total (WeftDurations *self)
{
  g_return_val_if_fail (WEFT_IS_DURATIONS (self), 0);

  return self->total;
}

/**
 * weft_durations_get_longest:
 * @self: the durations
 *
 * Finds the longest span.
 *
 * Returns: its duration, or 0 if there is none
 *
 * Since: 1.1
 */
guint64
weft_durations_get_longest (WeftDurations *self)
{
  g_return_val_if_fail (WEFT_IS_DURATIONS (self), 0);

  return self->longest;
}

/**
 * weft_durations_get_percentile:
 * @self: the durations
 * @percent: from 0 to 100; 50 gives the median
 *
 * Finds a percentile, by the nearest rank. Past a million spans, it comes from an even selection.
 *
 * Returns: the duration of one of the spans, or 0 if there is none
 *
 * Since: 1.1
 */
guint64
weft_durations_get_percentile (WeftDurations *self, double percent)
{
  g_return_val_if_fail (WEFT_IS_DURATIONS (self) && percent >= 0 && percent <= 100, 0);

  return _weft_find_percentile (self->values, percent);
}

/**
 * weft_durations_count_between:
 * @self: the durations
 * @least: the shortest duration that counts
 * @limit: the first that is too long
 * @total: (out) (optional): the sum of those spans
 *
 * Counts the spans of some lengths, as for one bar of a histogram. Past a million spans, both
 * figures are estimated from an even selection.
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint64
weft_durations_count_between (WeftDurations *self, guint64 least, guint64 limit, guint64 *total)
{
  guint64 count = 0;
  guint64 sum = 0;

  g_return_val_if_fail (WEFT_IS_DURATIONS (self), 0);

  for (guint i = 0; i < self->values->len; i++)
    {
      guint64 duration = g_array_index (self->values, guint64, i);

      if (duration >= least && duration < limit)
        {
          count++;
          sum += duration;
        }
    }
  if (total != NULL)
    *total = sum * self->stride;
  return count * self->stride;
}

/**
 * weft_durations_list_longest:
 * @self: the durations
 *
 * Lists up to a thousand of the spans, the longest first. Generations and sparks list none.
 *
 * Returns: (transfer full): a list of [class@Weft.Interval]
 *
 * Since: 1.1
 */
GListModel *
weft_durations_list_longest (WeftDurations *self)
{
  g_return_val_if_fail (WEFT_IS_DURATIONS (self), NULL);

  return _weft_list_new_take (WEFT_TYPE_INTERVAL, g_ptr_array_ref (self->intervals));
}

static guint
part_hash (gconstpointer data)
{
  const Part *part = data;

  return part->kind + (part->reason != NULL ? g_str_hash (part->reason) : 0) +
         (part->waker != NULL ? g_str_hash (part->waker) : 0) + (guint) part->stack;
}

static int
compare_causes (const Part *first, const Part *second)
{
  if (first->kind != second->kind)
    return (int) first->kind - (int) second->kind;
  if (first->is_wait != second->is_wait)
    return first->is_wait - second->is_wait;
  if (first->stack != second->stack)
    return first->stack < second->stack ? -1 : 1;
  return g_strcmp0 (first->reason, second->reason) != 0 ? g_strcmp0 (first->reason, second->reason)
                                                        : g_strcmp0 (first->waker, second->waker);
}

static gboolean
part_equal (gconstpointer a, gconstpointer b)
{
  return compare_causes (a, b) == 0;
}

static int
compare_parts (gconstpointer a, gconstpointer b)
{
  int order = _weft_compare_u64_falling (a, b);

  return order != 0 ? order : compare_causes (a, b);
}

static void
add_part (GHashTable *sums, const Part *part)
{
  Part *sum = g_hash_table_lookup (sums, part);

  if (sum == NULL)
    {
      g_hash_table_add (sums, g_memdup2 (part, sizeof *part));
      return;
    }
  sum->time += part->time;
  sum->count += part->count;
}

static guint64
add_parts (GHashTable *sums, WeftLifetime *parts)
{
  guint64 total = 0;

  for (guint i = 0; i < weft_lifetime_get_n_parts (parts); i++)
    {
      Part part = { 0 };

      part.time = weft_lifetime_get_part (parts, i, &part.kind, &part.reason);
      add_part (sums, &part);
      total += part.time;
    }
  for (guint i = 0; i < weft_lifetime_get_n_waits (parts); i++)
    {
      Part wait = { .is_wait = TRUE };

      wait.time =
          weft_lifetime_get_wait (parts, i, &wait.reason, &wait.waker, &wait.stack, &wait.count);
      add_part (sums, &wait);
    }
  return total;
}

/**
 * weft_durations_dup_parts:
 * @self: the durations
 * @least: how long a span must have lasted to count, such as the 99th percentile
 *
 * Adds up where the time of the slow spans went, as [method@Weft.Interval.get_parts] tells it for
 * one. Only the spans of [method@Weft.Durations.list_longest] count.
 *
 * Returns: (transfer full): the parts and the waits, the largest first; its number is that of the
 *   spans, and it lasts from 0 to their sum
 *
 * Since: 1.1
 */
WeftLifetime *
weft_durations_dup_parts (WeftDurations *self, guint64 least)
{
  g_autoptr (GHashTable) sums = g_hash_table_new_full (part_hash, part_equal, g_free, NULL);
  g_autoptr (GList) sorted = NULL;
  WeftLifetime *result;
  guint64 total = 0;
  guint count = 0;

  g_return_val_if_fail (WEFT_IS_DURATIONS (self), NULL);

  for (guint i = 0; i < self->intervals->len; i++)
    {
      const WeftInterval *interval = self->intervals->pdata[i];

      if (_weft_interval_get_duration (interval) < least || interval->parts == NULL)
        continue;
      total += add_parts (sums, interval->parts);
      count++;
    }
  result = weft_lifetime_new (count, self->name != NULL ? self->name : "", 0, total);
  sorted = g_list_sort (g_hash_table_get_keys (sums), compare_parts);
  for (GList *item = sorted; item != NULL; item = item->next)
    {
      const Part *part = item->data;

      if (part->is_wait)
        weft_lifetime_add_wait (result, part->reason, part->waker, part->stack, part->count,
                                part->time);
      else
        weft_lifetime_add_part (result, part->kind, part->reason, part->time);
    }
  return result;
}
