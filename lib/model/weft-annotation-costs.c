/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-annotation-private.h"
#include "weft-arrays-private.h"
#include "weft-disassembler-private.h"

/* The costs of a function's instructions and lines.
 *
 * A sample at an inlined instruction is the own cost of the line that the instruction came from,
 * and part of the total of each line that the code was inlined through. The binary tells these
 * lines whether or not the profile has inlined frames. Without the binary, the frames' lines do. */

typedef struct
{
  WeftCost *cost;
  gsize last_stack; /* that added to it, which recursion must not do twice */
} Row;

/* The rows that one of the function's frames adds to. */
typedef struct
{
  Row *instruction; /* may be NULL */
  GPtrArray *lines; /* innermost first */
} Place;

typedef struct
{
  WeftSelection *selection;
  WeftFunction *function;
  GHashTable *lines; /* of Row, by file and line */
} Rows;

static WeftCost *
make_cost (const Rows *rows, WeftFrame *frame, const char *name)
{
  WeftCost *cost = _weft_cost_new (rows->selection, NULL, &(WeftAmounts){ 0 });

  cost->name = g_strdup (name);
  cost->frame = weft_frame_ref (frame);
  cost->has_line = TRUE;
  return cost;
}

static void
add_line (Rows *rows, GPtrArray *lines, WeftFrame *frame)
{
  g_autofree char *key = NULL;
  Row *row;

  if (weft_frame_get_source_file (frame) == NULL || weft_frame_get_line (frame) == 0)
    return;
  key = g_strdup_printf ("%u %s", weft_frame_get_line (frame), weft_frame_get_source_file (frame));
  row = g_hash_table_lookup (rows->lines, key);
  if (row == NULL)
    {
      row = g_memdup2 (&(Row){ make_cost (rows, frame, weft_frame_get_name (frame)) }, sizeof *row);
      g_hash_table_insert (rows->lines, g_steal_pointer (&key), row);
    }
  g_ptr_array_add (lines, row);
}

/* How many of an instruction's frames lie within the function. An inlined function has only some
 * of the instructions of its host, and none of the others. */
static guint
count_own_frames (WeftFunction *function, const WeftInstruction *instruction)
{
  const GPtrArray *frames = instruction->frames;

  if (frames->len > 0 && weft_frame_get_function_start (frames->pdata[frames->len - 1]) ==
                             weft_frame_get_function_start (function->frame))
    return frames->len;
  for (guint count = frames->len; count > 0; count--)
    if (g_str_equal (weft_frame_get_name (frames->pdata[count - 1]),
                     weft_frame_get_name (function->frame)))
      return count;
  return 0;
}

static void
place_clear (gpointer data)
{
  g_clear_pointer (&((Place *) data)->lines, g_ptr_array_unref);
  g_free (((Place *) data)->instruction);
}

/* One for each instruction; those of other functions have no rows. */
static GArray *
place_instructions (WeftAnnotation *self, Rows *rows, const GArray *instructions)
{
  GArray *places =
      g_array_set_size (_weft_array_new (sizeof (Place), place_clear), instructions->len);

  for (guint i = 0; i < instructions->len; i++)
    {
      const WeftInstruction *instruction = &g_array_index (instructions, WeftInstruction, i);
      guint n_frames = count_own_frames (rows->function, instruction);
      Place *place = &g_array_index (places, Place, i);
      WeftCost *cost;

      if (n_frames == 0)
        continue;
      cost = make_cost (rows, instruction->frames->pdata[0], instruction->text);
      cost->has_address = TRUE;
      g_ptr_array_add (self->instructions, cost);
      *place = (Place){ g_memdup2 (&(Row){ cost }, sizeof (Row)), g_ptr_array_new () };
      for (guint j = 0; j < n_frames; j++)
        add_line (rows, place->lines, instruction->frames->pdata[j]);
    }
  return places;
}

/* The position of the frame's place, which is added if no instruction has it. */
static guint
place_frame (Rows *rows, GArray *instructions, GArray *places, WeftFrame *frame)
{
  guint64 address = weft_frame_get_address (frame);
  guint after = _weft_count_before (instructions, address + 1);
  Place place = { NULL, NULL };

  if (after > 0)
    {
      const WeftInstruction *instruction =
          &g_array_index (instructions, WeftInstruction, after - 1);

      if (address - instruction->address < instruction->size &&
          g_array_index (places, Place, after - 1).lines != NULL)
        return after - 1;
    }
  place.lines = g_ptr_array_new ();
  add_line (rows, place.lines, frame);
  return g_array_append_val (places, place)->len - 1;
}

static void
add_to_row (Row *row, const WeftStackIter *iter, gboolean is_self)
{
  if (row == NULL || row->last_stack == iter->position)
    return;
  row->last_stack = iter->position;
  _weft_amounts_add (&row->cost->amounts, is_self, iter->count, iter->period);
}

/* How many frames of a stack are at the sampled instruction: the inlined ones, and their host. */
static guint
count_leaves (const WeftProfile *profile, WeftRow frames)
{
  guint count = 1;

  while (count < _weft_row_length (frames) &&
         weft_frame_get_kind (profile->frames->pdata[_weft_row_get (frames, count - 1)]) ==
             WEFT_FRAME_KIND_INLINED)
    count++;
  return count;
}

/* The addresses of the function's frames, sorted. A caller's lies within its call, so only the
 * leaves' are known to begin an instruction. */
GArray *
_weft_list_addresses (WeftSelection *selection, WeftFunction *function, gboolean only_leaves)
{
  const WeftProfile *profile = selection->profile;
  g_autofree guint8 *is_listed = g_malloc0 (profile->frames->len);
  GArray *addresses = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (WeftStackIter iter = _weft_selection_iterate (selection); _weft_stack_iter_next (&iter);)
    for (guint i = only_leaves ? count_leaves (profile, iter.frames)
                               : _weft_row_length (iter.frames);
         i > 0; i--)
      is_listed[_weft_row_get (iter.frames, i - 1)] = TRUE;
  for (guint id = 0; id < profile->frames->len; id++)
    {
      guint64 address = weft_frame_get_address (profile->frames->pdata[id]);

      if (is_listed[id] && address != 0 &&
          _weft_profile_get_frame_function (profile, id) == function)
        g_array_append_val (addresses, address);
    }
  g_array_sort (addresses, _weft_compare_u64);
  return addresses;
}

static int
compare_lines (gconstpointer first, gconstpointer second)
{
  WeftCost *a = *(WeftCost *const *) first;
  WeftCost *b = *(WeftCost *const *) second;
  int order = strcmp (weft_cost_get_source_file (a), weft_cost_get_source_file (b));

  return order != 0 ? order
                    : (weft_cost_get_line (a) > weft_cost_get_line (b)) -
                          (weft_cost_get_line (a) < weft_cost_get_line (b));
}

static void
keep_line (gpointer key, gpointer row, gpointer lines)
{
  g_ptr_array_add (lines, ((Row *) row)->cost);
}

/* Fills the annotation's lines and instructions. @instructions are in the order of their addresses.
 */
void
_weft_annotation_add_up (WeftAnnotation *self, WeftSelection *selection, WeftFunction *function,
                         GArray *instructions)
{
  const WeftProfile *profile = selection->profile;
  g_autoptr (GHashTable) lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autofree guint *frame_places = g_new0 (guint, profile->frames->len); /* plus one */
  WeftStackIter iter = _weft_selection_iterate (selection);
  Rows rows = { selection, function, lines };
  g_autoptr (GArray) places = place_instructions (self, &rows, instructions);

  while (_weft_stack_iter_next (&iter))
    for (guint i = 0; i < _weft_row_length (iter.frames); i++)
      {
        guint frame = _weft_row_get (iter.frames, i);
        const Place *place;
        gboolean is_self;

        if (profile->frame_functions[frame] != function->item.id)
          continue;
        if (frame_places[frame] == 0)
          frame_places[frame] =
              place_frame (&rows, instructions, places, profile->frames->pdata[frame]) + 1;
        place = &g_array_index (places, Place, frame_places[frame] - 1);
        is_self = i < (place->instruction != NULL ? count_leaves (profile, iter.frames) : 1);
        add_to_row (place->instruction, &iter, is_self);
        for (guint j = 0; j < place->lines->len; j++)
          add_to_row (place->lines->pdata[j], &iter, is_self && j == 0);
      }
  g_hash_table_foreach (lines, keep_line, self->lines);
  g_ptr_array_sort (self->lines, compare_lines);
}
