/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "log-builder.h"
#include "perf-builder.h"
#include "specimens.h"
#include "transcript.h"

/* Several threads each drive several readers and jobs, which are cancelled, paused and dropped at
 * random moments. tests/hardening/races runs this under ThreadSanitizer. */

#define N_THREADS 3
#define N_ACTORS 4
#define N_RECORDS 9000
#define LONGEST_DELAY_MS 64

typedef struct
{
  GMainContext *context;
  GRand *rand;
  guint n_running;
} Stage;

typedef struct
{
  Stage *stage;
  GCancellable *cancellable;
  GThread *canceller;
  gulong delay;
  WeftReader *reader; /* NULL once it is dropped */
  WeftRecord *shared; /* with the canceller */
  GSource *meddler;
  guint64 count;
  gboolean (*finish_job) (WeftJob *, GAsyncResult *, GError **);
} Actor;

static GBytes *long_inputs[2];
static GBytes *short_inputs[4];
static int n_cancelled;
static int n_completed;

static int
pick (Stage *stage, int count)
{
  return g_rand_int_range (stage->rand, 0, count);
}

static gpointer
cancel_later (gpointer data)
{
  Actor *self = data;
  WeftRecord *record;

  g_usleep (self->delay);
  g_cancellable_cancel (self->cancellable);
  record = g_atomic_pointer_exchange (&self->shared, NULL);
  if (record != NULL)
    {
      g_free (weft_record_to_json (record));
      weft_record_unref (record);
    }
  return NULL;
}

static Actor *
enter (Stage *stage)
{
  Actor *self = g_new (Actor, 1);

  *self = (Actor){ stage, g_cancellable_new (),
                   .delay = pick (stage, LONGEST_DELAY_MS * 1000 >> pick (stage, 8)) };
  if (pick (stage, 4) > 0)
    self->canceller = g_thread_new ("canceller", cancel_later, self);
  stage->n_running++;
  return self;
}

/* Takes @error. */
static void
leave (Actor *self, GError *error)
{
  if (error != NULL)
    g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_atomic_int_inc (error != NULL ? &n_cancelled : &n_completed);
  g_clear_error (&error);
  g_clear_object (&self->reader);
  if (self->meddler != NULL)
    g_source_destroy (self->meddler);
  g_clear_pointer (&self->meddler, g_source_unref);
  g_clear_pointer (&self->canceller, g_thread_join);
  g_clear_pointer (&self->shared, weft_record_unref);
  g_object_unref (self->cancellable);
  self->stage->n_running--;
  g_free (self);
}

/* No record may be lost or repeated, whatever interrupts the read. */
static void
on_record (WeftReader *reader, WeftRecord *record, Actor *self)
{
  g_assert_true (g_main_context_get_thread_default () == self->stage->context);
  g_assert_cmpuint (weft_record_get_time (record), ==, ++self->count);
  if (self->count == 1)
    g_atomic_pointer_set (&self->shared, weft_record_ref (record));
}

static WeftReader *
open_long_input (Actor *self)
{
  int which = pick (self->stage, G_N_ELEMENTS (long_inputs));

  self->reader = open_bytes (long_inputs[which], pick (self->stage, 2) * 5000, WEFT_ORDER_TIME);
  g_signal_connect (self->reader, which == 0 ? "sample" : "run-thread", G_CALLBACK (on_record),
                    self);
  return self->reader;
}

static gboolean
meddle (gpointer data)
{
  Actor *self = data;

  if (weft_reader_get_paused (self->reader))
    {
      weft_reader_resume (self->reader);
    }
  else if (pick (self->stage, 4) > 0)
    {
      weft_reader_pause (self->reader);
    }
  else
    {
      /* Bindings dispose of an object that others still hold. */
      if (pick (self->stage, 2) == 0)
        g_object_run_dispose (G_OBJECT (self->reader));
      g_clear_object (&self->reader);
    }
  return self->reader != NULL;
}

static void
on_read (GObject *reader, GAsyncResult *result, gpointer data)
{
  Actor *self = data;
  GError *error = NULL;
  gboolean is_whole = weft_reader_read_finish (WEFT_READER (reader), result, &error);

  if (self->reader != NULL && (is_whole || pick (self->stage, 2) == 0))
    {
      g_assert_true (weft_reader_read (self->reader, NULL, NULL));
      g_assert_cmpuint (self->count, ==, N_RECORDS);
    }
  leave (self, error);
}

static void
act_read (Actor *self)
{
  weft_reader_read_async (open_long_input (self), G_PRIORITY_DEFAULT, self->cancellable, on_read,
                          self);
  self->meddler = g_timeout_source_new (pick (self->stage, 4));
  g_source_set_callback (self->meddler, meddle, self, NULL);
  g_source_attach (self->meddler, self->stage->context);
}

/* The reader is dropped while its worker is still busy. */
static void
act_pull (Actor *self)
{
  WeftReader *reader = open_long_input (self);
  GError *error = NULL;

  for (int left = pick (self->stage, N_RECORDS / 4);
       left > 0 && weft_reader_emit_next (reader, self->cancellable, &error); left--)
    continue;
  leave (self, error);
}

static void
on_summarized (GObject *reader, GAsyncResult *result, gpointer self)
{
  GError *error = NULL;
  g_autoptr (GVariant) summary =
      weft_reader_summarize_finish (WEFT_READER (reader), result, &error);

  g_assert_true ((summary == NULL) != (error == NULL));
  leave (self, error);
}

static void
act_summarize (Actor *self)
{
  weft_reader_summarize_async (open_long_input (self), G_PRIORITY_DEFAULT, self->cancellable,
                               on_summarized, self);
  g_clear_object (&self->reader);
}

static void
on_dumped (GObject *reader, GAsyncResult *result, gpointer self)
{
  GError *error = NULL;

  weft_reader_dump_finish (WEFT_READER (reader), result, &error);
  leave (self, error);
}

static void
on_opened (GObject *unused, GAsyncResult *result, gpointer data)
{
  Actor *self = data;
  GError *error = NULL;
  g_autoptr (WeftReader) reader = weft_reader_open_finish (result, &error);
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();

  if (reader != NULL)
    weft_reader_dump_async (reader, out, WEFT_DUMP_FLAGS_JSON, G_PRIORITY_DEFAULT,
                            self->cancellable, on_dumped, self);
  else
    leave (self, error);
}

static void
act_dump (Actor *self)
{
  g_autoptr (GInputStream) stream =
      stream_for_bytes (short_inputs[pick (self->stage, G_N_ELEMENTS (short_inputs))], 0);

  weft_reader_open_stream_async (stream, G_PRIORITY_DEFAULT, self->cancellable, on_opened, self);
}

static void
on_progress (WeftJob *job, GParamSpec *pspec, Actor *self)
{
  g_assert_true (g_main_context_is_owner (self->stage->context));
  g_assert_cmpfloat (weft_job_get_progress (job), <=, 1);
}

static WeftJob *
make_job (Actor *self)
{
  static const char *const options[] = { "kallsyms", "/proc/version", NULL };
  int which = pick (self->stage, 6);
  WeftJob *job = job_for_bytes (which < 4 ? short_inputs[which] : long_inputs[which - 4], options);

  if (which == 0)
    {
      g_autoptr (GInputStream) stream = stream_for_bytes (short_inputs[1], 0);
      g_autoptr (WeftInput) log = weft_input_new_for_stream (stream, "log");

      weft_job_add_input (job, log);
    }
  g_signal_connect (job, "notify::progress", G_CALLBACK (on_progress), self);
  return job;
}

static void
on_job_done (GObject *job, GAsyncResult *result, gpointer data)
{
  Actor *self = data;
  GError *error = NULL;

  self->finish_job (WEFT_JOB (job), result, &error);
  /* Not every format suits every input. */
  if (g_error_matches (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED))
    g_clear_error (&error);
  leave (self, error);
}

static void
act_load (Actor *self)
{
  g_autoptr (WeftJob) job = make_job (self);
  g_autoptr (Transcript) sink = transcript_new ();

  self->finish_job = weft_job_load_finish;
  weft_job_load_async (job, WEFT_SINK (sink), G_PRIORITY_DEFAULT, self->cancellable, on_job_done,
                       self);
}

static void
act_write (Actor *self)
{
  GPtrArray *exporters = weft_registry_get_exporters (weft_registry_get_default ());
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  g_autoptr (WeftJob) job = make_job (self);

  self->finish_job = weft_job_write_finish;
  weft_job_write_async (job, exporters->pdata[pick (self->stage, (int) exporters->len)], out,
                        G_PRIORITY_DEFAULT, self->cancellable, on_job_done, self);
}

static gpointer
run_stage (gpointer seed)
{
  static void (*const acts[]) (Actor *) = { act_read, act_read, act_pull,  act_summarize,
                                            act_dump, act_load, act_write, act_write };
  g_autoptr (GMainContext) context = g_main_context_new ();
  g_autoptr (GRand) rand = g_rand_new_with_seed (GPOINTER_TO_UINT (seed));
  Stage stage = { context, rand };

  g_main_context_push_thread_default (context);
  for (guint left = g_test_slow () ? 80 : 40; left > 0 || stage.n_running > 0;)
    {
      if (left == 0 || stage.n_running == N_ACTORS)
        {
          g_main_context_iteration (context, TRUE);
          continue;
        }
      acts[pick (&stage, G_N_ELEMENTS (acts))](enter (&stage));
      left--;
    }
  g_main_context_pop_thread_default (context);
  return NULL;
}

static GBytes *
make_long_perf (void)
{
  PerfBuilder builder = perf_builder_plain ();

  for (guint time = 1; time <= N_RECORDS; time++)
    {
      perf_add_sample (&builder, time, 7, 0xffffffff81000000 + time % 16);
      if (time % 500 == 0)
        perf_add (&builder, 68, 0, " ");
    }
  return perf_finish (&builder);
}

static void
test_all_at_once (void)
{
  GThread *threads[N_THREADS];

  /* GLib sets these up on first use, in ways that cannot be annotated from outside. */
  g_get_tmp_dir ();
  g_get_home_dir ();
  g_vfs_get_default ();
  g_free (g_filename_display_name ("name"));
  g_variant_unref (g_variant_new_array (G_VARIANT_TYPE_STRING, NULL, 0));
  long_inputs[0] = make_long_perf ();
  long_inputs[1] = log_of_runs (N_RECORDS, 2, 500);
  short_inputs[0] = specimen_of_perf_run (TRUE, TRUE);
  short_inputs[1] = specimen_of_log_run ();
  short_inputs[2] = load_fixture ("fixtures/tracepoint.data");
  short_inputs[3] = load_fixture ("fixtures/spin.data");
  for (guint i = 0; i < N_THREADS; i++)
    threads[i] = g_thread_new ("stage", run_stage, GUINT_TO_POINTER (g_test_rand_int ()));
  for (guint i = 0; i < N_THREADS; i++)
    g_thread_join (threads[i]);
  g_test_message ("%d cancelled, %d completed", n_cancelled, n_completed);
  g_assert_cmpint (n_cancelled, >, 0);
  g_assert_cmpint (n_completed, >, 0);
}

#ifdef WITH_THREAD_SANITIZER
static gpointer
follow (gpointer input)
{
  static GMutex locks[2];
  static int count;
  g_autoptr (GMutexLocker) locker =
      g_mutex_locker_new (&locks[__atomic_fetch_add (&count, 1, __ATOMIC_RELAXED)]);

  weft_input_set_follow (input, locker != NULL);
  return NULL;
}

/* The annotations of GLib must not hide a race: here two threads hold different locks. */
static void
test_race_is_seen (void)
{
  if (g_test_subprocess ())
    {
      g_autoptr (GInputStream) stream = g_memory_input_stream_new ();
      g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, NULL);
      GThread *other = g_thread_new ("other", follow, input);

      g_usleep (100000);
      follow (input);
      g_thread_join (other);
      return;
    }
  g_test_trap_subprocess (NULL, 0, 0);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr ("*data race*weft_input_set_follow*");
}
#endif

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
#ifdef WITH_THREAD_SANITIZER
  g_test_add_func ("/races/race-is-seen", test_race_is_seen);
#endif
  g_test_add_func ("/races/all-at-once", test_all_at_once);
  return g_test_run ();
}
