/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "caps.h"
#include "specimens.h"

/* Cuts and alters recordings, 11,000 times in all. Nothing may crash, hang, leak or warn, and a cut
 * must be reported after exactly the records that lie before it. `-m thorough` takes a new seed. */

#define SECONDS_PER_ROUND 60

typedef enum
{
  PERF_FILE,
  PERF_PIPE,
  PERF_PACKED,
  EVENTLOG
} Form;

typedef struct
{
  const char *name;
  Form form;
  guint n_rounds; /* of one cut and one alteration */
  const char *fixture;
  GBytes *specimen; /* in its place; the test frees it */
} Subject;

/* Where the records are, found with none of Weft's code. */
typedef struct
{
  gsize start;
  GArray *ends;
} Map;

static guint64
load (const guint8 *data, guint width, gboolean big_endian)
{
  guint64 number = 0;

  for (guint i = 0; i < width; i++)
    number = number << 8 | data[big_endian ? i : width - 1 - i];
  return number;
}

static void
map_perf (Map *map, const guint8 *data, gsize size, gboolean is_pipe)
{
  gboolean big_endian = data[0] == '2';
  gsize at = map->start = is_pipe ? 16 : load (data + 40, 8, big_endian);

  for (gsize end = is_pipe ? size : at + load (data + 48, 8, big_endian); at < end;)
    {
      at += load (data + at + 6, 2, big_endian);
      g_array_append_val (map->ends, at);
    }
}

static void
map_eventlog (Map *map, const guint8 *data)
{
  guint16 sizes[256] = { 0 };
  gsize at = 8;

  while (memcmp (data + at, "etb", 4) == 0)
    {
      sizes[data[at + 5]] = load (data + at + 6, 2, TRUE);
      at += 12 + load (data + at + 8, 4, TRUE);
      at += 8 + load (data + at, 4, TRUE);
    }
  for (at = map->start = at + 12; data[at] == 0;)
    {
      guint size = sizes[data[at + 1]];

      at += 10 + (size == 0xffff ? 2 + load (data + at + 10, 2, TRUE) : size);
      g_array_append_val (map->ends, at);
    }
}

/* Empty if it cannot be opened. */
static GPtrArray *
read_records (GBytes *bytes, gsize step, WeftOrder order, GError **error)
{
  g_autoptr (GInputStream) stream = stream_for_bytes (bytes, step);
  g_autoptr (WeftReader) reader = weft_reader_open_stream (stream, NULL, error);

  if (reader == NULL)
    return g_ptr_array_new ();
  weft_reader_set_order (reader, order);
  return pull_records (reader, NULL, error);
}

/* Each exporter in turn. Returns the error, or NULL. */
static GError *
convert (GBytes *bytes, guint round)
{
  GPtrArray *exporters = weft_registry_get_exporters (weft_registry_get_default ());
  g_autoptr (WeftJob) job = job_for_bytes (
      bytes, (const char *[]){ "kallsyms", g_test_get_filename (G_TEST_DIST, "meson.build", NULL),
                               "sysroot", g_test_get_dir (G_TEST_DIST), NULL });
  GError *error = NULL;

  g_bytes_unref (
      run_job (job, weft_exporter_get_name (exporters->pdata[round % exporters->len]), &error));
  return error;
}

static void
check_error (const GError *error)
{
  if (error != NULL && (error->domain != WEFT_ERROR || !g_utf8_validate (error->message, -1, NULL)))
    g_assert_no_error (error);
}

static void
check_cut (Form form, GBytes *cut, const Map *map, GPtrArray *all, guint round)
{
  gsize size = g_bytes_get_size (cut);
  WeftOrder order = round % 3 == 0 ? WEFT_ORDER_TIME : WEFT_ORDER_FILE;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) records = read_records (cut, round % 4 == 0 ? 777 : 0, order, &error);
  g_autoptr (GError) job_error = convert (cut, round);
  gsize last_end = map->start;
  guint count = 0;

  while (count < map->ends->len && g_array_index (map->ends, gsize, count) <= size)
    last_end = g_array_index (map->ends, gsize, count++);
  /* The specimen's only stored record holds all the others. */
  g_assert_cmpuint (records->len, ==, form == PERF_PACKED && count > 0 ? all->len : count);
  for (guint i = 0; order == WEFT_ORDER_FILE && i < records->len; i++)
    {
      g_assert_cmpstr (weft_record_get_kind (records->pdata[i]), ==,
                       weft_record_get_kind (all->pdata[i]));
      g_assert_cmpuint (weft_record_get_time (records->pdata[i]), ==,
                        weft_record_get_time (all->pdata[i]));
    }

  /* The pipe format has no end, so one that stops between two records is whole. */
  if (form == PERF_PIPE && size == last_end)
    {
      g_assert_no_error (error);
      return;
    }
  g_assert_nonnull (error);
  g_assert_nonnull (job_error);
  check_error (error);
  check_error (job_error);
  g_assert_cmpint (weft_error_is_damage (error), ==, size >= map->start);
  if (size >= 8)
    assert_contains (error->message, "at byte ");
}

static GBytes *
alter (GBytes *whole, GRand *rand)
{
  static const guint8 extremes[] = { 0, 1, 0x7f, 0x80, 0xff };
  int size = (int) g_bytes_get_size (whole);
  guint8 *data = g_memdup2 (g_bytes_get_data (whole, NULL), size);

  for (int left = 1 << g_rand_int_range (rand, 0, 5); left > 0; left--)
    {
      /* Half of the changes fall near the ends, where the headers are. */
      int reach = g_rand_boolean (rand) ? size : size / (2 << g_rand_int_range (rand, 0, 5));
      int place = (size + g_rand_int_range (rand, -reach, reach)) % size;
      int length = 1 << g_rand_int_range (rand, 0, 4);
      int source = g_rand_int_range (rand, 0, size - length);
      int how = g_rand_int_range (rand, 0, 3);

      length = MIN (length, size - place);
      if (how == 0)
        data[place] ^= 1 << g_rand_int_range (rand, 0, 8);
      else if (how == 1)
        memset (data + place, extremes[source % G_N_ELEMENTS (extremes)], length);
      else
        memmove (data + place, data + source, length);
    }
  return g_bytes_new_take (data, size);
}

static void
check_altered (GBytes *bytes, guint round)
{
  g_autoptr (GInputStream) stream = stream_for_bytes (bytes, 0);
  g_autoptr (GOutputStream) out = g_memory_output_stream_new_resizable ();
  g_autoptr (GError) error = NULL;
  g_autoptr (WeftReader) reader = weft_reader_open_stream (stream, NULL, &error);
  g_autoptr (GError) job_error = convert (bytes, round);
  g_autoptr (GVariant) summary = NULL;

  if (reader != NULL && round % 3 == 0)
    summary = weft_reader_summarize (reader, NULL, &error);
  else if (reader != NULL)
    weft_reader_dump (reader, out, round % 3 == 1 ? WEFT_DUMP_FLAGS_JSON : WEFT_DUMP_FLAGS_ESCAPE,
                      NULL, &error);
  g_assert_true (round % 3 != 0 || summary != NULL || error != NULL);
  g_assert_true (error == NULL || job_error != NULL);
  check_error (error);
  check_error (job_error);
}

static void
test_mutations (gconstpointer data)
{
  const Subject *subject = data;
  g_autoptr (GBytes) whole =
      subject->fixture != NULL ? load_fixture (subject->fixture) : subject->specimen;
  g_autoptr (GRand) rand = g_rand_new_with_seed (g_test_thorough () ? g_test_rand_int () : 1);
  g_autoptr (GPtrArray) all = read_records (whole, 0, WEFT_ORDER_FILE, NULL);
  g_autoptr (GArray) ends = g_array_new (FALSE, FALSE, sizeof (gsize));
  gsize size;
  const guint8 *bytes = g_bytes_get_data (whole, &size);
  Map map = { 0, ends };

  if (subject->form == EVENTLOG)
    map_eventlog (&map, bytes);
  else
    map_perf (&map, bytes, size, subject->form == PERF_PIPE);
  for (guint round = 0; round < subject->n_rounds; round++)
    {
      g_autoptr (GBytes) altered = alter (whole, rand);
      gsize edge = g_array_index (ends, gsize, g_rand_int_range (rand, 0, ends->len));
      gsize anywhere = g_rand_int_range (rand, 0, size);
      g_autoptr (GBytes) cut =
          g_bytes_new_from_bytes (whole, 0, round % 5 == 0 && edge < size ? edge : anywhere);

      cap_time (SECONDS_PER_ROUND);
      check_cut (subject->form, cut, &map, all, round);
      check_altered (altered, round);
    }
}

int
main (int argc, char **argv)
{
  const Subject subjects[] = {
    { "spin", PERF_FILE, 700, "fixtures/spin.data" },
    { "tracepoint", PERF_FILE, 700, "fixtures/tracepoint.data" },
    { "kinds", PERF_FILE, 600, .specimen = specimen_of_perf_kinds (TRUE, FALSE, 0, 1) },
    { "pipe", PERF_PIPE, 1000, .specimen = specimen_of_perf_run (FALSE, FALSE) },
    { "packed", PERF_PACKED, 700, .specimen = specimen_of_perf_run (TRUE, TRUE) },
    { "queens", EVENTLOG, 100, "fixtures/queens.eventlog" },
    { "log", EVENTLOG, 1200, .specimen = specimen_of_log_run () },
    { "log-kinds", EVENTLOG, 500, .specimen = specimen_of_log_kinds (0, 1) },
  };

  g_test_init (&argc, &argv, NULL);
  g_unsetenv ("DEBUGINFOD_URLS");
  cap_memory ();
  for (guint i = 0; i < G_N_ELEMENTS (subjects); i++)
    {
      g_autofree char *path = g_strconcat ("/mutations/", subjects[i].name, NULL);

      g_test_add_data_func (path, &subjects[i], test_mutations);
    }
  return g_test_run ();
}
