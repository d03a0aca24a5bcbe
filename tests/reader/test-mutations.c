/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "support.h"

/* Cuts and alters real files. Whatever comes of it, nothing may crash, hang, leak or warn. */

static void
consume (GBytes *bytes, gboolean must_fail)
{
  g_autoptr (GInputStream) stream = stream_for_bytes (bytes, 0);
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftReader) reader = weft_reader_open_stream (stream, NULL, &error);
  g_autoptr (WeftJob) job = job_for_bytes (
      bytes, (const char *[]){ "kallsyms", g_test_get_filename (G_TEST_DIST, "meson.build", NULL),
                               "sysroot", g_test_get_dir (G_TEST_DIST), NULL });
  g_autoptr (GVariant) summary = NULL;

  if (reader != NULL)
    {
      weft_reader_dump (reader, out,
                        g_bytes_get_size (bytes) % 2 == 0 ? WEFT_DUMP_FLAGS_JSON
                                                          : WEFT_DUMP_FLAGS_ESCAPE,
                        NULL, &error);
      summary = weft_reader_summarize (reader, NULL, NULL);
      g_assert_true (summary != NULL || error != NULL);
    }
  g_assert_true (error == NULL
                     ? !must_fail
                     : error->domain == WEFT_ERROR && g_utf8_validate (error->message, -1, NULL));
  g_clear_error (&error);
  g_bytes_unref (run_job (job, "syscap", &error));
  g_assert_true (error == NULL ? !must_fail : error->domain == WEFT_ERROR);
}

static void
test_mutations (gconstpointer path)
{
  g_autoptr (GBytes) whole = load_fixture (path);
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_test_thorough () ? g_test_rand_int () : 1);
  int size = (int) g_bytes_get_size (whole);

  for (guint round = 0; round < (g_test_thorough () ? 3000 : 60); round++)
    {
      g_autoptr (GBytes) cut =
          g_bytes_new_from_bytes (whole, 0, g_rand_int_range (rand, 0, size - 1));
      guint8 *data = g_memdup2 (g_bytes_get_data (whole, NULL), size);
      g_autoptr (GBytes) altered = g_bytes_new_take (data, size - round % 2);

      /* Half of the changes fall near the ends, where the headers are. */
      for (int left = g_rand_int_range (rand, 1, 30); left > 0; left--)
        {
          int place = g_rand_boolean (rand)
                          ? g_rand_int_range (rand, 0, size)
                          : (size + g_rand_int_range (rand, -4000, 4000) / (1 + left % 8)) % size;

          data[place] = g_rand_boolean (rand) ? g_rand_int_range (rand, 0, 256) : 0xff * (left % 2);
        }
      consume (cut, TRUE);
      consume (altered, FALSE);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/mutations/perf", "fixtures/spin.data", test_mutations);
  g_test_add_data_func ("/mutations/tracepoints", "fixtures/tracepoint.data", test_mutations);
  g_test_add_data_func ("/mutations/eventlog", "../data/samples/queens.eventlog", test_mutations);
  return g_test_run ();
}
