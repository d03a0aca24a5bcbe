/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* The model's queries, on profiles small enough to add up in one's head. */

#include <weft-host.h>

typedef struct
{
  WeftProfile *profile;
  GHashTable *frames; /* their ids by name, plus one */
  guint n_frames;
  guint n_stacks;
} Maker;

static void
maker_clear (Maker *self)
{
  g_object_unref (self->profile);
  g_hash_table_unref (self->frames);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Maker, maker_clear)

/* The process "app" has the threads "one" and "two". */
static Maker
start (WeftProfileFlags flags)
{
  Maker self = { weft_profile_new_with_flags (flags),
                 g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };
  WeftSink *sink = WEFT_SINK (self.profile);

  g_assert_true (weft_sink_add_event (sink, 0, "cycles", "count", NULL) &&
                 weft_sink_add_process (sink, 0, 7, "app", NULL) &&
                 weft_sink_add_track (sink, 0, 0, WEFT_TRACK_KIND_THREAD, 7, "one", NULL) &&
                 weft_sink_add_track (sink, 1, 0, WEFT_TRACK_KIND_THREAD, 8, "two", NULL));
  return self;
}

/* Takes @frame. */
static guint
add_frame (Maker *self, WeftFrame *frame)
{
  g_assert_true (weft_sink_add_frame (WEFT_SINK (self->profile), self->n_frames, frame, NULL));
  weft_frame_unref (frame);
  return self->n_frames++;
}

static void
add_stack (Maker *self, guint track, guint64 time, const guint *frames, guint depth, guint64 period)
{
  g_assert_true (
      weft_sink_add_stack (WEFT_SINK (self->profile), self->n_stacks, frames, depth, NULL) &&
      weft_sink_add_sample (WEFT_SINK (self->profile), track, time, -1, 0, self->n_stacks++, period,
                            NULL));
}

/* @path is "root;…;leaf". A function's library is its first letter. */
static void
add (Maker *self, guint track, guint64 time, const char *path, guint64 period)
{
  g_auto (GStrv) names = g_strsplit (path, ";", -1);
  guint depth = g_strv_length (names);
  g_autofree guint *frames = g_new (guint, depth);

  for (guint i = 0; i < depth; i++)
    {
      if (!g_hash_table_contains (self->frames, names[i]))
        g_hash_table_insert (
            self->frames, g_strdup (names[i]),
            GUINT_TO_POINTER (
                add_frame (self, weft_frame_new (WEFT_FRAME_KIND_USER, names[i],
                                                 (char[]){ names[i][0], '\0' }, NULL, NULL, 0))));
      frames[depth - 1 - i] = GPOINTER_TO_UINT (g_hash_table_lookup (self->frames, names[i]));
    }
  add_stack (self, track, time, frames, depth, period);
}

static Maker
make_example (void)
{
  Maker self = start (WEFT_PROFILE_FLAGS_TIMELINE);

  add (&self, 0, 10, "main;parse;copy", 1);
  add (&self, 0, 20, "main;parse;parse;parse;copy", 2);
  add (&self, 0, 30, "main;parse", 4);
  add (&self, 1, 40, "main;print;copy", 8);
  add (&self, 1, 50, "main;print;check;print", 16);
  return self;
}

static void
write_costs (GString *text, GListModel *costs, gboolean descends)
{
  for (guint i = 0; i < g_list_model_get_n_items (costs); i++)
    {
      g_autoptr (WeftCost) cost = g_list_model_get_item (costs, i);
      g_autoptr (GListModel) children = descends ? weft_cost_list_children (cost) : NULL;

      g_string_append_printf (text, "%s%s %" G_GUINT64_FORMAT "/%" G_GUINT64_FORMAT,
                              i > 0 ? ", " : "", weft_cost_get_name (cost),
                              weft_cost_get_self (cost), weft_cost_get_total (cost));
      if (children != NULL)
        {
          write_costs (g_string_append (text, " ("), children, TRUE);
          g_string_append (text, ")");
        }
    }
}

/* Takes @costs. A cost reads "name self/total". */
static void
assert_costs (GListModel *costs, const char *expected)
{
  g_autoptr (GString) text = g_string_new (NULL);

  write_costs (text, costs, TRUE);
  g_object_unref (costs);
  g_assert_cmpstr (text->str, ==, expected);
}

/* Takes @selection. */
static void
assert_tree (WeftSelection *selection, const char *expected)
{
  g_autoptr (WeftCost) root = weft_selection_build_call_tree (selection);

  g_object_unref (selection);
  assert_costs (weft_cost_list_children (root), expected);
}

static void
test_functions (void)
{
  g_auto (Maker) maker = make_example ();
  g_autoptr (WeftSelection) all = weft_profile_select (maker.profile);
  g_autoptr (GRegex) pattern = g_regex_new ("^c", 0, 0, NULL);
  g_autoptr (WeftCost) matches = weft_selection_sum_matches (all, pattern);

  g_assert_cmpuint (weft_selection_get_total (all), ==, 31);
  g_assert_cmpuint (weft_selection_get_n_samples (all), ==, 5);
  assert_costs (weft_selection_list_functions (all),
                "print 16/24, copy 11/11, parse 4/7, main 0/31, check 0/16");
  assert_costs (weft_selection_list_code (all, WEFT_CODE_UNIT_LIBRARY), "p 20/31, c 11/27, m 0/31");
  assert_costs (weft_selection_list_track_costs (all), "two 24/24, one 7/7");
  assert_costs (weft_selection_list_callers (all, weft_selection_find_function (all, "copy")),
                "print 8/8, parse 3/3");
  assert_costs (weft_selection_list_callers (all, weft_selection_find_function (all, "parse")),
                "main 4/7, parse 0/2");
  assert_costs (weft_selection_list_callees (all, weft_selection_find_function (all, "print")),
                "check 0/16, copy 8/8");
  g_assert_cmpuint (weft_cost_get_total (matches), ==, 27);
  g_assert_null (weft_selection_find_function (all, "cop"));
}

static void
test_trees (void)
{
  g_auto (Maker) maker = make_example ();
  g_autoptr (WeftSelection) all = weft_profile_select (maker.profile);
  g_autoptr (WeftSelection) one =
      weft_selection_with_track (all, weft_profile_find_track (maker.profile, "one"));
  g_autoptr (WeftSelection) inverted = weft_selection_with_inverted (all, TRUE);
  WeftFunction *parse = weft_selection_find_function (all, "parse");
  WeftFunction *check = weft_selection_find_function (all, "check");

  assert_tree (g_object_ref (one),
               "app 0/7 (main 0/7 (parse 4/7 (parse 0/2 (parse 0/2 (copy 2/2)), copy 1/1)))");
  assert_tree (weft_selection_with_time_range (inverted, 30, 50),
               "copy 8/8 (print 0/8 (main 0/8 (app 0/8))), parse 4/4 (main 0/4 (app 0/4))");
  assert_tree (weft_selection_with_transform (one, WEFT_TRANSFORM_FOLD_RECURSION, NULL),
               "app 0/7 (main 0/7 (parse 4/7 (copy 3/3)))");
  assert_tree (weft_selection_with_transform (one, WEFT_TRANSFORM_HIDE_FUNCTION, parse),
               "app 0/7 (main 4/7 (copy 3/3))");
  assert_tree (weft_selection_with_transform (all, WEFT_TRANSFORM_HIDE_LIBRARY, parse),
               "app 0/31 (main 4/31 (check 16/16, copy 11/11))");
  assert_tree (weft_selection_with_transform (all, WEFT_TRANSFORM_FOCUS_FUNCTION, check),
               "app 0/16 (check 0/16 (print 16/16))");
  assert_tree (weft_selection_with_transform (all, WEFT_TRANSFORM_FOCUS_LIBRARY, check),
               "app 0/27 (check 0/16 (print 16/16), copy 11/11)");
  assert_tree (weft_selection_with_transform (inverted, WEFT_TRANSFORM_FOCUS_CALLERS, check),
               "check 16/16 (print 0/16 (main 0/16 (app 0/16)))");
  g_assert_cmpuint (weft_selection_get_total (all), ==, 31);
}

/* Adds up, by function, the own cost of the nodes below @node. */
static void
walk (WeftCost *node, guint64 *selves)
{
  g_autoptr (GListModel) children = weft_cost_list_children (node);
  guint64 sum = weft_cost_get_self (node);

  for (guint i = 0; children != NULL && i < g_list_model_get_n_items (children); i++)
    {
      g_autoptr (WeftCost) child = g_list_model_get_item (children, i);

      sum += weft_cost_get_total (child);
      if (weft_cost_get_self (child) > 0)
        selves[weft_cost_get_name (child)[0] - 'a'] += weft_cost_get_self (child);
      walk (child, selves);
    }
  g_assert_cmpuint (sum, ==, weft_cost_get_total (node));
}

/* The expected sums are kept beside the profile as the samples are made. */
static void
test_random (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (15);
  g_auto (Maker) maker = start (WEFT_PROFILE_FLAGS_TIMELINE);
  guint64 selves[6] = { 0 }, totals[6] = { 0 }, in_tree[6] = { 0 };
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (WeftSelection) part = NULL;
  g_autoptr (WeftCost) root = NULL;

  for (guint i = 0; i < 3000; i++)
    {
      g_autoptr (GString) path = g_string_new (NULL);
      guint64 time = g_rand_int_range (random, 0, 1000);
      guint64 period = g_rand_int_range (random, 1, 100);

      for (int depth = g_rand_int_range (random, 1, 9); depth > 0; depth--)
        g_string_append_printf (path, "%c%s", 'a' + g_rand_int_range (random, 0, 6),
                                depth > 1 ? ";" : "");
      add (&maker, i % 2, time, path->str, period);
      for (guint f = 0; f < 6 && time >= 200 && time < 700; f++)
        {
          selves[f] += path->str[path->len - 1] == 'a' + (int) f ? period : 0;
          totals[f] += strchr (path->str, 'a' + (int) f) != NULL ? period : 0;
        }
    }
  all = weft_profile_select (maker.profile);
  part = weft_selection_with_time_range (all, 200, 700);
  root = weft_selection_build_call_tree (part);
  walk (root, in_tree);
  for (guint f = 0; f < 6; f++)
    {
      g_autoptr (WeftCost) cost = weft_selection_sum_function (
          part, weft_selection_find_function (part, (char[]){ 'a' + f, '\0' }));

      g_assert_cmpuint (weft_cost_get_self (cost), ==, selves[f]);
      g_assert_cmpuint (weft_cost_get_total (cost), ==, totals[f]);
      g_assert_cmpuint (in_tree[f], ==, selves[f]);
    }
}

static void
test_namesakes (void)
{
  static const struct
  {
    const char *name, *library, *build_id;
    guint64 start;
    const char *parameters, *file;
    guint line;
  } functions[] = {
    { "alone", "/p", "1", 0x10, "(int)", "a.c", 1 },
    { "work", "/p", "1", 0x20, "(int)", "a.c", 2 },
    { "work", "/p", "1", 0x30, "(double)", "a.c", 3 },
    { "helper", "/p", "1", 0x40, "(long)", "src/a.c", 4 },
    { "helper", "/p", "1", 0x50, "(long)", "src/b.c", 4 },
    { "closure", "/p", "1", 0x60, NULL, "src/a.rs", 5 },
    { "closure", "/p", "1", 0x70, NULL, "src/a.rs", 6 },
    { "init", "/p", "1", 0x80, NULL, "x/a.c", 7 },
    { "init", "/p", "1", 0x90, NULL, "y/a.c", 7 },
    { "clone", "/p", "1", 0xa0 },
    { "clone", "/p", "1", 0xb0 },
    /* An inlined copy, another library's namesake, and the same in another build. */
    { "alone", "/p", "1", 0, NULL, "a.c", 1 },
    { "alone", "/q", "2", 0xc0 },
    { "alone", "/q", "3", 0xd0 },
  };
  g_auto (Maker) maker = start (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) all = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (functions); i++)
    {
      WeftFrame *frame =
          weft_frame_new (functions[i].start != 0 ? WEFT_FRAME_KIND_USER : WEFT_FRAME_KIND_INLINED,
                          functions[i].name, functions[i].library, functions[i].build_id, NULL, 0);

      weft_frame_set_function (frame, functions[i].start, functions[i].parameters,
                               functions[i].file, functions[i].line);
      add_stack (&maker, 0, 0, &(guint){ add_frame (&maker, frame) }, 1, 20 - i);
    }
  all = weft_profile_select (maker.profile);
  assert_costs (weft_selection_list_functions (all),
                "alone 29/29, work(int) 19/19, work(double) 18/18, helper (a.c) 17/17, "
                "helper (b.c) 16/16, closure (a.rs:5) 15/15, alone 15/15, closure (a.rs:6) 14/14, "
                "init (x/a.c:7) 13/13, init (y/a.c:7) 12/12, clone (0xa0) 11/11, "
                "clone (0xb0) 10/10");
  g_assert_cmpstr (weft_item_get_name (WEFT_ITEM (weft_selection_find_function (all, "work"))), ==,
                   "work(int)");
}

static void
test_peaks (void)
{
  g_auto (Maker) maker = start (WEFT_PROFILE_FLAGS_TIMELINE);
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (WeftSelection) late = NULL;
  g_autoptr (GListModel) counters = NULL;
  g_autoptr (WeftCounter) counter = NULL;

  weft_sink_add_counter (WEFT_SINK (maker.profile), 0, 0, "Queue", "Length", "count", NULL);
  for (guint time = 1; time <= 9; time++)
    weft_sink_add_counter_value (WEFT_SINK (maker.profile), 0, time, 100 - time, NULL);
  all = weft_profile_select (maker.profile);
  late = weft_selection_with_time_range (all, 4, 8);
  counters = weft_profile_list_counters (maker.profile);
  counter = g_list_model_get_item (counters, 0);
  g_assert_cmpfloat (weft_selection_get_peak (all, counter), ==, 99);
  g_assert_cmpfloat (weft_selection_get_peak (late, counter), ==, 96);
}

static void
test_empty (void)
{
  g_autoptr (WeftProfile) profile = weft_profile_new ();
  g_autoptr (WeftSelection) all = weft_profile_select (profile);
  g_autoptr (WeftCost) root = weft_selection_build_call_tree (all);
  g_autoptr (GError) error = NULL;

  g_assert_null (weft_selection_get_event (all));
  g_assert_null (weft_cost_list_children (root));
  assert_costs (weft_selection_list_functions (all), "");
  assert_costs (weft_selection_list_activities (all), "");
  g_assert_false (weft_sink_add_process (WEFT_SINK (profile), 0, 1, "late", &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CLOSED);
}

/* As deep as a stack can be, with more frames than 16 bits can number. */
static void
test_deep (void)
{
  g_auto (Maker) maker = start (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (WeftCost) root = NULL;
  g_autoptr (WeftCost) node = NULL;
  guint frames[30000];
  guint depth = 0;

  for (guint i = 0; i < 70000; i++)
    {
      g_autofree char *name = g_strdup_printf ("f%u", i);

      frames[i % G_N_ELEMENTS (frames)] =
          add_frame (&maker, weft_frame_new (WEFT_FRAME_KIND_USER, name, NULL, NULL, NULL, 0));
    }
  add_stack (&maker, 0, 0, frames, G_N_ELEMENTS (frames), 1);
  all = weft_profile_select (maker.profile);
  root = weft_selection_build_call_tree (all);
  node = g_object_ref (root);
  for (GListModel *children; (children = weft_cost_list_children (node)) != NULL; depth++)
    {
      g_object_unref (node);
      node = g_list_model_get_item (children, 0);
      g_object_unref (children);
    }
  g_assert_cmpuint (depth, ==, 1 + G_N_ELEMENTS (frames));
  g_assert_cmpstr (weft_cost_get_name (node), ==, "f60000");
}

static void
test_tracks (void)
{
  g_auto (Maker) maker = start (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (WeftSelection) none = NULL;
  g_autoptr (WeftSelection) again = NULL;

  for (guint id = 2; id < 4; id++)
    g_assert_true (weft_sink_add_track (WEFT_SINK (maker.profile), id, 0, WEFT_TRACK_KIND_THREAD,
                                        (int) id + 7, "one", NULL));
  add (&maker, 2, 10, "main", 5);
  add (&maker, 3, 20, "main", 1);
  g_assert_cmpint (weft_track_get_number (weft_profile_find_track (maker.profile, "one")), ==, 9);
  g_assert_cmpint (weft_track_get_number (weft_profile_find_track (maker.profile, "two")), ==, 8);

  all = weft_profile_select (maker.profile);
  none = weft_selection_with_tracks (all, NULL, 0);
  again = weft_selection_with_all_tracks (none);
  g_assert_cmpuint (weft_selection_get_total (none), ==, 0);
  g_assert_cmpuint (weft_selection_get_total (again), ==, 6);
}

/* Each sample's period is a bit of its own, so that a total says which were selected. */
static Maker
make_lanes (WeftProfileFlags flags)
{
  static const struct
  {
    guint process;
    WeftTrackKind kind;
    int number;
    const char *name;
  } tracks[] = {
    { 0, WEFT_TRACK_KIND_CAPABILITY, 0, "cap0" }, { 0, WEFT_TRACK_KIND_CAPABILITY, 1, "cap1" },
    { 0, WEFT_TRACK_KIND_GREEN_THREAD, 4, "a" },  { 0, WEFT_TRACK_KIND_GREEN_THREAD, 5, "b" },
    { 1, WEFT_TRACK_KIND_THREAD, 9, "other" },    { 2, WEFT_TRACK_KIND_CPU, 0, "cpu0" },
    { 2, WEFT_TRACK_KIND_CPU, 1, "cpu1" },
  };
  static const struct
  {
    guint track;
    int capability;
    int cpu;
    guint stack; /* below "a", "b" or "GC" */
  } samples[] = { { 0, 0, 0, 0 },  { 0, 1, 1, 1 }, { 1, 1, 0, 0 },
                  { 1, -1, 1, 2 }, { 6, 0, 0, 0 }, { 0, 0, 1, 2 } };
  static const char *const roots[] = { "a", "b", "GC" };
  Maker self = start (flags);
  WeftSink *sink = WEFT_SINK (self.profile);

  g_assert_true (weft_sink_add_process (sink, 1, 9, "other", NULL) &&
                 weft_sink_add_process (sink, 2, -1, "Processors", NULL));
  for (guint i = 0; i < G_N_ELEMENTS (tracks); i++)
    g_assert_true (weft_sink_add_track (sink, i + 2, tracks[i].process, tracks[i].kind,
                                        tracks[i].number, tracks[i].name, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (roots); i++)
    {
      add_frame (&self, weft_frame_new (WEFT_FRAME_KIND_ACTIVITY, roots[i], NULL, NULL, NULL, 0));
      g_assert_true (weft_sink_add_stack (sink, i, &i, 1, NULL));
    }
  for (guint i = 0; i < G_N_ELEMENTS (samples); i++)
    g_assert_true (weft_sink_set_capability (sink, samples[i].track, samples[i].capability, NULL) &&
                   weft_sink_add_sample (sink, samples[i].track, 10 + i, samples[i].cpu, 0,
                                         samples[i].stack, 1U << i, NULL));
  return self;
}

static guint64
add_up_tracks (WeftSelection *selection, const char *names)
{
  g_auto (GStrv) list = g_strsplit (names, " ", -1);
  g_autoptr (GPtrArray) tracks = g_ptr_array_new ();
  g_autoptr (WeftSelection) chosen = NULL;

  for (char **name = list; *name != NULL; name++)
    g_ptr_array_add (tracks,
                     weft_profile_find_track (weft_selection_get_profile (selection), *name));
  chosen = weft_selection_with_tracks (selection, (WeftTrack **) tracks->pdata, tracks->len);
  return weft_selection_get_total (chosen);
}

static void
test_kinds_of_track (void)
{
  static const struct
  {
    const char *tracks;
    guint64 total;
    guint64 without_timeline;
  } cases[] = {
    { "one", 1 + 2 + 32, 1 + 2 + 32 },
    { "a", 1 + 4, 1 + 4 },
    { "a b", 1 + 2 + 4, 1 + 2 + 4 },
    { "cap0", 1 + 32, 0 },
    { "cap0 cap1", 1 + 2 + 4 + 32, 0 },
    { "cpu0", 1 + 4 + 16, 0 },
    { "cap1 a", 4, 0 },
    { "one cpu1", 2 + 32, 0 },
    { "b other", 2 + 16, 2 + 16 },
    /* All but one track or process. */
    { "two cap0 cap1 a b other cpu0 cpu1", 4 + 8 + 16, 4 + 8 + 16 },
    { "one two cap0 cap1 b other cpu0 cpu1", 63 - 1 - 4, 63 - 1 - 4 },
    { "one two cap0 a b other cpu0 cpu1", 63 - 2 - 4, 63 },
    { "other cpu0 cpu1", 16, 16 },
  };
  g_auto (Maker) kept = make_lanes (WEFT_PROFILE_FLAGS_TIMELINE);
  g_auto (Maker) summed = make_lanes (WEFT_PROFILE_FLAGS_NONE);
  g_autoptr (WeftSelection) all = weft_profile_select (kept.profile);
  g_autoptr (WeftSelection) sums = weft_profile_select (summed.profile);
  g_autoptr (WeftSelection) middle = weft_selection_with_time_range (all, 11, 15);

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_test_message ("%s", cases[i].tracks);
      g_assert_cmpuint (add_up_tracks (all, cases[i].tracks), ==, cases[i].total);
      g_assert_cmpuint (add_up_tracks (middle, cases[i].tracks), ==, cases[i].total & ~(1U + 32));
      g_assert_cmpuint (add_up_tracks (sums, cases[i].tracks), ==, cases[i].without_timeline);
    }
}

static void
test_foreign_function (void)
{
  g_auto (Maker) one = make_example ();
  g_auto (Maker) other = make_example ();
  g_autoptr (WeftSelection) own = weft_profile_select (one.profile);
  g_autoptr (WeftSelection) foreign = weft_profile_select (other.profile);
  WeftFunction *copy = weft_selection_find_function (own, "copy");

  g_assert_true (weft_profile_has_item (one.profile, WEFT_ITEM (copy)));
  g_assert_false (weft_profile_has_item (other.profile, WEFT_ITEM (copy)));
  g_test_expect_message ("Weft", G_LOG_LEVEL_CRITICAL, "*weft_selection_list_callers*");
  g_assert_null (weft_selection_list_callers (foreign, copy));
  g_test_assert_expected_messages ();
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/profile/functions", test_functions);
  g_test_add_func ("/profile/trees", test_trees);
  g_test_add_func ("/profile/random", test_random);
  g_test_add_func ("/profile/namesakes", test_namesakes);
  g_test_add_func ("/profile/peaks", test_peaks);
  g_test_add_func ("/profile/tracks", test_tracks);
  g_test_add_func ("/profile/kinds-of-track", test_kinds_of_track);
  g_test_add_func ("/profile/foreign-function", test_foreign_function);
  g_test_add_func ("/profile/empty", test_empty);
  g_test_add_func ("/profile/deep", test_deep);
  return g_test_run ();
}
