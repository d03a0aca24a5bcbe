/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "log-builder.h"
#include "weft-eventlog-records-private.h"

/* A record of the kind with random fields, and the fields that went into it. */
static WeftRecord *
make_random (GRand *rand, guint index, guint64 time, WeftEventlogStorage *draft)
{
  static const char *const texts[] = { "", "plain", "two\nlines \"quoted\"", "\xe3\x81\x93\xff" };
  static const guint64 numbers[] = { 1, 70000, G_MAXUINT32 };
  const WeftKind *kind = weft_eventlog_schema.kinds[index];

  memset (draft, 0, sizeof *draft);
  for (const WeftField *field = kind->fields + kind->n_inherited;
       field < kind->fields + kind->n_fields; field++)
    {
      if (field->wire == WEFT_WIRE_NONE)
        continue;
      if (field->type < WEFT_FIELD_TEXT)
        WEFT_FIELD_VALUE (guint64, draft, field) =
            ((guint64) g_rand_int (rand) << 32 | g_rand_int (rand)) >> (64 - 8 * field->size);
      else if (field->type == WEFT_FIELD_LIST)
        WEFT_FIELD_VALUE (WeftSlice, draft, field) =
            _weft_slice_of_numbers (numbers, g_rand_int_range (rand, 0, 4));
      else
        WEFT_FIELD_VALUE (WeftSlice, draft, field) =
            _weft_slice_of_text (texts[g_rand_int_range (rand, 0, 4)]);
    }
  return _weft_eventlog_record_build (&draft->any, index, time, g_rand_int_range (rand, -1, 5));
}

static void
assert_same_fields (const WeftAny *read, const WeftEventlogStorage *draft)
{
  const WeftKind *kind = _weft_any_get_kind (read);

  g_assert_true (read->record.klass == draft->any.record.klass);
  for (const WeftField *field = kind->fields + kind->n_inherited;
       field < kind->fields + kind->n_fields; field++)
    {
      const WeftSlice *found = &WEFT_FIELD_VALUE (WeftSlice, read, field);
      const WeftSlice *given = &WEFT_FIELD_VALUE (WeftSlice, draft, field);

      if (field->wire == WEFT_WIRE_NONE)
        continue;
      if (field->type < WEFT_FIELD_TEXT)
        {
          g_assert_cmpuint (WEFT_FIELD_VALUE (guint64, read, field), ==,
                            WEFT_FIELD_VALUE (guint64, draft, field));
          continue;
        }
      g_assert_cmpuint (found->length, ==, given->length);
      for (guint i = 0; i < found->length; i++)
        g_assert_cmpuint (_weft_slice_number (found, i), ==, _weft_slice_number (given, i));
    }
}

static GBytes *
finish (WeftEventlogWriter *writer, GOutputStream *stream)
{
  g_assert_true (weft_eventlog_writer_finish (writer, NULL, NULL) &&
                 g_output_stream_close (stream, NULL, NULL));
  return g_memory_output_stream_steal_as_bytes (G_MEMORY_OUTPUT_STREAM (stream));
}

static void
test_every_kind_round_trips (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (4);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (WeftEventlogWriter) writer = weft_eventlog_writer_new (stream, NULL);
  g_autoptr (GArray) drafts = g_array_new (FALSE, FALSE, sizeof (WeftEventlogStorage));
  g_autoptr (GBytes) log = NULL;
  g_autoptr (GInputStream) bytes = NULL;
  g_autoptr (WeftInput) input = NULL;
  g_autoptr (WeftEventlogReader) reader = NULL;
  g_autoptr (GPtrArray) records = NULL;
  guint64 time = 1;
  guint n_matched = 0;

  for (guint i = 0; i < 40 * WEFT_EVENTLOG_KIND_UNKNOWN; i++)
    {
      WeftEventlogStorage draft;
      g_autoptr (WeftRecord) record = make_random (rand, i % WEFT_EVENTLOG_KIND_UNKNOWN,
                                                   time += g_rand_int_range (rand, 0, 3), &draft);

      if (i % WEFT_EVENTLOG_KIND_UNKNOWN == WEFT_EVENTLOG_KIND_BLOCK_MARKER)
        continue;
      draft.any.record.time = time;
      draft.common.cap = ((WeftEventlogCommon *) record)->cap;
      g_array_append_val (drafts, draft);
      g_assert_true (weft_eventlog_writer_add_record (writer, record, NULL, NULL));
    }
  log = finish (writer, stream);
  bytes = stream_for_bytes (log, 0);
  input = weft_input_new_for_stream (bytes, NULL);
  reader = weft_eventlog_reader_new (input, NULL, NULL);
  records = pull_records (WEFT_READER (reader), NULL, NULL);
  for (guint i = 0; i < records->len; i++)
    {
      const WeftEventlogCommon *read = records->pdata[i];
      const WeftEventlogStorage *draft = &g_array_index (drafts, WeftEventlogStorage, n_matched);

      if (read->any.raw.kind == WEFT_EVENTLOG_KIND_BLOCK_MARKER)
        continue;
      g_assert_cmpuint (read->any.record.time, ==, draft->any.record.time);
      g_assert_cmpint (read->cap, ==, draft->common.cap);
      assert_same_fields (&read->any, draft);
      n_matched++;
    }
  g_assert_cmpuint (n_matched, ==, drafts->len);
}

static void
test_bytes_and_refusals (void)
{
  g_autoptr (WeftEventlogType) marker = weft_eventlog_type_new (18, 14, "M");
  g_autoptr (WeftEventlogType) message = weft_eventlog_type_new (19, -1, "U");
  g_autoptr (WeftEventlogHeader) header =
      weft_eventlog_header_new ((WeftEventlogType *[]){ marker, message }, 2);
  g_autoptr (GOutputStream) stream = g_memory_output_stream_new_resizable ();
  g_autoptr (WeftEventlogWriter) writer = weft_eventlog_writer_new (stream, header);
  g_autofree char *long_text = g_strnfill (65536, 'x');
  gpointer records[] = { weft_eventlog_user_msg_new (5, 2, "hi"),
                         weft_eventlog_user_msg_new (7, 2, ""),
                         weft_eventlog_user_msg_new (8, 2, long_text),
                         weft_eventlog_gc_start_new (9, 2) };
  const int codes[] = { -1, -1, WEFT_ERROR_LIMIT, WEFT_ERROR_UNSUPPORTED };
  g_autoptr (GByteArray) expected = g_byte_array_new ();
  g_autoptr (GBytes) log = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (records); i++)
    {
      g_autoptr (GError) error = NULL;

      g_assert_cmpint (
          weft_eventlog_writer_add_record (writer, records[i], NULL, &error) ? -1 : error->code, ==,
          codes[i]);
      weft_record_unref (records[i]);
    }
  log = finish (writer, stream);
  pack (expected, TRUE,
        "t:hdrbhetb z:etb 2:18 2:14 4:1 t:M 4:0 z:ete z:etb 2:19 2:0xffff 4:1 t:U 4:0 z:ete "
        "t:hetehdredatb");
  log_add_block (expected, 2, 5, 7, "2:19 8:5 2:2 t:hi 2:19 8:7 2:0");
  pack (expected, TRUE, "2:0xffff");
  g_assert_cmpmem (g_bytes_get_data (log, NULL), g_bytes_get_size (log), expected->data,
                   expected->len);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/writer/every-kind-round-trips", test_every_kind_round_trips);
  g_test_add_func ("/writer/bytes-and-refusals", test_bytes_and_refusals);

  return g_test_run ();
}
