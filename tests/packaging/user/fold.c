/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Writes a recording's folded stacks: fold FILE OUT */

#include <weft.h>

int
main (int argc, char **argv)
{
  WeftExporter *exporter = weft_registry_lookup_exporter (weft_registry_get_default (), "folded");
  g_autoptr (GFile) from = g_file_new_for_path (argv[1]);
  g_autoptr (GFile) to = g_file_new_for_path (argv[2]);
  g_autoptr (WeftInput) input = weft_input_new_for_file (from);
  g_autoptr (WeftJob) job = weft_job_new ();
  g_autoptr (GError) error = NULL;

  g_assert_nonnull (exporter);
  weft_job_add_input (job, input);
  weft_job_save (job, exporter, to, NULL, &error);
  g_assert_no_error (error);
  return 0;
}
