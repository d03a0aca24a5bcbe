/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "fuzz.h"

/* The input is a byte that chooses the output, a byte of options, and up to three recordings with
 * FUZZ_SEPARATOR between them. They go through the interpreters, the join and an exporter. */

#define MAX_INPUTS 3

static void
add_inputs (WeftJob *job, const guint8 *data, const guint8 *end)
{
  for (guint i = 0; i < MAX_INPUTS; i++)
    {
      const guint8 *stop = memmem (data, end - data, FUZZ_SEPARATOR, strlen (FUZZ_SEPARATOR));
      g_autoptr (GBytes) bytes = g_bytes_new (data, (stop != NULL ? stop : end) - data);
      g_autoptr (GInputStream) stream = stream_for_bytes (bytes, 0);
      g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, "input");

      weft_job_add_input (job, input);
      if (stop == NULL)
        return;
      data = stop + strlen (FUZZ_SEPARATOR);
    }
}

static void
add_options (WeftJob *job, guint8 bits)
{
  static const char symbols[] = "ffffffff81000000 T _text\nffffffff81001000 t schedule\n";
  static char *kallsyms;
  WeftFilter *filter = weft_job_get_filter (job);

  /* What this machine has installed must not change the result. */
  if (kallsyms == NULL)
    kallsyms = fuzz_write_file ("kallsyms", symbols, strlen (symbols));
  weft_job_add_option (job, "kallsyms", kallsyms);
  weft_job_add_option (job, "sysroot", fuzz_get_folder ());
  if (bits & 1)
    weft_job_add_option (job, "green-threads", "true");
  if (bits & 2)
    weft_job_add_option (job, "weight", "samples");
  if (bits & 4)
    weft_job_add_option (job, "clock-offset", bits & 8 ? "-1ms" : "1s");
  if (bits >> 5 == 1)
    weft_filter_set_time_range (filter, 100000, 2000000);
  else if (bits >> 5 == 2)
    weft_filter_add_number (filter, WEFT_FILTER_KEY_PID, 7);
  else if (bits >> 5 == 3)
    weft_filter_add_number (filter, bits & 16 ? WEFT_FILTER_KEY_CAP : WEFT_FILTER_KEY_TID, 1);
  else if (bits >> 5 == 4)
    weft_filter_add_name (filter, WEFT_FILTER_KEY_COMM, "app");
}

static gboolean
write_output (WeftJob *job, GType type, GError **error)
{
  g_autoptr (WeftExporter) exporter = g_object_new (type, NULL);
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM (out);
  gboolean succeeded = weft_job_write (job, exporter, out, NULL, error);

  if (weft_exporter_is_text (exporter) && g_memory_output_stream_get_data_size (memory) > 0)
    g_assert_true (g_utf8_validate_len (g_memory_output_stream_get_data (memory),
                                        g_memory_output_stream_get_data_size (memory), NULL));
  return succeeded;
}

static gboolean
report (WeftJob *job, GError **error)
{
  g_autoptr (WeftReport) sink = weft_report_new ();
  gboolean succeeded = weft_job_load (job, WEFT_SINK (sink), NULL, error);

  if (succeeded || weft_error_is_damage (*error))
    g_variant_unref (weft_report_dup_summary (sink, 10));
  return succeeded;
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (WeftImporter) importer = g_object_new (WEFT_TYPE_RECORDING_IMPORTER, NULL);
  g_autoptr (WeftJob) job = weft_job_new ();
  g_autoptr (GError) error = NULL;
  guint n_types;
  const GType *types = weft_get_exporter_types (&n_types);
  gboolean succeeded;

  if (size < 2)
    return 0;
  weft_job_set_importer (job, importer);
  add_options (job, data[1]);
  add_inputs (job, data + 2, data + size);
  succeeded = data[0] % 16 < n_types ? write_output (job, types[data[0] % 16], &error)
                                     : report (job, &error);
  fuzz_check_error (succeeded, error);
  for (guint i = 0; i < weft_job_get_notices (job)->len; i++)
    fuzz_check_text (weft_notice_get_message (weft_job_get_notices (job)->pdata[i]));
  return 0;
}
