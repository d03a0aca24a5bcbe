/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <time.h>
#include <weft.h>

/* Reads a file asynchronously with a C handler on every kind. Prints the records per second, and
 * the most CPU time that one main-loop iteration took, in milliseconds; then the rate of bare
 * emissions. */

static double
get_cpu_milliseconds (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static void
count_record (WeftReader *reader, gpointer record, guint64 *count)
{
  ++*count;
}

static void
on_read (GObject *reader, GAsyncResult *result, gpointer done)
{
  *(gboolean *) done = TRUE;
}

/* What GObject alone allows on this machine: one record, emitted over and over. */
static double
measure_bare_emission (GFile *file)
{
  g_autoptr (WeftReader) reader = weft_reader_open (file, NULL, NULL);
  g_autoptr (WeftRecord) record = weft_reader_next_record (reader, NULL, NULL);
  guint signal = g_signal_lookup (weft_record_get_kind (record), G_OBJECT_TYPE (reader));
  gint64 start = g_get_monotonic_time ();
  guint64 count = 0;

  g_signal_connect (reader, weft_record_get_kind (record), G_CALLBACK (count_record), &count);
  for (guint i = 0; i < 2000000; i++)
    g_signal_emit (reader, signal, 0, record);
  return (double) count * 1e6 / (double) (g_get_monotonic_time () - start);
}

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argv[1]);
  g_autoptr (WeftReader) reader = weft_reader_open (file, NULL, NULL);
  gint64 start = g_get_monotonic_time ();
  gboolean done = FALSE;
  guint64 count = 0;
  double longest = 0;
  guint n_signals;
  g_autofree guint *signals = g_signal_list_ids (G_OBJECT_TYPE (reader), &n_signals);

  for (guint i = 0; i < n_signals; i++)
    g_signal_connect (reader, g_signal_name (signals[i]), G_CALLBACK (count_record), &count);
  weft_reader_read_async (reader, G_PRIORITY_DEFAULT_IDLE, NULL, on_read, &done);
  while (!done)
    {
      double before = get_cpu_milliseconds ();
      double spent;

      g_main_context_iteration (NULL, TRUE);
      spent = get_cpu_milliseconds () - before;
      longest = MAX (longest, spent);
    }
  g_print ("%.0f %.2f\n", (double) count * 1e6 / (double) (g_get_monotonic_time () - start),
           longest);
  g_print ("%.0f\n", measure_bare_emission (file));
  return 0;
}
