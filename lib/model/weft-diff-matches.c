/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-diff-names-private.h"
#include "weft-diff-private.h"

/* Decides which functions of different runs are the same. Each step mends the library or the name
 * of some, and those that agree on both in the end are a match. */

typedef enum
{
  BEFORE = 1 << 0,
  AFTER = 1 << 1,
  BOTH = BEFORE | AFTER,
} Sides;

/* One function of one run. The strings are interned, so that pointers can be compared. */
typedef struct
{
  guint run;
  WeftFunction *function;
  gboolean is_heading;
  gboolean is_unnamed;
  gboolean has_namesake; /* in its own run */
  const char *parameters;
  const char *file;    /* without its folder */
  const char *library; /* empty where it does not count */
  const char *name;
  const char *key; /* what a step groups by */
} Member;

typedef struct
{
  WeftDiff *diff;
  GArray *members;
  GStringChunk *strings;
} Matcher;

typedef void (*GroupFunc) (Matcher *self, Member *group, guint length);

static Member *
begin (const Matcher *self)
{
  return _weft_array_begin (self->members);
}

static Member *
end (const Matcher *self)
{
  return begin (self) + self->members->len;
}

static const char *
intern (Matcher *self, const char *text)
{
  return g_string_chunk_insert_const (self->strings, text != NULL ? text : "");
}

static const char *
take (Matcher *self, char *text)
{
  const char *kept = intern (self, text);

  g_free (text);
  return kept;
}

static Sides
get_side (const Matcher *self, const Member *member)
{
  return member->run < self->diff->n_before ? BEFORE : AFTER;
}

static Sides
get_sides (GHashTable *table, const char *key)
{
  return GPOINTER_TO_UINT (g_hash_table_lookup (table, key));
}

static void
add_side (GHashTable *table, const char *key, Sides side)
{
  g_hash_table_insert (table, (gpointer) key, GUINT_TO_POINTER (get_sides (table, key) | side));
}

/* A stored profile has in the name what a recording has in the frame. */
static void
read_name (Matcher *self, Member *member)
{
  WeftFrame *frame = member->function->frame;
  g_autofree char *name = g_strdup (_weft_get_stable_thread (weft_frame_get_name (frame)));
  g_autofree char *stored_file = _weft_cut_place (name);
  const char *path = stored_file != NULL ? stored_file : weft_frame_get_function_file (frame);
  const char *slash = path != NULL ? strrchr (path, '/') : NULL;

  member->name = take (self, _weft_dup_stable_name (name));
  member->parameters = intern (self, weft_frame_get_parameters (frame));
  member->file = intern (self, slash != NULL ? slash + 1 : path);
  member->has_namesake = stored_file != NULL ||
                         !g_str_equal (member->function->item.name, weft_frame_get_name (frame));
}

static void
add_members (Matcher *self, guint run)
{
  const GPtrArray *functions = self->diff->runs[run].selection->profile->functions;
  g_autoptr (GHashTable) libraries = g_hash_table_new (NULL, NULL);

  self->diff->runs[run].matches = g_new (guint, functions->len);
  for (guint id = 0; id < functions->len; id++)
    {
      WeftFunction *function = functions->pdata[id];
      const char *name = _weft_get_stable_thread (weft_frame_get_name (function->frame));
      g_autofree char *holder = _weft_dup_unnamed_library (name);
      const char *path =
          intern (self, holder != NULL ? holder : weft_frame_get_library (function->frame));
      Member member = { .run = run,
                        .function = function,
                        .is_heading = _weft_frame_is_heading (function->frame),
                        .is_unnamed = holder != NULL,
                        .parameters = "",
                        .file = "",
                        .library = g_hash_table_lookup (libraries, path) };

      if (member.library == NULL)
        {
          member.library = *path != '\0' ? take (self, _weft_dup_stable_library (path)) : path;
          g_hash_table_insert (libraries, (gpointer) path, (gpointer) member.library);
        }
      if (member.is_unnamed || member.is_heading)
        member.name = member.is_unnamed ? path : intern (self, name);
      else
        read_name (self, &member);
      g_array_append_val (self->members, member);
    }
}

/* The one library that only @side has, or NULL. */
static const char *
find_only_library (GHashTable *libraries, Sides side)
{
  const char *only = NULL;
  GHashTableIter iter;
  const char *library;
  gpointer sides;

  g_hash_table_iter_init (&iter, libraries);
  while (g_hash_table_iter_next (&iter, (gpointer *) &library, &sides))
    if (GPOINTER_TO_UINT (sides) == side && *library != '[')
      {
        if (only != NULL)
          return NULL;
        only = library;
      }
  return only;
}

/* All unnamed code of a library is one function, "[library]". If each side has one library that
 * the other lacks, that one has been renamed. */
static void
name_unnamed_code (Matcher *self)
{
  g_autoptr (GHashTable) libraries = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  const char *old;
  const char *new;

  for (Member *member = begin (self); member < end (self); member++)
    if (member->is_unnamed)
      {
        add_side (libraries, member->library, get_side (self, member));
        g_hash_table_insert (names, (gpointer) member->library, (gpointer) member->name);
      }
  for (Member *member = begin (self); member < end (self); member++)
    if (g_hash_table_contains (libraries, member->library))
      add_side (libraries, member->library, get_side (self, member));
  old = find_only_library (libraries, BEFORE);
  new = find_only_library (libraries, AFTER);
  if (old != NULL && new != NULL)
    g_hash_table_insert (names, (gpointer) old, g_hash_table_lookup (names, new));
  for (Member *member = begin (self); member < end (self); member++)
    if (member->is_unnamed)
      {
        const char *name = g_hash_table_lookup (names, member->library);

        member->name = name[0] == '[' ? name : take (self, g_strconcat ("[", name, "]", NULL));
        member->library = intern (self, "");
      }
}

/* A library that only one side has may have been renamed, or linked into the program, or left out
 * by a stored profile. Its functions go by their names alone. */
static void
drop_lone_libraries (Matcher *self)
{
  g_autoptr (GHashTable) libraries = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) homes = g_hash_table_new (NULL, NULL);

  for (Member *member = begin (self); member < end (self); member++)
    add_side (libraries, member->library, get_side (self, member));
  for (Member *member = begin (self); member < end (self); member++)
    if (get_sides (libraries, member->library) != BOTH)
      member->library = intern (self, "");
    else if (*member->library != '\0')
      g_hash_table_insert (homes, (gpointer) member->name, (gpointer) member->library);
  for (Member *member = begin (self); member < end (self); member++)
    if (*member->library == '\0' && !member->is_heading &&
        g_hash_table_contains (homes, member->name))
      member->library = g_hash_table_lookup (homes, member->name);
}

/* Stored profiles do not mark headings, such as a process or a Haskell thread. And "f.cold" is a
 * part of f in C, but a function of its own in Go. Other functions show which is meant. */
static void
learn_from_others (Matcher *self)
{
  g_autoptr (GHashTable) headings = g_hash_table_new (NULL, NULL);
  g_autoptr (GHashTable) functions = g_hash_table_new (g_str_hash, g_str_equal);

  for (Member *member = begin (self); member < end (self); member++)
    if (member->is_heading)
      g_hash_table_add (headings, (gpointer) member->name);
    else if (weft_frame_get_library (member->function->frame) != NULL)
      g_hash_table_add (functions, (gpointer) member->name);
  for (Member *member = begin (self); member < end (self); member++)
    member->is_heading |= g_hash_table_contains (headings, member->name) &&
                          !g_hash_table_contains (functions, member->name);
  for (Member *member = begin (self); member < end (self); member++)
    if (!member->is_heading)
      g_hash_table_add (functions, (gpointer) member->name);
  for (Member *member = begin (self); member < end (self); member++)
    if (g_str_has_suffix (member->name, ".cold"))
      {
        const char *whole = take (self, g_strndup (member->name, strlen (member->name) - 5));

        if (g_hash_table_contains (functions, whole))
          member->name = whole;
      }
}

static int
compare_keys (const Member *a, const Member *b)
{
  if (a->is_heading != b->is_heading)
    return a->is_heading - b->is_heading;
  if (a->library != b->library)
    return strcmp (a->library, b->library);
  return a->key != b->key ? strcmp (a->key, b->key) : 0;
}

static int
compare_members (gconstpointer first, gconstpointer second)
{
  const Member *a = first;
  const Member *b = second;
  int order = compare_keys (a, b);

  return order != 0 ? order : (a->run > b->run) - (a->run < b->run);
}

/* Gives @func each group of members with the same library and key. */
static void
for_each_group (Matcher *self, GroupFunc func)
{
  Member *members;

  g_array_sort (self->members, compare_members);
  members = begin (self);
  for (guint first = 0, last = 1; first < self->members->len; last++)
    if (last == self->members->len || compare_keys (&members[first], &members[last]) != 0)
      {
        func (self, members + first, last - first);
        first = last;
      }
}

static void
for_each_name (Matcher *self, GroupFunc func)
{
  for (Member *member = begin (self); member < end (self); member++)
    member->key = member->name;
  for_each_group (self, func);
}

/* Main.step1 and Main.step2 may be the author's names. If one number has vanished and another is
 * new, the compiler has numbered them anew, and no member can be trusted to be itself. */
static void
unite_family (Matcher *self, Member *group, guint length)
{
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  Sides lone = 0;

  for (guint i = 0; i < length; i++)
    add_side (names, group[i].name, get_side (self, &group[i]));
  for (guint i = 0; i < length; i++)
    if (get_sides (names, group[i].name) != BOTH)
      lone |= get_side (self, &group[i]);
  for (guint i = 0; lone == BOTH && i < length; i++)
    group[i].name = group[i].key;
}

static const char *
get_parameters (const Member *member)
{
  return member->parameters;
}

static const char *
get_file (const Member *member)
{
  return member->file;
}

/* Whether a trait tells the namesakes of some run apart, and is known in all runs. Namesakes that
 * differ only in line or address stay one, since a rebuild may swap those. */
static gboolean
tells_apart (const Member *group, guint length, const char *(*get) (const Member *member))
{
  const Member *first = NULL;
  gboolean differs = FALSE;

  for (const Member *member = group; member < group + length; member++)
    if (*get (member) == '\0')
      return FALSE;
    else if (member->has_namesake && (first == NULL || first->run != member->run))
      first = member;
    else if (member->has_namesake)
      differs |= get (first) != get (member);
  return differs;
}

static void
add_parameters (Matcher *self, Member *group, guint length)
{
  if (tells_apart (group, length, get_parameters))
    for (guint i = 0; i < length; i++)
      group[i].name = take (self, g_strconcat (group[i].name, group[i].parameters, NULL));
}

/* Where a stored profile names a function with its parameters, the other runs follow. */
static void
follow_stored_parameters (Matcher *self)
{
  g_autoptr (GHashTable) names = g_hash_table_new (g_str_hash, g_str_equal);

  for (Member *member = begin (self); member < end (self); member++)
    if (*member->parameters == '\0')
      g_hash_table_add (names, (gpointer) member->name);
  for (Member *member = begin (self); member < end (self); member++)
    if (*member->parameters != '\0')
      {
        g_autofree char *whole = g_strconcat (member->name, member->parameters, NULL);

        if (g_hash_table_contains (names, whole))
          member->name = intern (self, whole);
      }
}

static void
add_file (Matcher *self, Member *group, guint length)
{
  if (tells_apart (group, length, get_file))
    for (guint i = 0; i < length; i++)
      group[i].name = take (self, g_strdup_printf ("%s (%s)", group[i].name, group[i].file));
}

static void
add_match (Matcher *self, Member *group, guint length)
{
  WeftMatch match = { .name = g_strdup (group->name), .is_heading = group->is_heading };

  for (const Member *member = group; member < group + length; member++)
    {
      const char *library = weft_frame_get_library (member->function->frame);

      self->diff->runs[member->run].matches[member->function->item.id] = self->diff->matches->len;
      match.library = library != NULL ? library : match.library;
      if (member->run == self->diff->n_runs - 1 && match.function == NULL)
        match.function = member->function;
    }
  g_array_append_val (self->diff->matches, match);
}

static void
mark_processes (WeftDiff *diff, const WeftRun *run)
{
  const GPtrArray *processes = run->selection->profile->processes;

  for (guint id = 0; id < processes->len; id++)
    {
      guint match = run->matches[WEFT_PROCESS (processes->pdata[id])->function];

      g_array_index (diff->matches, WeftMatch, match).is_process = TRUE;
    }
}

void
_weft_diff_match_functions (WeftDiff *diff)
{
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (Member));
  g_autoptr (GStringChunk) strings = g_string_chunk_new (1 << 16);
  Matcher self = { diff, members, strings };

  for (guint i = 0; i < diff->n_runs; i++)
    add_members (&self, i);
  name_unnamed_code (&self);
  learn_from_others (&self);
  follow_stored_parameters (&self);
  drop_lone_libraries (&self);
  for (Member *member = begin (&self); member < end (&self); member++)
    member->key =
        member->is_heading || member->is_unnamed
            ? member->name
            : take (&self, _weft_dup_family_name (
                               member->name, weft_frame_get_category (member->function->frame) ==
                                                 WEFT_FRAME_CATEGORY_HASKELL));
  for_each_group (&self, unite_family);
  for_each_name (&self, add_parameters);
  for_each_name (&self, add_file);
  for_each_name (&self, add_match);
  for (guint i = 0; i < diff->n_runs; i++)
    mark_processes (diff, &diff->runs[i]);
}
