/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "log-builder.h"
#include "perf-builder.h"

/* What Weft.Reader promises, held against both readers. Each subject's records of one kind have
 * the times 1, 2, 3…, and are not stored in that order. */

#define COUNT 12000

typedef struct
{
  const char *name;
  const char *kind;
  GBytes *(*make) (guint count);
  gsize step;
} Subject;

typedef struct
{
  const Subject *subject;
  WeftReader *reader;
  GCancellable *cancellable;
  GAsyncResult *result;
  GThread *thread;
  GString *text;
  guint64 count;
  guint64 other_count;
  guint64 act_at;
  double progress;
} Fixture;

static GBytes *
make_perf_as (guint count, gboolean pipe)
{
  PerfBuilder builder = perf_builder_plain ();

  builder.pipe = pipe;
  for (guint first = 1; first <= count; first += 1000)
    {
      for (guint i = 0; i < 1000; i++)
        perf_add_sample (&builder, first + (i * 2 + i / 500) % 1000, 7, 0xffffffff81000001);
      perf_add (&builder, 68, 0, " ");
    }
  return perf_finish (&builder);
}

static GBytes *
make_perf (guint count)
{
  return make_perf_as (count, FALSE);
}

static GBytes *
make_pipe (guint count)
{
  return make_perf_as (count, TRUE);
}

static GBytes *
make_log (guint count)
{
  return log_of_runs (count, 2, 500);
}

static void
on_record (WeftReader *reader, WeftRecord *record, Fixture *f)
{
  g_assert_true (g_thread_self () == f->thread);
  g_assert_cmpstr (weft_record_get_kind (record), ==, f->subject->kind);
  g_assert_cmpuint (weft_record_get_time (record), ==, ++f->count);
}

static void
set_up (Fixture *f, gconstpointer data)
{
  g_autoptr (GBytes) bytes = ((const Subject *) data)->make (COUNT);

  *f = (Fixture){ data, .cancellable = g_cancellable_new (), .thread = g_thread_self (),
                  .text = g_string_new (NULL), .act_at = 5000 };
  f->reader = open_bytes (bytes, f->subject->step, WEFT_ORDER_TIME);
  g_signal_connect (f->reader, f->subject->kind, G_CALLBACK (on_record), f);
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  g_clear_object (&f->reader);
  g_clear_object (&f->cancellable);
  g_clear_object (&f->result);
  g_string_free (f->text, TRUE);
}

static void
start (Fixture *f)
{
  g_clear_object (&f->result);
  weft_reader_read_async (f->reader, G_PRIORITY_DEFAULT_IDLE, f->cancellable, store_result (),
                          &f->result);
}

static void
finish (Fixture *f, int io_error)
{
  g_autoptr (GObject) reader = g_async_result_get_source_object (wait_for (&f->result));
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (weft_reader_read_finish (WEFT_READER (reader), f->result, &error), ==,
                   io_error == 0);
  if (io_error != 0)
    g_assert_error (error, G_IO_ERROR, io_error);
}

typedef void (*Action) (Fixture *f);

static void
on_record_act (WeftReader *reader, WeftRecord *record, gpointer f)
{
  if (weft_record_get_time (record) == ((Fixture *) f)->act_at)
    ((Action) g_object_get_data (G_OBJECT (reader), "action")) (f);
}

static void
start_with_action (Fixture *f, Action action)
{
  g_object_set_data (G_OBJECT (f->reader), "action", (gpointer) action);
  g_signal_connect (f->reader, f->subject->kind, G_CALLBACK (on_record_act), f);
  start (f);
}

static void
spin_for_a_while (void)
{
  for (guint i = 0; i < 20; i++)
    {
      g_main_context_iteration (NULL, FALSE);
      g_usleep (1000);
    }
}

static void
test_blocking (Fixture *f, gconstpointer data)
{
  g_assert_true (weft_reader_read (f->reader, NULL, NULL));
  g_assert_cmpuint (f->count, ==, COUNT);
  g_assert_true (weft_reader_read (f->reader, NULL, NULL));
  g_assert_cmpuint (f->count, ==, COUNT);
}

static void
on_progress (WeftReader *reader, GParamSpec *pspec, Fixture *f)
{
  g_assert_cmpfloat (weft_reader_get_progress (reader), >=, f->progress);
  f->progress = weft_reader_get_progress (reader);
}

static void
test_own_context (Fixture *f, gconstpointer data)
{
  g_autoptr (GMainContext) context = g_main_context_new ();

  g_signal_connect (f->reader, "notify::progress", G_CALLBACK (on_progress), f);
  g_main_context_push_thread_default (context);
  start (f);
  spin_for_a_while ();
  g_assert_cmpuint (f->count, ==, 0);
  finish (f, 0);
  g_main_context_pop_thread_default (context);
  g_assert_cmpuint (f->count, ==, COUNT);
  g_assert_cmpfloat (f->progress, ==, 1);
}

static void
on_any_record (WeftReader *reader, const GValue *value, Fixture *f)
{
  append_json (f->text, g_value_get_boxed (value));
  f->other_count++;
}

static void
test_signal_equals_pull (Fixture *f, gconstpointer data)
{
  g_autoptr (GBytes) bytes = f->subject->make (COUNT);
  g_autofree char *pulled = bytes_to_json (bytes, 0, WEFT_ORDER_TIME, NULL, NULL);

  g_signal_connect (f->reader, "record", G_CALLBACK (on_any_record), f);
  start (f);
  finish (f, 0);
  g_assert_cmpuint (f->other_count, >, COUNT);
  g_assert_cmpstr (f->text->str, ==, pulled);
}

static void
test_file_order (Fixture *f, gconstpointer data)
{
  g_autoptr (GPtrArray) records = NULL;

  g_object_set (f->reader, "order", WEFT_ORDER_FILE, NULL);
  records = pull_records (f->reader, f->subject->kind, NULL);
  g_clear_object (&f->reader);
  g_assert_cmpuint (records->len, ==, COUNT);
  g_assert_cmpuint (weft_record_get_time (records->pdata[1]), ==,
                    weft_record_get_time (records->pdata[0]) + 2);
}

static void
cancel (Fixture *f)
{
  g_cancellable_cancel (f->cancellable);
}

static void
test_cancel_and_go_on (Fixture *f, gconstpointer data)
{
  start_with_action (f, cancel);
  finish (f, G_IO_ERROR_CANCELLED);
  g_assert_cmpuint (f->count, ==, f->act_at);
  g_assert_true (weft_reader_read (f->reader, NULL, NULL));
  g_assert_cmpuint (f->count, ==, COUNT);
}

static void
pause_reader (Fixture *f)
{
  weft_reader_pause (f->reader);
}

static void
wait_until_paused (Fixture *f)
{
  while (!weft_reader_get_paused (f->reader))
    g_main_context_iteration (NULL, TRUE);
  spin_for_a_while ();
  g_assert_cmpuint (f->count, ==, f->act_at);
  g_assert_null (f->result);
}

static void
test_pause (Fixture *f, gconstpointer data)
{
  start_with_action (f, pause_reader);
  wait_until_paused (f);
  f->act_at = 9000;
  weft_reader_resume (f->reader);
  wait_until_paused (f);
  cancel (f);
  finish (f, G_IO_ERROR_CANCELLED);
}

static void
disconnect (Fixture *f)
{
  g_signal_handlers_disconnect_by_func (f->reader, (gpointer) on_record, f);
}

static void
test_disconnect (Fixture *f, gconstpointer data)
{
  start_with_action (f, disconnect);
  finish (f, 0);
  g_assert_cmpuint (f->count, ==, f->act_at);
}

static void
connect_another (Fixture *f)
{
  g_signal_connect (f->reader, "record", G_CALLBACK (on_any_record), f);
}

static void
test_connect (Fixture *f, gconstpointer data)
{
  g_autofree char *first = g_strdup_printf ("{'kind':'%s','time':5051,", f->subject->kind);

  f->act_at = 5050;
  start_with_action (f, connect_another);
  finish (f, 0);
  g_assert_true (g_str_has_prefix (f->text->str, first));
}

static void
drop_reference (Fixture *f)
{
  g_clear_object (&f->reader);
}

static void
test_last_reference (Fixture *f, gconstpointer data)
{
  gpointer weak = f->reader;

  g_object_add_weak_pointer (weak, &weak);
  start_with_action (f, drop_reference);
  finish (f, 0);
  g_assert_cmpuint (f->count, ==, COUNT);
  g_clear_object (&f->result);
  g_assert_null (weak);
}

static void
read_again (Fixture *f)
{
  g_autoptr (GError) error = NULL;

  g_assert_false (weft_reader_read (f->reader, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_PENDING);
  f->other_count++;
}

static void
test_busy (Fixture *f, gconstpointer data)
{
  start_with_action (f, read_again);
  finish (f, 0);
  g_assert_cmpuint (f->other_count, ==, 1);
}

static void
close_reader (Fixture *f)
{
  weft_reader_close (f->reader);
}

static void
test_close_in_handler (Fixture *f, gconstpointer data)
{
  start_with_action (f, close_reader);
  finish (f, G_IO_ERROR_CLOSED);
  g_assert_cmpuint (f->count, ==, f->act_at);
  close_reader (f);
  start (f);
  finish (f, G_IO_ERROR_CLOSED);
}

static void
test_close_while_paused (Fixture *f, gconstpointer data)
{
  weft_reader_pause (f->reader);
  start (f);
  g_main_context_iteration (NULL, TRUE);
  close_reader (f);
  finish (f, G_IO_ERROR_CLOSED);
  g_assert_cmpuint (f->count, ==, 0);
}

static void
note_end (gpointer queue, GObject *stream)
{
  g_async_queue_push (queue, queue);
}

static void
test_letting_go (gconstpointer data)
{
  enum
  {
    READ_ALL,
    SUMMARIZE,
    CLOSE_AT_ONCE,
    CLOSE_LATER,
    N_WAYS
  };
  g_autoptr (GBytes) bytes = ((const Subject *) data)->make (COUNT);
  g_autoptr (GAsyncQueue) ends = g_async_queue_new ();

  for (guint way = 0; way < N_WAYS; way++)
    {
      GInputStream *stream = g_memory_input_stream_new_from_bytes (bytes);
      g_autoptr (WeftReader) reader = weft_reader_open_stream (stream, NULL, NULL);
      g_autoptr (WeftRecord) kept =
          way == CLOSE_LATER ? weft_reader_next_record (reader, NULL, NULL) : NULL;

      g_object_weak_ref (G_OBJECT (stream), note_end, ends);
      g_object_unref (stream);
      if (way == READ_ALL)
        g_assert_true (weft_reader_read (reader, NULL, NULL));
      else if (way == SUMMARIZE)
        g_variant_unref (weft_reader_summarize (reader, NULL, NULL));
      else
        weft_reader_close (reader);
      g_assert_nonnull (g_async_queue_timeout_pop (ends, 60 * G_USEC_PER_SEC));
      if (kept != NULL)
        g_free (weft_record_to_json (kept));
      g_assert_cmpint (weft_reader_read (reader, NULL, NULL), ==, way < CLOSE_AT_ONCE);
    }
}

static void
test_cut (gconstpointer data)
{
  const Subject *subject = data;
  g_autoptr (GBytes) whole = subject->make (COUNT);
  g_autoptr (GBytes) cut = g_bytes_new_from_bytes (whole, 0, g_bytes_get_size (whole) / 2 + 3);
  g_autoptr (WeftReader) reader = open_bytes (cut, subject->step, WEFT_ORDER_TIME);
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) records = pull_records (reader, subject->kind, &error);

  g_assert_error (error, WEFT_ERROR, WEFT_ERROR_TRUNCATED);
  assert_contains (error->message, "at byte ");
  g_assert_cmpuint (records->len, >, COUNT / 2 - 20);
  g_assert_cmpuint (records->len, <=, COUNT / 2 + 20);
}

static void
test_failing_stream (gconstpointer data)
{
  const Subject *subject = data;
  g_autoptr (GBytes) bytes = subject->make (COUNT);
  g_autoptr (GInputStream) stream = trickle_new (bytes, 1000, 50000);
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftReader) reader = weft_reader_open_stream (stream, NULL, &error);

  g_assert_false (reader != NULL && weft_reader_read (reader, NULL, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CONNECTION_CLOSED);
}

static void
test_back_pressure (gconstpointer data)
{
  const Subject *subject = data;
  g_autoptr (GBytes) bytes = subject->make (400000);
  g_autoptr (GInputStream) stream = stream_for_bytes (bytes, 1 << 20);
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (WeftReader) reader = NULL;
  g_autoptr (WeftRecord) first = NULL;

  weft_reader_open_stream_async (stream, G_PRIORITY_DEFAULT, NULL, store_result (), &result);
  reader = weft_reader_open_finish (wait_for (&result), NULL);
  weft_reader_set_order (reader, WEFT_ORDER_FILE);
  first = weft_reader_next_record (reader, NULL, NULL);
  g_usleep (100000);
  g_assert_nonnull (first);
  g_assert_cmpuint (trickle_get_position (stream), <, 2 << 20);
  g_assert_cmpuint (g_bytes_get_size (bytes), >, 4 << 20);
}

int
main (int argc, char **argv)
{
  static const Subject subjects[] = { { "perf", "sample", make_perf, 0 },
                                      { "perf-bytewise", "sample", make_perf, 1 },
                                      { "pipe-bytewise", "sample", make_pipe, 1 },
                                      { "eventlog", "run-thread", make_log, 0 },
                                      { "eventlog-bytewise", "run-thread", make_log, 1 } };
  static const struct
  {
    const char *name;
    void (*run) (Fixture *, gconstpointer);
  } cases[] = { { "blocking", test_blocking },
                { "own-context", test_own_context },
                { "signal-equals-pull", test_signal_equals_pull },
                { "file-order", test_file_order },
                { "cancel-and-go-on", test_cancel_and_go_on },
                { "pause", test_pause },
                { "disconnect", test_disconnect },
                { "connect", test_connect },
                { "last-reference", test_last_reference },
                { "close-in-handler", test_close_in_handler },
                { "close-while-paused", test_close_while_paused },
                { "busy", test_busy } };

  g_test_init (&argc, &argv, NULL);
  for (const Subject *subject = subjects; subject < subjects + G_N_ELEMENTS (subjects); subject++)
    {
      char path[100];

      for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
        {
          g_snprintf (path, sizeof path, "/contract/%s/%s", subject->name, cases[i].name);
          g_test_add (path, Fixture, subject, set_up, cases[i].run, tear_down);
        }
      g_snprintf (path, sizeof path, "/contract/%s/cut", subject->name);
      g_test_add_data_func (path, subject, test_cut);
      g_snprintf (path, sizeof path, "/contract/%s/letting-go", subject->name);
      if (subject->step == 0)
        g_test_add_data_func (path, subject, test_letting_go);
      g_snprintf (path, sizeof path, "/contract/%s/failing-stream", subject->name);
      g_test_add_data_func (path, subject, test_failing_stream);
    }
  g_test_add_data_func ("/contract/pipe/back-pressure", &subjects[2], test_back_pressure);
  g_test_add_data_func ("/contract/eventlog/back-pressure", &subjects[3], test_back_pressure);
  return g_test_run ();
}
