/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <sysprof-capture.h>

#include "log-builder.h"
#include "perf-builder.h"

/* Captures are read back with Sysprof's own library. Takes @input. */
static SysprofCaptureReader *
convert (GBytes *input)
{
  g_autoptr (GBytes) owned = input;
  g_autoptr (WeftJob) job = job_for_bytes (owned, NULL);
  g_autoptr (GBytes) capture = run_job (job, "syscap", NULL);
  g_autofree char *path =
      write_file ("out.syscap", g_bytes_get_data (capture, NULL), g_bytes_get_size (capture));

  return sysprof_capture_reader_new (path);
}

static gboolean
skip_to (SysprofCaptureReader *reader, SysprofCaptureFrameType wanted)
{
  SysprofCaptureFrameType type;

  while (sysprof_capture_reader_peek_type (reader, &type) && type != wanted)
    sysprof_capture_reader_skip (reader);
  return sysprof_capture_reader_peek_type (reader, &type);
}

static GByteArray *
read_symbols (SysprofCaptureReader *reader)
{
  GByteArray *table = g_byte_array_new ();

  while (skip_to (reader, SYSPROF_CAPTURE_FRAME_FILE_CHUNK))
    {
      const SysprofCaptureFileChunk *chunk = sysprof_capture_reader_read_file (reader);

      g_byte_array_append (table, chunk->data, chunk->len);
    }
  sysprof_capture_reader_reset (reader);
  return table;
}

static const char *
look_up (GByteArray *table, int pid, guint64 address)
{
  const struct
  {
    guint64 begin;
    guint64 end;
    guint32 pid;
    guint32 name;
    guint64 tag;
  } *entry = (gconstpointer) table->data;

  while (entry->begin != 0 &&
         !(entry->pid == (guint32) pid && address >= entry->begin && address < entry->end))
    entry++;
  g_assert_cmpuint (entry->begin, !=, 0);
  return (const char *) table->data + entry->name;
}

static void
test_samples (void)
{
  PerfBuilder builder = perf_builder_plain ();
  g_autoptr (GString) deep = g_string_new ("8:2000");
  g_autoptr (GString) seen = g_string_new (NULL);
  g_autoptr (GByteArray) table = NULL;
  SysprofCaptureReader *reader;

  builder.events[0].sample_type |= PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
  for (guint i = 0; i < 2000; i++)
    g_string_append_printf (deep, " 8:%u", 0x1000 + i);
  perf_add (&builder, PERF_RECORD_COMM, 0, "4:1 4:1 s:app p:16");
  perf_add (&builder, PERF_RECORD_COMM, 0, "4:1 4:2 s:helper p:16");
  perf_add (&builder, PERF_RECORD_MMAP, 2, "4:1 4:1 8:0x1000 8:0x1000 8:0 s:/none/a p:16");
  perf_add (&builder, PERF_RECORD_SAMPLE, 2, "8:0x1001 4:1 4:2 8:100 8:20 8:0");
  perf_add (&builder, PERF_RECORD_SAMPLE, 2, "8:0x1002 4:1 4:1 8:200 8:0 8:0");
  perf_add (&builder, PERF_RECORD_SAMPLE, 2, "8:0x1000 4:1 4:1 8:300 8:10 %s", deep->str);
  reader = convert (perf_finish (&builder));
  table = read_symbols (reader);
  g_assert_cmpint (sysprof_capture_reader_get_start_time (reader), ==, 100);
  g_assert_cmpint (sysprof_capture_reader_get_end_time (reader), ==, 300);
  while (skip_to (reader, SYSPROF_CAPTURE_FRAME_SAMPLE))
    {
      const SysprofCaptureSample *sample = sysprof_capture_reader_read_sample (reader);

      g_string_append_printf (seen, "%u %s %s\n", sample->n_addrs,
                              look_up (table, 1, sample->addrs[0]),
                              look_up (table, 1, sample->addrs[sample->n_addrs - 1]));
    }
  g_assert_cmpstr (seen->str, ==,
                   "2 a+0x1 helper\n2 a+0x1 helper\n1023 a+0x0 \xe2\x80\x8b[truncated]\n");
  sysprof_capture_reader_unref (reader);
}

static void
test_marks_are_cut_at_characters (void)
{
  GByteArray *log = g_byte_array_new ();
  const SysprofCaptureMark *mark;
  SysprofCaptureReader *reader;

  log_add_header (log, "1=4 2=10 18=14 44=65535");
  log_add_block (log, 3, 1, 99,
                 "2:44 8:5 2:44 4:7 t:12345678901234567890123456789012345678 x:c3a9 2:1 8:10 4:7 "
                 "2:2 8:30 4:7 2:3 4:0");
  reader = convert (log_finish (log));
  g_assert_true (skip_to (reader, SYSPROF_CAPTURE_FRAME_MARK));
  mark = sysprof_capture_reader_read_mark (reader);
  g_assert_cmpint (mark->frame.time, ==, 10);
  g_assert_cmpint (mark->duration, ==, 20);
  g_assert_cmpstr (mark->group, ==, "Capability 3");
  g_assert_cmpstr (mark->name, ==, "12345678901234567890123456789012345678");
  assert_contains (mark->message, "678\xc3\xa9 thread 7: thread yielding");
  sysprof_capture_reader_unref (reader);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/syscap/samples", test_samples);
  g_test_add_func ("/syscap/marks-are-cut-at-characters", test_marks_are_cut_at_characters);
  return g_test_run ();
}
