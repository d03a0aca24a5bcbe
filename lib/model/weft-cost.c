/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-cost-private.h"
#include "weft-list-private.h"

/**
 * WeftCost:
 *
 * One row of an answer from a [class@Weft.Selection]: how much a function, a line, a library or a
 * thread costs. The nodes of a call tree are costs too, and have children.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftCost, weft_cost, G_TYPE_OBJECT)

enum
{
  PROP_NAME = 1,
  PROP_SELF,
  PROP_TOTAL,
  PROP_SELF_SHARE,
  PROP_TOTAL_SHARE,
  PROP_LIBRARY,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

static void
weft_cost_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftCost *self = WEFT_COST (object);

  switch (id)
    {
    case PROP_NAME:
      g_value_set_string (value, weft_cost_get_name (self));
      break;
    case PROP_SELF:
      g_value_set_uint64 (value, weft_cost_get_self (self));
      break;
    case PROP_TOTAL:
      g_value_set_uint64 (value, weft_cost_get_total (self));
      break;
    case PROP_SELF_SHARE:
      g_value_set_double (value, weft_cost_get_self_share (self));
      break;
    case PROP_TOTAL_SHARE:
      g_value_set_double (value, weft_cost_get_total_share (self));
      break;
    case PROP_LIBRARY:
      g_value_set_string (value, weft_cost_get_library (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_cost_finalize (GObject *object)
{
  WeftCost *self = WEFT_COST (object);

  g_clear_object (&self->item);
  g_free (self->name);
  g_clear_pointer (&self->frame, weft_frame_unref);
  _weft_list_release_children (self->children);
  g_clear_pointer (&self->tree, _weft_call_tree_unref);

  G_OBJECT_CLASS (weft_cost_parent_class)->finalize (object);
}

static void
weft_cost_class_init (WeftCostClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = weft_cost_get_property;
  object_class->finalize = weft_cost_finalize;

  /**
   * WeftCost:name:
   *
   * What the cost is of. For a line, this is its function.
   *
   * Since: 1.1
   */
  properties[PROP_NAME] =
      g_param_spec_string ("name", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftCost:self:
   *
   * The cost of the samples that were taken right here.
   *
   * Since: 1.1
   */
  properties[PROP_SELF] = g_param_spec_uint64 ("self", NULL, NULL, 0, G_MAXUINT64, 0,
                                               G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftCost:total:
   *
   * The cost of the samples that have this anywhere in their stack. Recursion counts once.
   *
   * Since: 1.1
   */
  properties[PROP_TOTAL] = g_param_spec_uint64 ("total", NULL, NULL, 0, G_MAXUINT64, 0,
                                                G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftCost:self-share:
   *
   * The self cost, as a part of the selection's total.
   *
   * Since: 1.1
   */
  properties[PROP_SELF_SHARE] = g_param_spec_double ("self-share", NULL, NULL, 0, 1, 0,
                                                     G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftCost:total-share:
   *
   * The total cost, as a part of the selection's total.
   *
   * Since: 1.1
   */
  properties[PROP_TOTAL_SHARE] = g_param_spec_double ("total-share", NULL, NULL, 0, 1, 0,
                                                      G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  /**
   * WeftCost:library:
   *
   * The binary that holds the code, or %NULL.
   *
   * Since: 1.1
   */
  properties[PROP_LIBRARY] =
      g_param_spec_string ("library", NULL, NULL, NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS);

  g_object_class_install_properties (object_class, N_PROPS, properties);
}

static void
weft_cost_init (WeftCost *self)
{
}

/* @item may be NULL. */
WeftCost *
_weft_cost_new (WeftSelection *selection, gpointer item, const WeftAmounts *amounts)
{
  WeftCost *self = g_object_new (WEFT_TYPE_COST, NULL);

  self->item = item != NULL ? g_object_ref (item) : NULL;
  if (WEFT_IS_FUNCTION (item))
    self->frame = weft_frame_ref (WEFT_FUNCTION (item)->frame);
  self->amounts = *amounts;
  self->whole = selection->whole.period;
  return self;
}

/* A cost for each of @items that has samples in @amounts. */
GPtrArray *
_weft_costs_new (WeftSelection *selection, const GPtrArray *items, const WeftAmounts *amounts)
{
  GPtrArray *costs = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint id = 0; id < items->len; id++)
    if (amounts[id].total_samples > 0)
      g_ptr_array_add (costs, _weft_cost_new (selection, items->pdata[id], &amounts[id]));
  return costs;
}

static int
compare_by_self (gconstpointer first, gconstpointer second)
{
  const WeftAmounts *a = &(*(WeftCost *const *) first)->amounts;
  const WeftAmounts *b = &(*(WeftCost *const *) second)->amounts;

  return a->self != b->self ? _weft_compare_u64_falling (&a->self, &b->self)
                            : _weft_compare_u64_falling (&a->total, &b->total);
}

static int
compare_by_total (gconstpointer first, gconstpointer second)
{
  const WeftAmounts *a = &(*(WeftCost *const *) first)->amounts;
  const WeftAmounts *b = &(*(WeftCost *const *) second)->amounts;

  return a->total != b->total ? _weft_compare_u64_falling (&a->total, &b->total)
                              : _weft_compare_u64_falling (&a->self, &b->self);
}

/* Both sorts keep the order of equals. */
GListModel *
_weft_costs_take_by_self (GPtrArray *costs)
{
  g_ptr_array_sort (costs, compare_by_self);
  return _weft_list_new_take (WEFT_TYPE_COST, costs);
}

GListModel *
_weft_costs_take_by_total (GPtrArray *costs)
{
  g_ptr_array_sort (costs, compare_by_total);
  return _weft_list_new_take (WEFT_TYPE_COST, costs);
}

/**
 * weft_cost_get_name:
 * @self: the cost
 *
 * Gets [property@Weft.Cost:name].
 *
 * Returns: the name
 *
 * Since: 1.1
 */
const char *
weft_cost_get_name (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), NULL);

  return self->item != NULL ? self->item->name : self->name;
}

/**
 * weft_cost_get_item:
 * @self: the cost
 *
 * Gets the function, the process or the track that the cost is of.
 *
 * Returns: (transfer none) (nullable): the item; a library, a module or a file has none
 *
 * Since: 1.1
 */
WeftItem *
weft_cost_get_item (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), NULL);

  return self->item;
}

/**
 * weft_cost_get_library:
 * @self: the cost
 *
 * Gets the binary that holds the code.
 *
 * Returns: (nullable): its path, as the recording gives it
 *
 * Since: 1.1
 */
const char *
weft_cost_get_library (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), NULL);

  return self->frame != NULL ? weft_frame_get_library (self->frame) : NULL;
}

/**
 * weft_cost_get_source_file:
 * @self: the cost
 *
 * Gets the file of a cost that is of a line or an instruction.
 *
 * Returns: (nullable): the source file
 *
 * Since: 1.1
 */
const char *
weft_cost_get_source_file (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), NULL);

  return self->has_line ? weft_frame_get_source_file (self->frame) : NULL;
}

/**
 * weft_cost_get_line:
 * @self: the cost
 *
 * Gets the line of a cost that is of a line or an instruction.
 *
 * Returns: the line, or 0
 *
 * Since: 1.1
 */
guint
weft_cost_get_line (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), 0);

  return self->has_line ? weft_frame_get_line (self->frame) : 0;
}

/**
 * weft_cost_get_address:
 * @self: the cost
 *
 * Gets the address of a cost that is of an instruction.
 *
 * Returns: the address in the binary, or 0
 *
 * Since: 1.1
 */
guint64
weft_cost_get_address (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), 0);

  return self->has_address ? weft_frame_get_address (self->frame) : 0;
}

/**
 * weft_cost_get_self:
 * @self: the cost
 *
 * Gets [property@Weft.Cost:self].
 *
 * Returns: the cost without callees, in the event's unit
 *
 * Since: 1.1
 */
guint64
weft_cost_get_self (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), 0);

  return self->amounts.self;
}

/**
 * weft_cost_get_total:
 * @self: the cost
 *
 * Gets [property@Weft.Cost:total].
 *
 * Returns: the cost with callees, in the event's unit
 *
 * Since: 1.1
 */
guint64
weft_cost_get_total (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), 0);

  return self->amounts.total;
}

/**
 * weft_cost_get_self_share:
 * @self: the cost
 *
 * Gets the cost without callees as a share of the selection.
 *
 * Returns: from 0 to 1
 *
 * Since: 1.1
 */
double
weft_cost_get_self_share (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), 0);

  return (double) self->amounts.self / (double) MAX (self->whole, 1);
}

/**
 * weft_cost_get_total_share:
 * @self: the cost
 *
 * Gets the cost with callees as a share of the selection.
 *
 * Returns: from 0 to 1
 *
 * Since: 1.1
 */
double
weft_cost_get_total_share (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), 0);

  return (double) self->amounts.total / (double) MAX (self->whole, 1);
}

/**
 * weft_cost_get_self_samples:
 * @self: the cost
 *
 * Counts the samples behind [property@Weft.Cost:self].
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint64
weft_cost_get_self_samples (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), 0);

  return self->amounts.self_samples;
}

/**
 * weft_cost_get_total_samples:
 * @self: the cost
 *
 * Counts the samples behind [property@Weft.Cost:total].
 *
 * Returns: how many there are
 *
 * Since: 1.1
 */
guint64
weft_cost_get_total_samples (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), 0);

  return self->amounts.total_samples;
}

/**
 * weft_cost_list_children:
 * @self: the cost
 *
 * Lists what a node of a call tree, or an activity, consists of, the greatest first. A node has the
 * same children each time.
 *
 * Returns: (transfer full) (nullable): a list of [class@Weft.Cost], or %NULL if there are none
 *
 * Since: 1.1
 */
GListModel *
weft_cost_list_children (WeftCost *self)
{
  GListModel *children;

  g_return_val_if_fail (WEFT_IS_COST (self), NULL);

  children = self->tree != NULL ? _weft_call_tree_list_children (self) : self->children;
  return children != NULL ? g_object_ref (children) : NULL;
}

/**
 * weft_cost_get_frame:
 * @self: the cost
 *
 * Gets a frame of the code that the cost is of. For an inlined instruction, it is in the function
 * that was inlined.
 *
 * Returns: (transfer none) (nullable): the frame
 *
 * Since: 1.1
 */
WeftFrame *
weft_cost_get_frame (WeftCost *self)
{
  g_return_val_if_fail (WEFT_IS_COST (self), NULL);

  return self->frame;
}
