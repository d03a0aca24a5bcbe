/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-frame-table-private.h"
#include "weft-profile-private.h"

/* Decides which frames are one function, and gives each function a name of its own.
 *
 * Frames that agree on their function's identity are a candidate. Candidates that would read alike
 * are told apart by the least that does it. Those that still read alike, such as the same function
 * in two builds of a library, become one. */

typedef struct _Candidate Candidate;

struct _Candidate
{
  WeftFrame *frame;
  Candidate *original; /* of which this is an inlined copy, or NULL */
  gboolean shows_parameters;
  char *place; /* shown in parentheses after the name, or NULL */
  char *trait; /* what it is being told apart by */
  guint function;
};

typedef enum
{
  BY_PARAMETERS,
  BY_FILE_NAME,
  BY_LINE,
  BY_PATH,
  BY_ADDRESS,
  N_TRAITS
} Trait;

static void
candidate_free (gpointer data)
{
  Candidate *candidate = data;

  g_free (candidate->place);
  g_free (candidate->trait);
  g_free (candidate);
}

static gboolean
same_function (gconstpointer a, gconstpointer b)
{
  return _weft_frame_equal_function (a, b) &&
         _weft_frame_is_heading ((WeftFrame *) a) == _weft_frame_is_heading ((WeftFrame *) b);
}

static WeftFrame *
get_frame (gconstpointer element)
{
  return (*(Candidate *const *) element)->frame;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  int order = strcmp (weft_frame_get_name (get_frame (a)), weft_frame_get_name (get_frame (b)));

  if (order == 0)
    order =
        g_strcmp0 (weft_frame_get_library (get_frame (a)), weft_frame_get_library (get_frame (b)));
  return order != 0 ? order
                    : g_strcmp0 (weft_frame_get_build_id (get_frame (a)),
                                 weft_frame_get_build_id (get_frame (b)));
}

static int
compare_definitions (gconstpointer a, gconstpointer b)
{
  guint first = weft_frame_get_function_line (get_frame (a));
  guint second = weft_frame_get_function_line (get_frame (b));

  return first != second ? (first > second) - (first < second)
                         : g_strcmp0 (weft_frame_get_function_file (get_frame (a)),
                                      weft_frame_get_function_file (get_frame (b)));
}

static int
compare_traits (gconstpointer a, gconstpointer b)
{
  return g_strcmp0 ((*(Candidate *const *) a)->trait, (*(Candidate *const *) b)->trait);
}

/* How many at the start of a sorted row are equal. */
static guint
count_equal (Candidate **row, guint length, GCompareFunc compare)
{
  guint count = 1;

  while (count < length && compare (row, row + count) == 0)
    count++;
  return count;
}

static gboolean
may_be_copy (WeftFrame *copy, WeftFrame *original)
{
  const char *first = weft_frame_get_parameters (copy);
  const char *second = weft_frame_get_parameters (original);

  return weft_frame_get_function_start (copy) == 0 &&
         (first == NULL || second == NULL || g_str_equal (first, second));
}

/* Among candidates with one definition: the inlined copies join the one that stands by itself. */
static void
join_copies (Candidate **row, guint length)
{
  Candidate *original = NULL;
  guint n_originals = 0;

  for (guint i = 0; i < length; i++)
    if (weft_frame_get_function_start (row[i]->frame) != 0)
      {
        original = row[i];
        n_originals++;
      }
  for (guint i = 0; n_originals == 1 && i < length; i++)
    if (may_be_copy (row[i]->frame, original->frame))
      row[i]->original = original;
}

static char *
dup_trait (WeftFrame *frame, Trait trait)
{
  const char *file = weft_frame_get_function_file (frame);
  const char *slash = file != NULL && trait != BY_PATH ? strrchr (file, '/') : NULL;
  guint64 start = weft_frame_get_function_start (frame);
  guint line = weft_frame_get_function_line (frame);

  if (trait == BY_PARAMETERS)
    return g_strdup (weft_frame_get_parameters (frame));
  if (trait == BY_ADDRESS)
    return start != 0 ? g_strdup_printf ("0x%" G_GINT64_MODIFIER "x", start) : NULL;
  if (slash != NULL)
    file = slash + 1;
  return file != NULL && line != 0 && trait != BY_FILE_NAME ? g_strdup_printf ("%s:%u", file, line)
                                                            : g_strdup (file);
}

static void
tell_apart (Candidate **row, guint length, Trait trait)
{
  gboolean differs;

  if (length < 2 || trait == N_TRAITS)
    return;
  for (guint i = 0; i < length; i++)
    {
      g_free (row[i]->trait);
      row[i]->trait = dup_trait (row[i]->frame, trait);
    }
  qsort (row, length, sizeof *row, compare_traits);
  differs = count_equal (row, length, compare_traits) < length;
  for (guint i = 0; differs && i < length; i++)
    if (trait == BY_PARAMETERS)
      row[i]->shows_parameters = row[i]->trait != NULL;
    else if (row[i]->trait != NULL)
      {
        g_free (row[i]->place);
        row[i]->place = g_strdup (row[i]->trait);
      }
  for (guint first = 0, count; first < length; first += count)
    {
      count = count_equal (row + first, length - first, compare_traits);
      tell_apart (row + first, count, trait + 1);
    }
}

static void
name_namesakes (Candidate **row, guint length)
{
  guint n_left = 0;

  qsort (row, length, sizeof *row, compare_definitions);
  for (guint first = 0, count; first < length; first += count)
    {
      count = count_equal (row + first, length - first, compare_definitions);
      join_copies (row + first, count);
    }
  for (guint i = 0; i < length; i++)
    if (row[i]->original == NULL)
      row[n_left++] = row[i];
  tell_apart (row, n_left, BY_PARAMETERS);
}

static void
name_candidates (const GPtrArray *candidates)
{
  g_autofree Candidate **sorted = g_memdup2 (candidates->pdata, candidates->len * sizeof *sorted);

  if (candidates->len > 0)
    qsort (sorted, candidates->len, sizeof *sorted, compare_names);
  for (guint first = 0, count; first < candidates->len; first += count)
    {
      count = count_equal (sorted + first, candidates->len - first, compare_names);
      name_namesakes (sorted + first, count);
    }
}

static guint
function_hash (gconstpointer function)
{
  return g_str_hash (((const WeftItem *) function)->name);
}

static gboolean
read_alike (gconstpointer first, gconstpointer second)
{
  const WeftFunction *a = first;
  const WeftFunction *b = second;

  return g_str_equal (a->item.name, b->item.name) &&
         g_strcmp0 (weft_frame_get_library (a->frame), weft_frame_get_library (b->frame)) == 0 &&
         _weft_frame_is_heading (a->frame) == _weft_frame_is_heading (b->frame);
}

static guint
find_function (WeftProfile *self, GHashTable *known, const char *name, WeftFrame *frame)
{
  WeftFunction *function =
      g_hash_table_lookup (known, &(WeftFunction){ .item.name = (char *) name, .frame = frame });

  if (function == NULL)
    {
      function =
          _weft_item_declare (self->functions, WEFT_TYPE_FUNCTION, self->functions->len, name);
      function->frame = weft_frame_ref (frame);
      g_hash_table_add (known, function);
    }
  return function->item.id;
}

static char *
dup_name (const Candidate *candidate)
{
  GString *name = g_string_new (weft_frame_get_name (candidate->frame));

  if (candidate->shows_parameters)
    g_string_append (name, weft_frame_get_parameters (candidate->frame));
  if (candidate->place != NULL)
    g_string_append_printf (name, " (%s)", candidate->place);
  return g_string_free (name, FALSE);
}

void
_weft_profile_make_functions (WeftProfile *self)
{
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func (candidate_free);
  g_autoptr (GHashTable) by_identity = g_hash_table_new (_weft_frame_hash_function, same_function);
  g_autoptr (GHashTable) known = g_hash_table_new (function_hash, read_alike);
  g_autofree Candidate **by_frame = g_new (Candidate *, self->frames->len);

  for (guint id = 0; id < self->frames->len; id++)
    {
      WeftFrame *frame = self->frames->pdata[id];

      by_frame[id] = g_hash_table_lookup (by_identity, frame);
      if (by_frame[id] == NULL)
        {
          by_frame[id] = g_memdup2 (&(Candidate){ frame }, sizeof (Candidate));
          g_ptr_array_add (candidates, by_frame[id]);
          g_hash_table_insert (by_identity, frame, by_frame[id]);
        }
      else if (weft_frame_get_kind (by_frame[id]->frame) == WEFT_FRAME_KIND_INLINED)
        {
          by_frame[id]->frame = frame;
        }
    }
  name_candidates (candidates);

  for (guint i = 0; i < candidates->len; i++)
    {
      Candidate *candidate = candidates->pdata[i];
      const Candidate *original = candidate->original != NULL ? candidate->original : candidate;
      g_autofree char *name = dup_name (original);

      candidate->function = find_function (self, known, name, original->frame);
    }
  self->frame_functions = g_new (guint, self->frames->len);
  for (guint id = 0; id < self->frames->len; id++)
    self->frame_functions[id] = by_frame[id]->function;

  for (guint id = 0; id < self->processes->len; id++)
    {
      WeftProcess *process = self->processes->pdata[id];
      g_autoptr (WeftFrame) heading =
          weft_frame_new (WEFT_FRAME_KIND_LABEL, process->item.name, NULL, NULL, NULL, 0);

      process->function = find_function (self, known, process->item.name, heading);
    }
}
