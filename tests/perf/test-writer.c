/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "perf-builder.h"

#define N_SAMPLE_BITS 25

static GOutputStream *
new_stream (void)
{
  return g_memory_output_stream_new_resizable ();
}

static GBytes *
finish (WeftPerfWriter *writer, GOutputStream *stream)
{
  g_autoptr (GError) error = NULL;

  weft_perf_writer_finish (writer, NULL, &error);
  g_assert_no_error (error);
  g_output_stream_close (stream, NULL, NULL);
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
}

static void
add (WeftPerfWriter *writer, const char *kind, const char *fields)
{
  g_autoptr (GError) error = NULL;

  weft_perf_writer_add_fields (writer, kind, g_variant_new_parsed (fields), NULL, &error);
  g_assert_no_error (error);
}

/* A writer with the header of a file that @builder makes. */
static WeftPerfWriter *
new_writer (PerfBuilder builder, GOutputStream *stream, gboolean is_pipe)
{
  g_autoptr (GBytes) empty = NULL;
  g_autoptr (WeftReader) reader = NULL;

  builder.data = g_byte_array_new ();
  empty = perf_finish (&builder);
  reader = open_bytes (empty, 0, WEFT_ORDER_FILE);
  return (is_pipe ? weft_perf_writer_new_pipe : weft_perf_writer_new) (
      stream, weft_perf_reader_get_header (WEFT_PERF_READER (reader)));
}

static const char *const sample_fields =
    "{'id': <7>, 'ip': <101>, 'pid': <11>, 'tid': <12>, 'time': <103>, 'addr': <104>, 'stream_id': "
    "<105>, 'cpu': <3>, 'period': <106>,"
    " 'time_enabled': <107>, 'time_running': <108>, 'counters': <[{'value': <109>, 'id': <7>, "
    "'lost': <110>}]>,"
    " 'callchain': <@at [111, 112]>, 'raw': <'abcd'>, 'branch_hw_index': <113>, 'branches': "
    "<[{'from': <114>, 'to': <115>, 'cycles': <9>, 'predicted': <true>}]>,"
    " 'user_regs': <@at [116, 117]>, 'user_stack': <'12345678'>, 'weight': <118>, 'weight2': "
    "<119>, 'weight3': <120>, 'data_source': <121>, 'transaction': <122>,"
    " 'interrupt_regs': <@at [123]>, 'phys_addr': <124>, 'cgroup': <125>, 'data_page_size': <126>, "
    "'code_page_size': <127>, 'aux': <'ABCDEFGH'>}";

/* What each bit of sample_type must bring back. */
static const char *const sample_json[N_SAMPLE_BITS] = {
  "'ip':'0x65'",
  "'pid':11,'tid':12",
  "'time':103",
  "'addr':'0x68'",
  "'value':109",
  "'callchain':['0x6f','0x70']",
  "'id':'0x7'",
  "'cpu':3",
  "'period':106",
  "'stream_id':'0x69'",
  "'raw':",
  "'0x73','mispredicted':false,'predicted':true,'in_transaction':false,'aborted':false,'cycles':9",
  "'user_regs':['0x74','0x75']",
  "'user_stack':",
  "'weight':118",
  "'data_source':'0x79'",
  "'id':'0x7'",
  "'transaction':'0x7a'",
  "'interrupt_regs':['0x7b']",
  "'phys_addr':'0x7c'",
  "'aux':",
  "'cgroup':'0x7d'",
  "'data_page_size':126",
  "'code_page_size':127",
  "'weight2':119,'weight3':120"
};

static void
test_any_sample_type (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (9);

  for (guint round = 0; round < 500; round++)
    {
      Event event = { "e",
                      .id = 7,
                      .sample_type = g_rand_int_range (random, 0, 1 << N_SAMPLE_BITS),
                      .read_format = g_rand_int_range (random, 0, 32),
                      .branch_type = round % 3 == 0 ? 1 << 17 | 1 << 19 : 0,
                      .user_regs = 5,
                      .interrupt_regs = 8,
                      .flags = FLAG_SAMPLE_ID_ALL };
      g_autoptr (GOutputStream) stream = new_stream ();
      g_autoptr (WeftPerfWriter) writer = new_writer (
          (PerfBuilder){ .big_endian = round % 2 == 1, .n_events = 1, .events = { event } }, stream,
          round % 4 < 2);
      g_autoptr (GBytes) file = NULL;
      g_autoptr (GError) error = NULL;
      g_autofree char *json = NULL;

      add (writer, "comm",
           "{'pid': <1>, 'tid': <2>, 'comm': <'12345678'>, 'is_exec': <true>, 'time': <50>}");
      add (writer, "sample", sample_fields);
      file = finish (writer, stream);
      json = bytes_to_json (file, 0, WEFT_ORDER_FILE, NULL, &error);
      g_assert_no_error (error);
      assert_contains (json, "'comm':'12345678','is_exec':true");
      if (event.sample_type & PERF_SAMPLE_TIME)
        assert_contains (json, "'time':50");
      for (guint bit = 0; bit < N_SAMPLE_BITS; bit++)
        if ((event.sample_type >> bit) & 1)
          assert_contains (json, sample_json[bit]);
    }
}

static void
assert_holds (GBytes *file, GByteArray *part)
{
  g_assert_nonnull (
      memmem (g_bytes_get_data (file, NULL), g_bytes_get_size (file), part->data, part->len));
}

/* The expected bytes come from the format's description. */
static void
test_bytes (void)
{
  for (int big_endian = 0; big_endian < 2; big_endian++)
    {
      PerfBuilder builder = {
        .big_endian = big_endian,
        .n_events = 1,
        .events = { { "e", .id = 7, .flags = FLAG_SAMPLE_ID_ALL,
                      .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                     PERF_SAMPLE_CPU | PERF_SAMPLE_RAW | PERF_SAMPLE_STACK_USER } }
      };
      g_autoptr (GOutputStream) stream = new_stream ();
      g_autoptr (WeftPerfWriter) writer = new_writer (builder, stream, FALSE);
      g_autoptr (GByteArray) expected = g_byte_array_new ();
      g_autoptr (GBytes) file = NULL;

      add (writer, "sample",
           "{'pid': <1>, 'tid': <2>, 'time': <3>, 'cpu': <4>, 'raw': <'a'>, 'user_stack': <'b'>, "
           "'exact_ip': <true>}");
      add (writer, "mmap",
           "{'pid': <1>, 'tid': <2>, 'addr': <5>, 'length': <6>, 'build_id': <'0aff'>, "
           "'protection': <5>, 'filename': <'/'>}");
      add (writer, "switch",
           "{'pid': <1>, 'tid': <2>, 'other_pid': <8>, 'other_tid': <9>, 'is_out': <true>}");
      file = finish (writer, stream);
      builder.data = expected;
      perf_add (&builder, PERF_RECORD_SAMPLE, 0x4002,
                "8:7 4:1 4:2 8:3 4:4 4:0 4:4 1:97 p:3 8:8 1:98 p:7 8:1");
      perf_add (&builder, PERF_RECORD_MMAP2, 0x4002,
                "4:1 4:2 8:5 8:6 8:0 1:2 p:3 1:10 1:255 p:18 4:5 4:0 1:47 p:7 4:1 4:2 8:0 8:0 8:7");
      perf_add (&builder, PERF_RECORD_SWITCH_CPU_WIDE, 0x2000, "4:8 4:9 4:1 4:2 8:0 8:0 8:7");
      assert_holds (file, expected);
    }
}

static void
test_copy (void)
{
  g_autoptr (GBytes) original = load_fixture ("fixtures/tracepoint.data");
  g_autofree char *expected = bytes_to_json (original, 0, WEFT_ORDER_FILE, "sample", NULL);

  for (int is_pipe = 0; is_pipe < 2; is_pipe++)
    {
      g_autoptr (WeftReader) reader = open_bytes (original, 0, WEFT_ORDER_FILE);
      g_autoptr (GPtrArray) records = pull_records (reader, NULL, NULL);
      g_autoptr (GOutputStream) stream = new_stream ();
      g_autoptr (WeftPerfWriter) writer =
          (is_pipe ? weft_perf_writer_new_pipe : weft_perf_writer_new) (stream, NULL);
      g_autoptr (GBytes) file = NULL;
      g_autofree char *json = NULL;

      for (guint i = 0; i < records->len; i++)
        g_assert_true (weft_perf_writer_add_record (writer, records->pdata[i], NULL, NULL));
      file = finish (writer, stream);
      json = bytes_to_json (file, 0, WEFT_ORDER_FILE, "sample", NULL);
      assert_contains (json, "'fields':");
      g_assert_cmpstr (json, ==, expected);
    }
}

static void
add_event (WeftPerfWriter *writer, const char *name, guint64 id)
{
  struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
                                  .sample_type = PERF_SAMPLE_IDENTIFIER };
  g_autoptr (GBytes) bytes = g_bytes_new (&attr, sizeof attr);

  weft_perf_writer_add_event (writer, name, bytes, &id, 1);
}

static void
test_late_events (void)
{
  for (int is_pipe = 0; is_pipe < 2; is_pipe++)
    {
      g_autoptr (GOutputStream) stream = new_stream ();
      g_autoptr (WeftPerfWriter) writer =
          (is_pipe ? weft_perf_writer_new_pipe : weft_perf_writer_new) (stream, NULL);
      g_autoptr (GBytes) file = NULL;
      g_autofree char *json = NULL;

      add_event (writer, NULL, 1);
      add (writer, "sample", "@a{sv} {}");
      add_event (writer, "second", 2);
      add (writer, "sample", "{'event_index': <1>}");
      file = finish (writer, stream);
      json = bytes_to_json (file, 0, WEFT_ORDER_FILE, "sample", NULL);
      assert_contains (json, "'event':'cpu-clock','event_index':0");
      assert_contains (json, "'event':'second','event_index':1");
    }
}

static void
test_unfinished_file_is_readable (void)
{
  g_autoptr (GOutputStream) stream = new_stream ();
  g_autoptr (WeftPerfWriter) writer = weft_perf_writer_new (stream, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) file = NULL;
  g_autofree char *json = NULL;

  add_event (writer, NULL, 1);
  add (writer, "sample", "@a{sv} {}");
  g_assert_true (weft_perf_writer_flush (writer, NULL, NULL));
  g_output_stream_close (stream, NULL, NULL);
  file = g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
  json = bytes_to_json (file, 0, WEFT_ORDER_FILE, "sample", &error);
  g_assert_error (error, WEFT_ERROR, WEFT_ERROR_UNFINISHED);
  assert_contains (json, "cpu-clock");
}

static void
test_refusals (void)
{
  static const char *const cases[][3] = {
    { "sample", "{'pdi': <1>}", "pdi: the record has no such field" },
    { "comm", "{'pid': <'1'>}", "pid: the value has the wrong type" },
    { "mmap", "{'build_id': <'xyz'>}", "build_id: the value" },
    { "sample", "{'event_index': <1>}", "no such event" },
    { "compressed", "@a{sv} {}", "cannot be made" },
    { "comm", "{'comm': <%s>}", "65,535 bytes" }
  };
  g_autofree char *long_name = g_strnfill (70000, 'x');
  g_autoptr (GOutputStream) stream = new_stream ();
  g_autoptr (WeftPerfWriter) writer = weft_perf_writer_new (stream, NULL);
  g_autoptr (GBytes) other = load_fixture ("fixtures/spin.data");
  g_autoptr (WeftReader) reader = open_bytes (other, 0, WEFT_ORDER_FILE);
  g_autoptr (WeftRecord) stranger = weft_reader_next_record (reader, NULL, NULL);
  g_autoptr (GError) error = NULL;

  add_event (writer, NULL, 1);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_assert_false (weft_perf_writer_add_fields (
          writer, cases[i][0], g_variant_new_parsed (cases[i][1], long_name), NULL, &error));
      assert_contains (error->message, cases[i][2]);
      g_clear_error (&error);
    }
  g_assert_false (weft_perf_writer_add_record (writer, stranger, NULL, &error));
  assert_contains (error->message, "other events");
  g_bytes_unref (finish (writer, stream));
  g_assert_false (weft_perf_writer_add_fields (writer, "sample", NULL, NULL, NULL));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf/writer/any-sample-type", test_any_sample_type);
  g_test_add_func ("/perf/writer/bytes", test_bytes);
  g_test_add_func ("/perf/writer/copy", test_copy);
  g_test_add_func ("/perf/writer/late-events", test_late_events);
  g_test_add_func ("/perf/writer/unfinished", test_unfinished_file_is_readable);
  g_test_add_func ("/perf/writer/refusals", test_refusals);
  return g_test_run ();
}
