/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "log-builder.h"

static char *
pull_text (WeftReader *reader, GError **error)
{
  g_autoptr (GPtrArray) records = pull_records (reader, NULL, error);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < records->len; i++)
    {
      g_autofree char *line = weft_record_to_string (records->pdata[i]);

      if (!g_str_equal (weft_record_get_kind (records->pdata[i]), "block-marker"))
        g_string_append_printf (text, "%s\n", line);
    }
  return g_string_free (text, FALSE);
}

/* Takes @log. A @code of -1 means no error, and the log must then be written again as it is. */
static void
check_text (GBytes *log, const char *expected, int code, const char *cause)
{
  g_autoptr (GBytes) owned = log;
  g_autoptr (WeftJob) job = job_for_bytes (log, NULL);
  g_autoptr (GBytes) copy = code < 0 ? run_job (job, "eventlog", NULL) : NULL;

  g_assert_true (code >= 0 || g_bytes_equal (copy, owned));
  for (gsize step = 0; step < 2; step++)
    {
      g_autoptr (WeftReader) reader = open_bytes (log, step, WEFT_ORDER_TIME);
      g_autoptr (GError) error = NULL;
      g_autofree char *text = pull_text (reader, code >= 0 ? &error : NULL);

      g_assert_cmpstr (text, ==, expected);
      if (code < 0)
        continue;
      g_assert_error (error, WEFT_ERROR, code);
      assert_contains (error->message, cause);
    }
}

static void
test_layouts (void)
{
  static const struct
  {
    const char *types;
    const char *events;
    const char *text;
  } cases[] = {
    { "0=8 2=10 17=0", "2:17 8:1 2:4 2:0 8:2 4:7 2:2 8:3 4:7 2:4",
      "1: startup: 4 capabilities\n2: creating thread 7\n3: stopping thread 7 (thread blocked)\n" },
    { "2=10", "2:2 8:1 4:7 2:8 4:3",
      "1: stopping thread 7 (blocked on black hole owned by thread 3)\n" },
    { "2=10 58=65535", "2:2 8:1 4:7 2:8 4:0 2:2 8:2 4:7 2:12 4:0",
      "1: stopping thread 7 (blocked reading an MVar)\n2: stopping thread 7 (blocked on "
      "threadDelay)\n" },
    { NULL, "2:2 8:1 4:7 2:18 4:0 2:2 8:2 4:7 2:99 4:0",
      "1: stopping thread 7 (blocked in throwTo)\n2: stopping thread 7 (99)\n" },
    { "207=13", "2:207 8:1 1:4 4:1 4:2 4:3",
      "1: nonmoving heap census 16: 1 active segments, 2 filled segments, 3 live blocks\n" },
    { "207=14", "2:207 8:1 2:24 4:1 4:2 4:3",
      "1: nonmoving heap census 24: 1 active segments, 2 filled segments, 3 live blocks\n" },
    { "1=9 4=5 300=2", "2:1 8:1 4:7 p:5 2:4 8:2 p:5 2:300 8:3 2:0",
      "1: running thread 7\n2: Type\n3: Type\n" },
    { "164=65535", "2:164 8:1 2:10 p:9 t:x 2:164 8:2 2:13 1:0 8:5 z:x t:yz",
      "1: Type\n2: heap prof sample 0, residency 5, label x\n" },
    { "1=4 169=65535",
      "2:169 8:1 2:21 8:16 z:t z:1 z:T z:f z:M z:l 2:169 8:2 2:20 8:32 z:u z:1 z:T z:f z:M z:l "
      "2:1 8:3 4:7 2:169 8:4 2:21 8:48 z:v z:1 z:T z:f z:M z:l",
      "1: Info Table: 10:1:t - l\n2: Info Table: 20:1:u - l\n3: running thread 7\n4: Info Table: "
      "30:1:v - l\n" },
    { NULL, "2:19 8:1 2:3 x:61ff62 2:19 8:1 2:0",
      "1: a\xef\xbf\xbd"
      "b\n1: \n" },
    { "30=65535", "2:30 8:1 2:14 4:0 x:c3a931 x:0e48 x:0a7f00 x:2200",
      "1: capset 0: args: [\"\\233\\&1\\SO\\&H\\n\\DEL\",\"\\\"\"]\n" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      GByteArray *log = g_byte_array_new ();

      log_add_header (log, cases[i].types);
      pack (log, TRUE, "%s", cases[i].events);
      check_text (log_finish (log), cases[i].text, -1, NULL);
    }
}

/* Through a pipe the log is larger than the sorter's memory, so it is spilled. */
static void
test_many_capabilities (void)
{
  const guint count = 64 * 5000 * 3;
  g_autoptr (GBytes) log = log_of_runs (count, 64, 5000);

  for (gsize step = 0; step <= 65536; step += 65536)
    {
      g_autoptr (WeftReader) reader = open_bytes (log, step, WEFT_ORDER_TIME);
      guint next = 0;
      WeftRecord *record;

      for (; (record = weft_reader_next_record (reader, NULL, NULL)) != NULL;
           weft_record_unref (record))
        {
          if (!g_str_equal (weft_record_get_kind (record), "run-thread"))
            continue;
          g_assert_cmpint (weft_eventlog_run_thread_get_cap ((WeftEventlogRunThread *) record), ==,
                           next % 64);
          g_assert_cmpuint (weft_eventlog_run_thread_get_thread ((WeftEventlogRunThread *) record),
                            ==, next++);
        }
      g_assert_cmpuint (next, ==, count);
    }
}

static GByteArray *
begin_log (void)
{
  GByteArray *log = g_byte_array_new ();

  log_add_header (log, NULL);
  log_add_block (log, 1, 1, 9, "2:1 8:5 4:1");
  return log;
}

#define FIRST "5: cap 1: running thread 1\n"

static void
test_ties_keep_file_order (void)
{
  GByteArray *log = begin_log ();

  log_add_block (log, 0, 1, 9, "2:1 8:5 4:2 2:1 8:4 4:3");
  check_text (log_finish (log), "4: cap 0: running thread 3\n" FIRST "5: cap 0: running thread 2\n",
              -1, NULL);
}

static void
test_restart (void)
{
  GByteArray *log = begin_log ();

  pack (log, TRUE, "2:0xffff 2:18 8:9 4:0 8:0 2:0xffff");
  log_add_header (log, "1=6 18=14");
  pack (log, TRUE, "2:18 8:10 4:42 8:20 2:0 2:1 8:12 4:2 2:0");
  check_text (log_finish (log), FIRST "12: cap 0: running thread 2\n", -1, NULL);
}

static void
test_damage (void)
{
  static const char *const rubbish[] = { "2:1 8:6 4:2 x:deadbeef p:20", "2:1 8:6 4:2 p:56",
                                         "2:1 8:6 4:2 x:ffffffffffff", "2:1 8:6 4:2 2:19 8:7 2:999",
                                         "2:1 8:6 4:2 2:1 8:-1 4:0" };
  GByteArray *log;

  for (guint i = 0; i < G_N_ELEMENTS (rubbish); i++)
    {
      log = begin_log ();
      log_add_block (log, 0, 1, 9, rubbish[i]);
      log_add_block (log, 2, 1, 9, "2:1 8:8 4:3");
      check_text (log_finish (log),
                  FIRST "6: cap 0: running thread 2\n8: cap 2: running thread 3\n",
                  WEFT_ERROR_CORRUPT, "bytes skipped before the next sound block");
    }
  check_text (g_byte_array_free_to_bytes (begin_log ()), FIRST, WEFT_ERROR_UNFINISHED,
              "byte 240: there is no end marker");
  log = begin_log ();
  pack (log, TRUE, "2:1 8:6 2:0");
  check_text (g_byte_array_free_to_bytes (log), FIRST, WEFT_ERROR_TRUNCATED, "byte 240");
  log = begin_log ();
  log_add_header (log, NULL);
  log_add_block (log, 0, 1, 9, "2:1 8:6 4:2");
  check_text (log_finish (log), FIRST "6: cap 0: running thread 2\n", WEFT_ERROR_UNFINISHED,
              "a new log begins");
  log = begin_log ();
  pack (log, TRUE, "2:0xffff t:bye");
  check_text (g_byte_array_free_to_bytes (log), FIRST, WEFT_ERROR_CORRUPT,
              "to the end of the file: 3");
}

static void
count_run (WeftReader *reader, WeftRecord *record, guint *count)
{
  ++*count;
}

/* Each block must be delivered while the writer is still silent about the next. */
static void
test_follow (gconstpointer is_fifo)
{
  g_autofree char *path = write_file ("live", "", 0);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (WeftInput) input = weft_input_new_for_file (file);
  g_autoptr (GByteArray) log = begin_log ();
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (WeftReader) reader = NULL;
  g_autoptr (GError) error = NULL;
  guint count = 0;
  int fd;

  g_assert_true (is_fifo == NULL || (unlink (path) == 0 && mkfifo (path, 0600) == 0));
  weft_input_set_follow (input, TRUE);
  weft_reader_open_input_async (input, G_PRIORITY_DEFAULT, NULL, store_result (), &result);
  fd = open (path, O_WRONLY);
  g_usleep (20000);
  g_assert_cmpint (write (fd, log->data, log->len), ==, log->len);
  reader = weft_reader_open_finish (wait_for (&result), NULL);
  g_clear_object (&result);
  g_signal_connect (reader, "run-thread", G_CALLBACK (count_run), &count);
  weft_reader_read_async (reader, G_PRIORITY_DEFAULT, cancellable, store_result (), &result);
  for (guint round = 1; round < 4; round++)
    {
      while (count < round)
        g_main_context_iteration (NULL, TRUE);
      g_assert_null (result);
      log_add_block (g_byte_array_set_size (log, 0), 0, 10, 20, "2:1 8:15 4:2");
      g_assert_cmpint (write (fd, log->data, log->len), ==, log->len);
    }

  g_cancellable_cancel (cancellable);
  g_assert_false (weft_reader_read_finish (reader, wait_for (&result), &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpint (write (fd, "\xff\xff", 2), ==, 2);
  close (fd);
  g_assert_true (weft_reader_read (reader, NULL, NULL));
  g_assert_cmpuint (count, ==, 4);
}

static void
test_stop_following (void)
{
  g_autoptr (GByteArray) log = begin_log ();
  g_autofree char *path = write_file ("live", log->data, log->len);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (WeftInput) input = g_object_new (WEFT_TYPE_INPUT, "file", file, "follow", TRUE, NULL);
  g_autoptr (WeftReader) reader = weft_reader_open_input (input, NULL, NULL);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GError) error = NULL;
  int fd = open (path, O_WRONLY | O_APPEND);
  guint count = 0;

  g_signal_connect (reader, "run-thread", G_CALLBACK (count_run), &count);
  weft_reader_read_async (reader, G_PRIORITY_DEFAULT, NULL, store_result (), &result);
  while (count < 1)
    g_main_context_iteration (NULL, TRUE);
  log_add_block (g_byte_array_set_size (log, 0), 0, 10, 20, "2:1 8:15 4:2");
  g_assert_cmpint (write (fd, log->data, log->len), ==, log->len);
  close (fd);
  weft_input_stop_following (input);
  g_assert_false (weft_reader_read_finish (reader, wait_for (&result), &error));
  g_assert_true (weft_error_is_damage (error));
  g_assert_cmpuint (count, ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/eventlog/layouts", test_layouts);
  g_test_add_func ("/eventlog/many-capabilities", test_many_capabilities);
  g_test_add_func ("/eventlog/ties-keep-file-order", test_ties_keep_file_order);
  g_test_add_func ("/eventlog/restart", test_restart);
  g_test_add_func ("/eventlog/damage", test_damage);
  g_test_add_data_func ("/eventlog/follow-file", NULL, test_follow);
  g_test_add_data_func ("/eventlog/follow-fifo", "", test_follow);
  g_test_add_func ("/eventlog/stop-following", test_stop_following);
  return g_test_run ();
}
