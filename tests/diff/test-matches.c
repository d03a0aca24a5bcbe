/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "runs.h"

/* Which functions of two builds are the same. A side is a list of "NAME|LIBRARY|PARAMETERS|FILE",
 * whose first function has 1 sample, the next 2, then 4. The result has "NAME BEFORE AFTER" for
 * each match, by the alphabet. */

typedef struct
{
  const char *before;
  const char *after;
  const char *result;
} Case;

static const Case cases[] = {
  /* Paths, versions and a renamed program. */
  { "f|/a/old;g|/lib/libz.so.1.2", "f|/b/new;g|/usr/lib/libz.so.1.3", "f 1 1;g 2 2" },
  { "f|p;f|libz.so", "f|libz.so;f|p", "f 1 2;f 2 1" },
  { "f|p;g|libz.so", "f;g", "f 1 1;g 2 2" },
  { "f|p;gone|p", "f|p;new|p", "f 1 1;gone 2 0;new 0 2" },
  { "v1|p", "v2|p", "v1 1 0;v2 0 1" },
  /* Copies that a compiler made. */
  { "f.constprop.0|p;f.cold|p", "f.isra.0.part.3|p", "f 3 1" },
  { "f.llvm.1234|p;g() [clone .isra.0]|p", "f.llvm.987|p;g()|p", "f 1 1;g() 2 2" },
  { "main.cold|p;main.part|p", "main.cold|p;main.part|p", "main.cold 1 1;main.part 2 2" },
  { "a::f::h0123456789abcdef|p-0123456789abcdef", "a::f::hfedcba9876543210|p-fedcba9876543210",
    "a::f 1 1" },
  { "a[0123456789abcdef]::f", "a[fedcba9876543210]::f", "a::f 1 1" },
  { "f::{lambda(int)#1}::operator()", "f::{lambda(int)#2}::operator()",
    "f::{lambda(int)}::operator() 1 1" },
  { "A$$Lambda$12/0x000000080.run", "A$$Lambda$14/0x0000000c0.run", "A$$Lambda.run 1 1" },
  /* GHC. */
  { "app-0.1-inplace:Lib.f|libHSapp-0.1-inplace-ghc9.0.2.so",
    "app-0.2-8Hk3aB:Lib.f|libHSapp-0.2-8Hk3aB-ghc9.6.6.so", "Lib.f 1 1" },
  { "appzm0zi1zm3xK_Lib_f_info", "appzm0zi2zm8Hk_Lib_f_info", "Lib_f_info 1 1" },
  { "Main.main3;Main.main4", "Main.main4;Main.main5", "Main.main 3 3" },
  { "Main.$wgo_s2Xy;Main.lvl1_r3aB", "Main.$wgo_s3a1;Main.lvl7_r4zz",
    "Main.$wgo 1 1;Main.lvl 2 2" },
  { "Main.step1;Main.step2", "Main.step2;Main.step1", "Main.step1 1 2;Main.step2 2 1" },
  { "Main.step1", "Main.step1;Main.step2", "Main.step1 1 1;Main.step2 0 2" },
  /* Code without names. */
  { "libz.so.1+0x10|/l/libz.so.1;libz.so.1+0x20|/l/libz.so.1", "libz.so.1+0x90|/l/libz.so.1",
    "[libz.so.1] 3 1" },
  { "old+0x10|/a/old;libz.so+0x1|libz.so", "new+0x44|/b/new;libz.so+0x2",
    "[libz.so] 2 2;[new] 1 1" },
  /* Namesakes, also where one side has sampled only one of them. */
  { "f|p|(int);f|p|(char)", "f|p|(char)", "f(char) 2 1;f(int) 1 0" },
  { "f|p||/x/a.c;f|p||/x/b.c", "f|p||/y/b.c;f|p||/y/a.c", "f (a.c) 1 2;f (b.c) 2 1" },
  { "f|p|(int)|a.c", "f|p|(long)|b.c", "f 1 1" },
  { "f|p;f|p", "f|p;f|p", "f 3 3" },
  { "f|p;f|p", "f|p", "f 3 1" },
  /* A stored profile has their distinctions in its names, if it has sampled both. */
  { "f(int)|p;f(char)|p", "f|p|(char)", "f(char) 2 1;f(int) 1 0" },
  { "f|p", "f|p|(int);f|p|(char)", "f 1 3" },
  { "f (a.c)|p;f (b.c)|p", "f|p||/y/b.c", "f (a.c) 1 0;f (b.c) 2 1" },
  { "f (0x10)|p;f (0x20)|p", "f|p;f|p", "f 3 3" },
  { "run (app.py:10);run (app.py:12)", "run (app.py:14)", "run 3 1" },
  { "thread 4;thread 7;thread w 1", "thread 5;thread w 1",
    "thread w 1 4 2;threads without a label 3 1" },
};

static WeftSelection *
make_run (const char *text, guint64 start)
{
  g_auto (GStrv) functions = g_strsplit (text, ";", -1);
  Run run = run_begin (1);

  for (guint i = 0; functions[i] != NULL; i++)
    {
      g_autofree char *padded = g_strconcat (functions[i], "|||", NULL);
      g_auto (GStrv) parts = g_strsplit (padded, "|", -1);
      g_autoptr (WeftFrame) frame = weft_frame_new (
          WEFT_FRAME_KIND_USER, parts[0], *parts[1] != '\0' ? parts[1] : NULL, NULL, NULL, 0);

      weft_frame_set_function (frame, start + i, *parts[2] != '\0' ? parts[2] : NULL,
                               *parts[3] != '\0' ? parts[3] : NULL, 0);
      run_add (&run, frame, 1 << i);
    }
  return run_end (&run);
}

static int
compare_texts (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
test_case (gconstpointer data)
{
  const Case *item = data;
  g_autoptr (WeftSelection) before = make_run (item->before, 0x1000);
  g_autoptr (WeftSelection) after = make_run (item->after, 0x2000);
  g_autoptr (WeftDiff) diff = weft_diff_new (&before, 1, &after, 1);
  g_autoptr (GListModel) changes = weft_diff_list_changes (diff, WEFT_DIFF_FIGURE_FUNCTION_SELF);
  g_autoptr (GPtrArray) rows = g_ptr_array_new_null_terminated (1, g_free, TRUE);
  g_autofree char *result = NULL;

  for (guint i = 0; i < g_list_model_get_n_items (changes); i++)
    {
      g_autoptr (WeftChange) change = g_list_model_get_item (changes, i);

      g_ptr_array_add (rows, g_strdup_printf ("%s %.0f %.0f", weft_change_get_name (change),
                                              weft_change_get_before (change),
                                              weft_change_get_after (change)));
    }
  g_ptr_array_sort (rows, compare_texts);
  result = g_strjoinv (";", (char **) rows->pdata);
  g_assert_cmpstr (result, ==, item->result);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strdup_printf ("/matches/%u", i);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  return g_test_run ();
}
