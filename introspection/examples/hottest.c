/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Lists the ten hottest functions of one kernel thread: hottest FILE TID
 * Build it with: cc hottest.c -o hottest $(pkg-config --cflags --libs weft-1) */

#include <weft.h>

static void
print_functions (GVariant *event)
{
  g_autoptr (GVariantIter) functions = NULL;
  GVariant *function;

  g_variant_lookup (event, "functions", "aa{sv}", &functions);
  while (g_variant_iter_loop (functions, "@a{sv}", &function))
    {
      const char *name;
      guint64 samples;

      g_variant_lookup (function, "name", "&s", &name);
      g_variant_lookup (function, "samples", "t", &samples);
      g_print ("%8" G_GUINT64_FORMAT " %s\n", samples, name);
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (WeftJob) job = weft_job_new ();
  g_autoptr (WeftReport) report = weft_report_new ();
  g_autoptr (GFile) file = NULL;
  g_autoptr (WeftInput) input = NULL;
  g_autoptr (GVariant) summary = NULL;
  g_autoptr (GVariant) events = NULL;
  g_autoptr (GError) error = NULL;
  gint64 tid;

  if (argc != 3 || !g_ascii_string_to_signed (argv[2], 10, 0, G_MAXINT, &tid, NULL))
    {
      g_printerr ("Usage: hottest FILE TID\n");
      return 2;
    }
  file = g_file_new_for_commandline_arg (argv[1]);
  input = weft_input_new_for_file (file);
  weft_job_add_input (job, input);
  weft_filter_add_number (weft_job_get_filter (job), WEFT_FILTER_KEY_TID, tid);

  /* After damage, the report holds what was readable. */
  if (!weft_job_load (job, WEFT_SINK (report), NULL, &error))
    {
      g_printerr ("%s\n", error->message);
      if (!weft_error_is_damage (error))
        return 1;
    }
  summary = weft_report_dup_summary (report, 10);
  events = g_variant_lookup_value (summary, "events", NULL);
  if (g_variant_n_children (events) > 0)
    {
      g_autoptr (GVariant) first = g_variant_get_child_value (events, 0);

      print_functions (first);
    }
  return 0;
}
