/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "decoding.h"

/* What both decoders' targets do. A file is read in file order, and then in time order and in
 * other pieces; both must give the same records and end in the same way. */

typedef struct
{
  guint64 count;
  guint64 checksum; /* of kinds and times, in any order */
  int code;
} Outcome;

static WeftReader *
open_in_steps (GBytes *bytes, gsize step, OpenFunc open_reader, GError **error)
{
  g_autoptr (GInputStream) stream = stream_for_bytes (bytes, step);
  g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, "input");

  return open_reader (input, error);
}

static void
check_printing (WeftRecord *record)
{
  g_autofree char *json = weft_record_to_json (record);
  g_autofree char *text = weft_record_to_string (record);

  fuzz_check_text (json);
  fuzz_check_text (text);
  g_assert_null (strchr (json, '\n'));
}

static Outcome
pull (WeftReader *reader, WeftOrder order)
{
  g_autoptr (GError) error = NULL;
  Outcome outcome = { 0 };
  guint64 previous = 0;
  WeftRecord *record;

  weft_reader_set_order (reader, order);
  while ((record = weft_reader_next_record (reader, NULL, &error)) != NULL)
    {
      guint64 time = weft_record_get_time (record);

      if (order == WEFT_ORDER_FILE)
        check_printing (record);
      /* perf's rounds may lie, and its late records then get a notice. */
      else if (WEFT_IS_EVENTLOG_READER (reader))
        g_assert_cmpuint (time, >=, previous);
      previous = time;
      outcome.count++;
      outcome.checksum += g_str_hash (weft_record_get_kind (record)) * (time | 1);
      weft_record_unref (record);
    }
  fuzz_check_error (error == NULL, error);
  outcome.code = error != NULL ? error->code : -1;
  return outcome;
}

static void
check_notices (WeftReader *reader)
{
  g_autoptr (GPtrArray) notices = weft_reader_dup_notices (reader);

  for (guint i = 0; i < notices->len; i++)
    fuzz_check_text (weft_notice_get_message (notices->pdata[i]));
}

static void
dump_or_summarize (WeftReader *reader, guint choice)
{
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  g_autoptr (GVariant) summary = NULL;
  g_autoptr (GError) error = NULL;
  gboolean succeeded;

  if (choice == 0)
    {
      succeeded = weft_reader_dump (reader, out, WEFT_DUMP_FLAGS_ESCAPE, NULL, &error);
    }
  else
    {
      summary = weft_reader_summarize (reader, NULL, &error);
      succeeded = summary != NULL;
    }
  fuzz_check_error (succeeded, error);
}

void
fuzz_decoder (const guint8 *data, gsize size, OpenFunc open_reader,
              void (*check_header) (WeftReader *reader))
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftReader) first = open_in_steps (bytes, 0, open_reader, &error);
  g_autoptr (WeftReader) second = NULL;
  Outcome in_file;
  Outcome in_time;

  fuzz_check_error (first != NULL, error);
  if (first == NULL)
    return;
  in_file = pull (first, WEFT_ORDER_FILE);
  check_header (first);
  check_notices (first);

  second = open_in_steps (bytes, size % 2 == 0 ? 0 : 1 + size % 301, open_reader, &error);
  g_assert_no_error (error);
  if (size % 5 < 2)
    {
      dump_or_summarize (second, size % 5);
      return;
    }
  in_time = pull (second, WEFT_ORDER_TIME);
  /* zlib withholds what it has unpacked in the call that finds damage. */
  if (weft_input_get_damage (weft_reader_get_input (first)) != NULL)
    return;
  g_assert_cmpuint (in_time.count, ==, in_file.count);
  g_assert_cmpuint (in_time.checksum, ==, in_file.checksum);
  /* Only where the size is known is a huge record seen to be nonsense. */
  if (in_time.code != WEFT_ERROR_LIMIT)
    g_assert_cmpint (in_time.code, ==, in_file.code);
}
