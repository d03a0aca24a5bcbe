/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "fuzz.h"

/* Stands in for libFuzzer: each file in the folders that are given is one test of the target. */

static void
test_file (gconstpointer path)
{
  g_autofree char *text = NULL;
  g_autofree guint8 *data = NULL;
  gsize size;

  g_assert_true (g_file_get_contents (path, &text, &size, NULL));
  /* Without the NUL at its end, behind which a read too far would hide. */
  data = g_memdup2 (text, size);
  LLVMFuzzerTestOneInput (data, size);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  LLVMFuzzerInitialize (&argc, &argv);
  g_assert_cmpint (argc, >, 1);
  for (int i = 1; i < argc; i++)
    {
      g_autoptr (GDir) dir = g_dir_open (argv[i], 0, NULL);
      const char *name;

      g_assert_nonnull (dir);
      while ((name = g_dir_read_name (dir)) != NULL)
        {
          g_autofree char *test = g_strconcat ("/replay/", name, NULL);

          g_test_add_data_func_full (test, g_build_filename (argv[i], name, NULL), test_file,
                                     g_free);
        }
    }
  return g_test_run ();
}
