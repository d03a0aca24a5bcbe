/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <math.h>

#include "weft-diff-private.h"
#include "weft-list-private.h"

/**
 * WeftChange:
 *
 * One figure before and after, as a [class@Weft.Diff] has compared it. Where a side has several
 * runs, its value is their mean.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftChange, weft_change, G_TYPE_OBJECT)

enum
{
  PROP_NAME = 1,
  PROP_BEFORE,
  PROP_AFTER,
  PROP_DELTA,
  PROP_MARGIN,
  PROP_SIGNIFICANT,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void
weft_change_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftChange *self = WEFT_CHANGE (object);

  switch (id)
    {
    case PROP_NAME:
      g_value_set_string (value, weft_change_get_name (self));
      break;
    case PROP_BEFORE:
      g_value_set_double (value, weft_change_get_before (self));
      break;
    case PROP_AFTER:
      g_value_set_double (value, weft_change_get_after (self));
      break;
    case PROP_DELTA:
      g_value_set_double (value, weft_change_get_delta (self));
      break;
    case PROP_MARGIN:
      g_value_set_double (value, weft_change_get_margin (self));
      break;
    case PROP_SIGNIFICANT:
      g_value_set_boolean (value, weft_change_is_significant (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_change_finalize (GObject *object)
{
  WeftChange *self = WEFT_CHANGE (object);

  g_free (self->name);
  g_free (self->library);
  g_free (self->unit);
  for (guint i = 0; self->diff != NULL && i < self->diff->n_runs; i++)
    g_ptr_array_unref (self->nodes[i]);
  g_free (self->nodes);
  g_clear_object (&self->function);
  _weft_list_release_children (self->children);
  g_clear_object (&self->diff);

  G_OBJECT_CLASS (weft_change_parent_class)->finalize (object);
}

static void
weft_change_class_init (WeftChangeClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_change_get_property;
  object_class->finalize = weft_change_finalize;

  /**
   * WeftChange:name:
   *
   * What has changed.
   *
   * Since: 1.1
   */
  properties[PROP_NAME] =
      g_param_spec_string ("name", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftChange:before:
   *
   * The old value.
   *
   * Since: 1.1
   */
  properties[PROP_BEFORE] = g_param_spec_double ("before", NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0,
                                                 G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftChange:after:
   *
   * The new value.
   *
   * Since: 1.1
   */
  properties[PROP_AFTER] = g_param_spec_double ("after", NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0,
                                                G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftChange:delta:
   *
   * The new value less the old.
   *
   * Since: 1.1
   */
  properties[PROP_DELTA] = g_param_spec_double ("delta", NULL, NULL, -G_MAXDOUBLE, G_MAXDOUBLE, 0,
                                                G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftChange:margin:
   *
   * How far the true difference may be from the measured one.
   *
   * Since: 1.1
   */
  properties[PROP_MARGIN] = g_param_spec_double ("margin", NULL, NULL, 0, G_MAXDOUBLE, 0,
                                                 G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftChange:significant: (getter is_significant)
   *
   * Whether the difference is more than noise.
   *
   * Since: 1.1
   */
  properties[PROP_SIGNIFICANT] = g_param_spec_boolean ("significant", NULL, NULL, FALSE,
                                                       G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
weft_change_init (WeftChange *self)
{
  self->risk = WEFT_SINGLE_RISK;
}

/* @readings has one for each of the diff's runs. */
WeftChange *
_weft_change_new (const WeftDiff *diff, const char *name, const char *unit,
                  const WeftReading *readings)
{
  WeftChange *self = g_object_new (WEFT_TYPE_CHANGE, NULL);

  self->name = g_strdup (name);
  self->unit = g_strdup (unit);
  self->estimate = _weft_estimate (readings, diff->n_before, diff->n_runs - diff->n_before);
  return self;
}

void
_weft_change_set_match (WeftChange *self, const WeftMatch *match)
{
  self->library = g_strdup (match->library);
  g_set_object (&self->function, match->function);
}

static double
get_size (const WeftChange *change)
{
  return change->estimate.before.mean + change->estimate.after.mean;
}

/* Among many figures, some differ by chance, so they share one risk. Each gets a part by its size,
 * and a large one is then not drowned by a thousand small ones. */
void
_weft_changes_share_risk (GPtrArray *changes)
{
  double sum = 0;

  for (guint i = 0; i < changes->len; i++)
    sum += get_size (changes->pdata[i]);
  for (guint i = 0; changes->len > 1 && sum > 0 && i < changes->len; i++)
    WEFT_CHANGE (changes->pdata[i])->risk = WEFT_LIST_RISK * get_size (changes->pdata[i]) / sum;
}

/* Of two that changed as much, the one that grew comes first. */
static int
compare_changes (gconstpointer first, gconstpointer second)
{
  WeftChange *a = *(WeftChange *const *) first;
  WeftChange *b = *(WeftChange *const *) second;
  double x = weft_change_get_delta (a);
  double y = weft_change_get_delta (b);

  if (fabs (x) != fabs (y))
    return fabs (x) < fabs (y) ? 1 : -1;
  if (x != y)
    return x < y ? 1 : -1;
  if (a->estimate.after.mean != b->estimate.after.mean)
    return a->estimate.after.mean < b->estimate.after.mean ? 1 : -1;
  return strcmp (a->name, b->name);
}

/* Nodes of a call tree go by their size, as a profile's do. */
static int
compare_nodes (gconstpointer first, gconstpointer second)
{
  const WeftChange *a = *(WeftChange *const *) first;
  const WeftChange *b = *(WeftChange *const *) second;

  if (a->diff == NULL || get_size (a) == get_size (b))
    return compare_changes (first, second);
  return get_size (a) < get_size (b) ? 1 : -1;
}

GListModel *
_weft_changes_take (GPtrArray *changes)
{
  g_ptr_array_sort (changes, compare_nodes);
  return _weft_list_new_take (WEFT_TYPE_CHANGE, changes);
}

/**
 * weft_change_get_name:
 * @self: the change
 *
 * Gets what has changed.
 *
 * Returns: the name of a function, an event, a thread, a band or a span; empty for a figure of
 *   which there is only one
 *
 * Since: 1.1
 */
const char *
weft_change_get_name (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), NULL);

  return self->name;
}

/**
 * weft_change_get_library:
 * @self: the change
 *
 * Gets a function's library.
 *
 * Returns: (nullable): its path in the last run that has the function
 *
 * Since: 1.1
 */
const char *
weft_change_get_library (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), NULL);

  return self->library;
}

/**
 * weft_change_get_function:
 * @self: the change
 *
 * Finds the function in the profile of the last run, whose source can then be shown. Where several
 * count as one, it is one of them.
 *
 * Returns: (transfer none) (nullable): the function, or %NULL if that run has none
 *
 * Since: 1.1
 */
WeftFunction *
weft_change_get_function (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), NULL);

  return self->function;
}

/**
 * weft_change_get_unit:
 * @self: the change
 *
 * Gets what the values count.
 *
 * Returns: `nanoseconds`, `bytes` or `count`
 *
 * Since: 1.1
 */
const char *
weft_change_get_unit (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), NULL);

  return self->unit;
}

/**
 * weft_change_get_before:
 * @self: the change
 *
 * Gets the old value.
 *
 * Returns: the value, which is 0 for something new
 *
 * Since: 1.1
 */
double
weft_change_get_before (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), 0);

  return self->estimate.before.mean;
}

/**
 * weft_change_get_after:
 * @self: the change
 *
 * Gets the new value.
 *
 * Returns: the value, which is 0 for something that has vanished
 *
 * Since: 1.1
 */
double
weft_change_get_after (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), 0);

  return self->estimate.after.mean;
}

/**
 * weft_change_get_delta:
 * @self: the change
 *
 * Gets the difference.
 *
 * Returns: the new value less the old
 *
 * Since: 1.1
 */
double
weft_change_get_delta (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), 0);

  return self->estimate.after.mean - self->estimate.before.mean;
}

/**
 * weft_change_get_margin:
 * @self: the change
 *
 * Gets how far the true difference may be from the measured one. The interval of a single figure
 * holds with a confidence of 95%, and all those of a list hold together with 98%.
 *
 * Returns: half the width of the interval
 *
 * Since: 1.1
 */
double
weft_change_get_margin (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), 0);

  return _weft_estimate_get_margin (&self->estimate, 1, self->risk);
}

/**
 * weft_change_is_significant:
 * @self: the change
 *
 * Tells a finding from noise.
 *
 * Returns: whether the difference is greater than its margin, and is not merely part of
 *   %WEFT_DIFF_FLAGS_MOVED_ALIKE
 *
 * Since: 1.1
 */
gboolean
weft_change_is_significant (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), FALSE);

  return !self->is_excused && fabs (weft_change_get_delta (self)) > weft_change_get_margin (self);
}

/**
 * weft_change_exceeds:
 * @self: the change
 * @growth: a share of the old value, such as 0.15
 *
 * Tests this one figure against a limit, as a gate in CI does. Growth that is within the limit
 * passes at least 97.5% of the time.
 *
 * Returns: whether the figure has grown by more than @growth, beyond noise
 *
 * Since: 1.1
 */
gboolean
weft_change_exceeds (WeftChange *self, double growth)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), FALSE);

  return self->estimate.after.mean - (1 + growth) * self->estimate.before.mean >
         _weft_estimate_get_margin (&self->estimate, 1 + growth, WEFT_SINGLE_RISK);
}

/**
 * weft_change_list_children:
 * @self: the change
 *
 * Compares the callees of a node from [method@Weft.Diff.build_call_tree]. The one that costs most,
 * before and after together, comes first.
 *
 * Returns: (transfer full) (nullable): a list of [class@Weft.Change], or %NULL if there are none
 *
 * Since: 1.1
 */
GListModel *
weft_change_list_children (WeftChange *self)
{
  g_return_val_if_fail (WEFT_IS_CHANGE (self), NULL);

  if (self->diff != NULL && g_once_init_enter (&self->is_listed))
    {
      self->children = _weft_diff_list_children (self);
      g_once_init_leave (&self->is_listed, TRUE);
    }
  return self->children != NULL ? g_object_ref (self->children) : NULL;
}
