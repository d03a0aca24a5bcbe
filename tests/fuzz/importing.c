/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "fuzz.h"

/* Has the importer called @format read the bytes, whether it recognizes them or not. */
void
fuzz_import (const char *format, const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (WeftJob) job = job_for_bytes (bytes, NULL);
  g_autoptr (WeftReport) report = weft_report_new ();
  g_autoptr (GError) error = NULL;
  guint n_types;
  const GType *types = weft_get_profile_importer_types (&n_types);
  gboolean succeeded;

  for (guint i = 0; i < n_types; i++)
    {
      g_autoptr (WeftImporter) importer = g_object_new (types[i], NULL);

      if (!g_str_equal (weft_importer_get_name (importer), format))
        continue;
      weft_importer_recognizes (importer, weft_job_get_inputs (job)->pdata[0], NULL, NULL);
      weft_job_set_importer (job, importer);
    }
  succeeded = weft_job_load (job, WEFT_SINK (report), NULL, &error);
  fuzz_check_error (succeeded, error);
  if (succeeded || weft_error_is_damage (error))
    g_variant_unref (weft_report_dup_summary (report, 10));
}
