/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* What a job does for an importer that does nothing itself, and for one that is wrong. */

#include "support.h"
#include "transcript.h"

/* Its input is a script of calls to the sink, one to a line: a letter, numbers, and a name. */
G_DECLARE_FINAL_TYPE (Player, player, TEST, PLAYER, GObject)

struct _Player
{
  GObject parent_instance;
};

static gboolean
play_line (const char *line, WeftSink *sink, GError **error)
{
  g_auto (GStrv) words = g_strsplit (line, " ", -1);
  const char *name = strchr (line, '"') != NULL ? strchr (line, '"') + 1 : "";
  g_autoptr (WeftFrame) frame = weft_frame_new (WEFT_FRAME_KIND_USER, name, NULL, NULL, NULL, 0);
  guint n[8] = { 0 };

  for (guint i = 1; words[i] != NULL && i <= G_N_ELEMENTS (n); i++)
    n[i - 1] = g_ascii_strtoull (words[i], NULL, 10);
  switch (line[0])
    {
    case 'e':
      return weft_sink_add_event (sink, n[0], name, "count", error);
    case 'p':
      return weft_sink_add_process (sink, n[0], (int) n[1], name, error);
    case 't':
      return weft_sink_add_track (sink, n[0], n[1], WEFT_TRACK_KIND_THREAD, (int) n[2], name,
                                  error);
    case 'f':
      return weft_sink_add_frame (sink, n[0], frame, error);
    case 'k':
      return weft_sink_add_stack (sink, n[0], n + 1, g_strv_length (words) - 2, error);
    case 's': /* track, time, event, stack, period */
      return weft_sink_add_sample (sink, n[0], n[1], -1, n[2], n[3], n[4], error);
    case 'r':
      return weft_sink_add_span (sink, n[0], n[1], n[2], WEFT_SPAN_KIND_RUNNING, 0, name, "",
                                 error);
    case 'w': /* track, stack, waker's track, waker's stack */
      return weft_sink_add_linked_span (sink, n[0], 1, 2, WEFT_SPAN_KIND_BLOCKED, 0, name, "",
                                        (int) n[1], (int) n[2], (int) n[3], "", error);
    case 'i':
      return weft_sink_add_instant (sink, n[0], n[1], name, error);
    case 'l':
      return weft_sink_add_log (sink, n[0], n[1], name, error);
    case 'c':
      return weft_sink_add_counter (sink, n[0], n[1], "group", name, "count", error);
    case 'v':
      return weft_sink_add_counter_value (sink, n[0], n[1], n[2], error);
    case 'x':
      return weft_sink_set_time_range (sink, n[0], n[1], n[2], error);
    default:
      g_assert_not_reached ();
    }
}

static gboolean
play (const char *script, WeftSink *sink, GError **error)
{
  g_auto (GStrv) lines = g_strsplit (script, "\n", -1);

  for (guint i = 0; lines[i] != NULL; i++)
    if (lines[i][0] != '\0' && !play_line (lines[i], sink, error))
      return FALSE;
  return TRUE;
}

static gboolean
load (WeftImporter *self, WeftJob *job, WeftSink *sink, GCancellable *cancellable, GError **error)
{
  char script[4096] = "";

  g_assert_cmpuint (weft_job_get_inputs (job)->len, ==, 1);
  return g_input_stream_read_all (weft_job_get_inputs (job)->pdata[0], script, sizeof script - 1,
                                  NULL, NULL, error) &&
         play (script, sink, error);
}

static void
importer_init (WeftImporterInterface *iface)
{
  iface->load = load;
}

G_DEFINE_TYPE_WITH_CODE (Player, player, G_TYPE_OBJECT,
                         G_IMPLEMENT_INTERFACE (WEFT_TYPE_IMPORTER, importer_init))

static void
player_class_init (PlayerClass *klass)
{
}

static void
player_init (Player *self)
{
}

#define DECLARATIONS "e 0 \"misses\np 0 7 \"app\nt 0 0 7 \"app\nf 0 \"main\nk 0 0\nc 0 0 \"size\n"

/* Two events and two processes. Frame 2 and stack 2 repeat others. */
static const char recording[] =
    "e 0 \"misses\ne 1 \"faults:u\n"
    "p 0 7 \"app\np 1 9 \"tool\nt 0 0 7 \"app\nt 1 0 8 \"worker\nt 2 1 9 \"tool\n"
    "f 0 \"main\nf 1 \"work\nf 2 \"main\nk 0 0\nk 1 1 0\nk 2 1 2\n"
    "s 0 110 0 0 1\ns 1 120 0 1 2\ns 1 130 0 2 4\ns 2 140 0 1 8\ns 0 150 1 0 16\n"
    "r 0 105 135 \"run\nx 100 105 150\n";

static void
add_script (WeftJob *job, const char *script)
{
  g_autoptr (GInputStream) stream =
      g_memory_input_stream_new_from_data (g_strdup (script), -1, g_free);
  g_autoptr (WeftInput) input = weft_input_new_for_stream (stream, "script");

  weft_job_add_input (job, input);
}

static WeftJob *
make_job (const char *script)
{
  g_autoptr (WeftImporter) importer = g_object_new (player_get_type (), NULL);
  WeftJob *job = weft_job_new ();

  weft_job_set_importer (job, importer);
  add_script (job, script);
  return job;
}

static void
assert_folded (WeftJob *job, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) folded = run_job (job, "folded", &error);
  g_autofree char *text = g_strndup (g_bytes_get_data (folded, NULL), g_bytes_get_size (folded));

  g_assert_no_error (error);
  g_assert_cmpstr (text, ==, expected);
}

static void
test_wrong_ids (void)
{
  static const char *const faults[] = {
    "s 1 0 0 0 1", "s 0 0 1 0 1",
    "s 0 0 0 1 1", "s 0 0 0 4000000000 1",
    "k 1 1",       "k 1 0 4000000000",
    "k 1",         "k 0 0",
    "k 2 0",       "f 4000000000",
    "f 0",         "e 2",
    "p 2 1",       "t 1 1 1",
    "t 2 0 1",     "r 1 0 0",
    "w 1 0 0 0",   "w 0 1 0 0",
    "w 0 0 1 0",   "w 0 0 0 1",
    "i 1 0",       "l 1 0",
    "c 1 1",       "c 2 0",
    "v 1 0 0",
  };
  static const char *const formats[] = {
    "folded", "flamegraph", "pprof", "syscap", "trace", "heap"
  };

  for (guint i = 0; i < G_N_ELEMENTS (faults); i++)
    {
      g_autofree char *script = g_strconcat (DECLARATIONS, faults[i], NULL);
      WeftSink *sinks[] = { WEFT_SINK (weft_profile_new ()), WEFT_SINK (weft_report_new ()) };

      g_test_message ("%s", faults[i]);
      for (guint j = 0; j < G_N_ELEMENTS (sinks); j++)
        {
          g_autoptr (WeftSink) sink = sinks[j];
          g_autoptr (GError) error = NULL;

          g_assert_true (play (DECLARATIONS, sink, NULL));
          g_assert_false (play (faults[i], sink, &error));
          g_assert_error (error, WEFT_ERROR, WEFT_ERROR_FAILED);
        }
      for (guint j = 0; j < G_N_ELEMENTS (formats); j++)
        {
          g_autoptr (WeftJob) job = make_job (script);
          g_autoptr (GError) error = NULL;
          g_autoptr (GBytes) output = run_job (job, formats[j], &error);

          g_assert_error (error, WEFT_ERROR, WEFT_ERROR_FAILED);
        }
    }
}

static void
keep_result (GObject *job, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **) kept = g_object_ref (result);
}

static void
test_question_while_loading (void)
{
  g_autoptr (WeftJob) job = make_job (recording);
  g_autoptr (WeftProfile) profile = weft_profile_new ();
  g_autoptr (WeftSelection) all = NULL;
  g_autoptr (GAsyncResult) result = NULL;

  weft_job_load_async (job, WEFT_SINK (profile), G_PRIORITY_DEFAULT, NULL, keep_result, &result);
  g_test_expect_message ("Weft", G_LOG_LEVEL_CRITICAL, "*weft_profile_select*");
  g_assert_null (weft_profile_select (profile));
  g_test_assert_expected_messages ();
  while (result == NULL)
    g_main_context_iteration (NULL, TRUE);
  g_assert_true (weft_job_load_finish (job, result, NULL));
  all = weft_profile_select (profile);
  g_assert_cmpuint (weft_selection_get_n_samples (all), >, 0);
}

static void
test_interning (void)
{
  g_autoptr (WeftJob) job = make_job (recording);
  g_autoptr (Transcript) transcript = transcript_new ();

  g_assert_true (weft_job_load (job, WEFT_SINK (transcript), NULL, NULL));
  g_assert_cmpuint (transcript->frames->len, ==, 2);
  g_assert_cmpuint (transcript->stacks->len, ==, 2);
  g_assert_cmpuint (transcript->n_samples, ==, 5);
}

static void
test_one_event (void)
{
  g_autoptr (WeftJob) job = make_job (recording);
  g_autoptr (WeftJob) wrong = make_job (recording);
  g_autoptr (GBytes) output = NULL;
  g_autoptr (GError) error = NULL;

  assert_folded (job, "app;main 1\napp;main;work 6\ntool;main;work 8\n");
  assert_contains (weft_notice_get_advice (weft_job_get_notices (job)->pdata[0]),
                   "faults:u (1 sample)");
  weft_filter_add_name (weft_job_get_filter (wrong), WEFT_FILTER_KEY_EVENT, "cycles");
  output = run_job (wrong, "folded", &error);
  g_assert_true (output == NULL || g_bytes_get_size (output) == 0);
  g_assert_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION);
  assert_contains (error->message, "misses, faults:u");
}

static void
test_filters (void)
{
  static const struct
  {
    WeftFilterKey key;
    int number;
    const char *name;
    const char *expected;
  } cases[] = {
    { WEFT_FILTER_KEY_PID, 9, NULL, "tool;main;work 8\n" },
    { WEFT_FILTER_KEY_TID, 8, NULL, "app;main;work 6\n" },
    { WEFT_FILTER_KEY_COMM, 0, "worker", "app;main;work 6\n" },
    { WEFT_FILTER_KEY_COMM, 0, "app", "app;main 1\napp;main;work 6\n" },
    { WEFT_FILTER_KEY_EVENT, 0, "faults", "app;main 16\n" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (WeftJob) job = make_job (recording);

      if (cases[i].name != NULL)
        weft_filter_add_name (weft_job_get_filter (job), cases[i].key, cases[i].name);
      else
        weft_filter_add_number (weft_job_get_filter (job), cases[i].key, cases[i].number);
      assert_folded (job, cases[i].expected);
    }
}

/* The origin, from which the filter counts, is told last. */
static void
test_time_range (void)
{
  g_autoptr (WeftJob) job = make_job (recording);
  g_autoptr (WeftJob) again = make_job (recording);
  g_autofree char *text = NULL;

  weft_filter_set_time_range (weft_job_get_filter (job), 20, 40);
  weft_job_set_filter (again, weft_job_get_filter (job));
  assert_folded (job, "app;main;work 6\n");
  text = transcribe (again);
  assert_contains (text, "120-135 run");
}

static void
test_several_inputs (void)
{
  g_autoptr (WeftJob) job = make_job (recording);
  g_autoptr (WeftJob) again = make_job (recording);
  g_autoptr (WeftProfile) profile = weft_profile_new ();
  const char *other = "e 0 \"other\ne 1 \"misses\np 0 7 \"app\nt 0 0 7 \"app\n"
                      "f 0 \"work\nf 1 \"main\nk 0 0 1\ns 0 9000 0 0 32\ns 0 9070 1 0 64\n";

  add_script (job, other);
  assert_folded (job, "app;main 1\napp;main;work 70\ntool;main;work 8\n");
  add_script (again, other);
  g_assert_true (weft_job_load (again, WEFT_SINK (profile), NULL, NULL));
  g_assert_cmpint (find_notice (weft_profile_get_notices (profile), "unaligned"), ==, 0);
  g_assert_cmpuint (weft_profile_get_origin (profile), ==, 100);
  g_assert_cmpuint (weft_profile_get_end (profile), ==, 170);
  g_assert_cmpuint (weft_event_get_n_samples (weft_profile_find_event (profile, "misses")), ==, 5);
}

static void
test_renamed_process (void)
{
  g_autoptr (WeftJob) job = make_job (DECLARATIONS "s 0 1 0 0 1\np 0 7 \"renamed\ns 0 2 0 0 2\n");

  assert_folded (job, "renamed;main 3\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/builder/wrong-ids", test_wrong_ids);
  g_test_add_func ("/builder/interning", test_interning);
  g_test_add_func ("/builder/one-event", test_one_event);
  g_test_add_func ("/builder/filters", test_filters);
  g_test_add_func ("/builder/time-range", test_time_range);
  g_test_add_func ("/builder/several-inputs", test_several_inputs);
  g_test_add_func ("/builder/renamed-process", test_renamed_process);
  g_test_add_func ("/builder/question-while-loading", test_question_while_loading);
  return g_test_run ();
}
