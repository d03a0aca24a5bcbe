/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-cost-private.h"

/* The costs of code: of functions, of their lines and instructions, and of what holds them. Each
 * query gives every frame a key, and the samples are added up by key. */

#define NO_KEY G_MAXUINT

typedef enum
{
  BY_FUNCTION,
  BY_LINE,
  BY_ADDRESS,
  BY_LIBRARY,
  BY_PACKAGE,
  BY_MODULE,
  BY_FILE,
} Key;

typedef struct
{
  WeftAmounts amounts;
  gsize last_stack; /* that added to the total, which recursion must not do twice */
} Row;

/* Without @counts_headings, a heading such as a thread's label counts only where it is the leaf. */
static Row *
add_up (WeftSelection *self, const guint *keys, guint n_keys, gboolean counts_headings)
{
  const GPtrArray *frames = self->profile->frames;
  g_autofree guint *caller_keys = g_new (guint, frames->len);
  Row *rows = g_new0 (Row, n_keys);

  for (guint id = 0; id < frames->len; id++)
    caller_keys[id] =
        counts_headings || !_weft_frame_is_heading (frames->pdata[id]) ? keys[id] : NO_KEY;
  for (WeftStackIter iter = _weft_selection_iterate (self); _weft_stack_iter_next (&iter);)
    for (guint i = 0, depth = _weft_row_length (iter.frames); i < depth; i++)
      {
        guint key = (i == 0 ? keys : caller_keys)[_weft_row_get (iter.frames, i)];

        if (key == NO_KEY || rows[key].last_stack == iter.position)
          continue;
        rows[key].last_stack = iter.position;
        _weft_amounts_add (&rows[key].amounts, i == 0, iter.count, iter.period);
      }
  return rows;
}

/* For a query that groups functions in a way of its own. @keys has one for each function. */
WeftAmounts *
_weft_selection_add_up (WeftSelection *self, const guint *keys, guint n_keys)
{
  const WeftProfile *profile = self->profile;
  g_autofree guint *frame_keys = g_new (guint, profile->frames->len);
  g_autofree Row *rows = NULL;
  WeftAmounts *amounts = g_new (WeftAmounts, n_keys);

  for (guint id = 0; id < profile->frames->len; id++)
    frame_keys[id] = keys[profile->frame_functions[id]];
  rows = add_up (self, frame_keys, n_keys, FALSE);
  for (guint key = 0; key < n_keys; key++)
    amounts[key] = rows[key].amounts;
  return amounts;
}

static char *
dup_unit_name (WeftFrame *frame, Key key)
{
  const char *library = weft_frame_get_library (frame);
  const char *name = key == BY_PACKAGE  ? weft_frame_get_package (frame)
                     : key == BY_MODULE ? weft_frame_get_module (frame)
                     : key == BY_FILE   ? weft_frame_get_source_file (frame)
                                        : library;
  g_autofree char *base = NULL;

  if (name == NULL && key == BY_FILE)
    name = weft_frame_get_function_file (frame);
  if (name != NULL)
    return g_strdup (name);
  /* A cost centre has its module in place of a library, and that says nothing of its package. */
  if (key == BY_PACKAGE && g_strcmp0 (library, weft_frame_get_module (frame)) == 0)
    library = NULL;
  base = g_path_get_basename (library != NULL ? library : "unknown");
  return base[0] == '[' ? g_steal_pointer (&base) : g_strconcat ("[", base, "]", NULL);
}

/* A text that is equal for the frames that share a row. */
static char *
dup_key (const WeftProfile *profile, guint id, Key key)
{
  WeftFrame *frame = profile->frames->pdata[id];
  const char *file = weft_frame_get_source_file (frame);
  guint function = profile->frame_functions[id];

  if (key == BY_ADDRESS)
    return g_strdup_printf ("%u %" G_GUINT64_FORMAT, function, weft_frame_get_address (frame));
  if (key == BY_LINE)
    return g_strdup_printf ("%u %u %s", function, weft_frame_get_line (frame),
                            file != NULL ? file : "");
  return dup_unit_name (frame, key);
}

/* Fills @keys, and returns one frame for each key. */
static GArray *
number_frames (const WeftProfile *profile, Key key, WeftFunction *only, guint *keys)
{
  g_autoptr (GHashTable) numbers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GArray *examples = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint id = 0; id < profile->frames->len; id++)
    {
      g_autofree char *text = NULL;
      gpointer number;

      keys[id] = NO_KEY;
      if (only != NULL && _weft_profile_get_frame_function (profile, id) != only)
        continue;
      text = dup_key (profile, id, key);
      if (!g_hash_table_lookup_extended (numbers, text, NULL, &number))
        {
          number = GUINT_TO_POINTER (examples->len);
          g_array_append_val (examples, id);
          g_hash_table_insert (numbers, g_steal_pointer (&text), number);
        }
      keys[id] = GPOINTER_TO_UINT (number);
    }
  return examples;
}

static WeftCost *
make_cost (WeftSelection *self, Key key, guint id, const WeftAmounts *amounts)
{
  WeftFrame *frame = self->profile->frames->pdata[id];
  gboolean is_place = key == BY_LINE || key == BY_ADDRESS;
  WeftCost *cost = _weft_cost_new (
      self, is_place ? _weft_profile_get_frame_function (self->profile, id) : NULL, amounts);

  g_clear_pointer (&cost->frame, weft_frame_unref);
  if (is_place || key == BY_LIBRARY)
    cost->frame = weft_frame_ref (frame);
  if (!is_place)
    cost->name = dup_unit_name (frame, key);
  cost->has_line = is_place;
  cost->has_address = key == BY_ADDRESS;
  return cost;
}

static GListModel *
list_by_key (WeftSelection *self, Key key, WeftFunction *only)
{
  const WeftProfile *profile = self->profile;
  g_autofree guint *keys = key != BY_FUNCTION ? g_new (guint, profile->frames->len) : NULL;
  g_autoptr (GArray) examples =
      key != BY_FUNCTION ? number_frames (profile, key, only, keys) : NULL;
  guint n_keys = examples != NULL ? examples->len : profile->functions->len;
  g_autofree Row *rows =
      add_up (self, examples != NULL ? keys : profile->frame_functions, n_keys, FALSE);
  GPtrArray *costs = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < n_keys; i++)
    if (rows[i].amounts.total_samples > 0)
      g_ptr_array_add (
          costs, examples != NULL
                     ? make_cost (self, key, g_array_index (examples, guint, i), &rows[i].amounts)
                     : _weft_cost_new (self, profile->functions->pdata[i], &rows[i].amounts));
  return _weft_costs_take_by_self (costs);
}

/**
 * weft_selection_list_functions:
 * @self: the selection
 *
 * Lists the functions, by their own cost and the greatest first.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_functions (WeftSelection *self)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  return list_by_key (self, BY_FUNCTION, NULL);
}

/**
 * weft_selection_list_lines:
 * @self: the selection
 * @function: (nullable): the function whose lines are wanted, or %NULL for all
 *
 * Lists the source lines of each function, by their own cost and the greatest first. What has no
 * known line is listed as line 0. Frames have lines only with the job's option `lines` or `inline`.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_lines (WeftSelection *self, WeftFunction *function)
{
  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);
  g_return_val_if_fail (function == NULL || _weft_selection_owns (self, FUNCTION, function), NULL);

  return list_by_key (self, BY_LINE, function);
}

/**
 * weft_selection_list_instructions:
 * @self: the selection
 * @function: one of the profile's functions
 *
 * Lists the instructions of a function that have a cost, by their own and the greatest first.
 * Frames have addresses only with the job's option `addresses`.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_instructions (WeftSelection *self, WeftFunction *function)
{
  g_return_val_if_fail (_weft_selection_owns (self, FUNCTION, function), NULL);

  return list_by_key (self, BY_ADDRESS, function);
}

/**
 * weft_selection_list_code:
 * @self: the selection
 * @unit: what to group by
 *
 * Lists larger units of code than functions, by their own cost and the greatest first. Code whose
 * package, module or file is not known is listed under the name of its library, in brackets.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_selection_list_code (WeftSelection *self, WeftCodeUnit unit)
{
  static const Key keys[] = { [WEFT_CODE_UNIT_LIBRARY] = BY_LIBRARY,
                              [WEFT_CODE_UNIT_PACKAGE] = BY_PACKAGE,
                              [WEFT_CODE_UNIT_MODULE] = BY_MODULE,
                              [WEFT_CODE_UNIT_FILE] = BY_FILE };

  g_return_val_if_fail (WEFT_IS_SELECTION (self) && unit < G_N_ELEMENTS (keys), NULL);

  return list_by_key (self, keys[unit], NULL);
}

/**
 * weft_selection_find_function:
 * @self: the selection
 * @name: a function's name, with or without what tells it from its namesakes
 *
 * Looks a function up. If several have the name, it is the one with the greatest total.
 *
 * Returns: (transfer none) (nullable): the function, or %NULL if no selected sample has one of that
 *   name
 *
 * Since: 1.1
 */
WeftFunction *
weft_selection_find_function (WeftSelection *self, const char *name)
{
  g_autofree Row *rows = NULL;
  WeftFunction *best = NULL;

  g_return_val_if_fail (WEFT_IS_SELECTION (self) && name != NULL, NULL);

  rows = add_up (self, self->profile->frame_functions, self->profile->functions->len, TRUE);
  for (guint id = 0; id < self->profile->functions->len; id++)
    {
      WeftFunction *function = self->profile->functions->pdata[id];

      if (rows[id].amounts.total_samples > 0 &&
          (g_str_equal (function->item.name, name) ||
           g_str_equal (weft_frame_get_name (function->frame), name)) &&
          (best == NULL || rows[id].amounts.total > rows[best->item.id].amounts.total))
        best = function;
    }
  return best;
}

/**
 * weft_selection_sum_matches:
 * @self: the selection
 * @pattern: what to look for in the names of functions
 *
 * Adds up the samples that have a matching function in their stack.
 *
 * Returns: (transfer full): their cost
 *
 * Since: 1.1
 */
WeftCost *
weft_selection_sum_matches (WeftSelection *self, GRegex *pattern)
{
  g_autofree guint8 *matches = NULL;
  g_autofree guint *keys = NULL;
  g_autofree Row *rows = NULL;
  const WeftProfile *profile;
  WeftCost *cost;

  g_return_val_if_fail (WEFT_IS_SELECTION (self) && pattern != NULL, NULL);

  profile = self->profile;
  matches = g_malloc (profile->functions->len);
  for (guint id = 0; id < profile->functions->len; id++)
    matches[id] = g_regex_match (pattern, WEFT_ITEM (profile->functions->pdata[id])->name, 0, NULL);
  keys = g_new (guint, profile->frames->len);
  for (guint id = 0; id < profile->frames->len; id++)
    keys[id] = matches[profile->frame_functions[id]] ? 0 : NO_KEY;
  rows = add_up (self, keys, 1, TRUE);
  cost = _weft_cost_new (self, NULL, &rows[0].amounts);
  cost->name = g_strdup (g_regex_get_pattern (pattern));
  return cost;
}

/**
 * weft_selection_sum_function:
 * @self: the selection
 * @function: one of the profile's functions
 *
 * Adds up the samples that have a function in their stack.
 *
 * Returns: (transfer full): its cost, which may be 0
 *
 * Since: 1.1
 */
WeftCost *
weft_selection_sum_function (WeftSelection *self, WeftFunction *function)
{
  g_autofree Row *rows = NULL;

  g_return_val_if_fail (_weft_selection_owns (self, FUNCTION, function), NULL);
  g_return_val_if_fail (function->item.id < self->profile->functions->len, NULL);

  rows = add_up (self, self->profile->frame_functions, self->profile->functions->len, TRUE);
  return _weft_cost_new (self, function, &rows[function->item.id].amounts);
}
