/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <link.h>

#include "perf-builder.h"
#include "transcript.h"

/* Any number of workers must give the same result. tests/hardening/races runs this under
 * ThreadSanitizer too. */

#define N_PROCESSES 5
#define N_PLACES 4
#define PLACE_SIZE 0x1000
/* More than the timeline lets wait. */
#define N_SAMPLES 40000
#define N_UNWOUND 3000
#define PERIOD 10

/* The last is more than there are cores. */
static const char *const other_counts[] = { "2", "3", "48" };

static GBytes *story;
static GString *story_stacks;

/* No binary here exists, so a frame is "file+offset" and shows which mapping it was found in. */
typedef struct
{
  PerfBuilder builder;
  GRand *rand;
  guint time;
  guint n_files;
  guint files[N_PROCESSES + 1][N_PLACES]; /* what each pid has mapped at each place */
  GString *expected;
} Story;

static guint
pick (Story *self, int count)
{
  return g_rand_int_range (self->rand, 0, count);
}

static void
map_file (Story *self, guint pid, guint place)
{
  self->files[pid][place] = self->n_files++ % 50;
  perf_add (&self->builder, PERF_RECORD_MMAP, PERF_RECORD_MISC_USER,
            "4:%u 4:%u 8:%u 8:%u 8:0 s:/none/%u p:8 8:%u", pid, pid, (place + 1) * PLACE_SIZE,
            PLACE_SIZE, self->files[pid][place], self->time);
}

static void
name_process (Story *self, guint pid, gboolean is_exec)
{
  perf_add (&self->builder, PERF_RECORD_COMM, is_exec ? PERF_RECORD_MISC_COMM_EXEC : 0,
            "4:%u 4:%u s:app%u p:8 8:%u", pid, pid, pick (self, 3), self->time);
  for (guint place = 0; is_exec && place < N_PLACES; place++)
    map_file (self, pid, place);
}

static void
fork_process (Story *self, guint parent, guint child)
{
  memcpy (self->files[child], self->files[parent], sizeof self->files[child]);
  perf_add (&self->builder, PERF_RECORD_FORK, 0, "4:%u 4:%u 4:%u 4:%u 8:%u p:8 8:%u", child, parent,
            child, parent, self->time, self->time);
}

static void
take_sample (Story *self, guint pid)
{
  g_autoptr (GString) chain = g_string_new (NULL);
  gsize start = self->expected->len;
  guint depth = 1 + pick (self, 4);
  guint leaf = 0;

  for (guint i = 0; i < depth; i++)
    {
      guint place = pick (self, N_PLACES);
      guint offset = 0x10 * (1 + pick (self, 3));
      guint address = (place + 1) * PLACE_SIZE + offset;
      g_autofree char *name =
          g_strdup_printf ("%u+0x%x%s", self->files[pid][place], offset, i > 0 ? ";" : "\n");

      g_string_insert (self->expected, (gssize) start, name);
      /* A return address lies one past its call. */
      g_string_append_printf (chain, " 8:%u", address + (i > 0));
      leaf = i == 0 ? address : leaf;
    }
  perf_add (&self->builder, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
            "8:%u 4:%u 4:%u 8:%u 8:%u 8:-512%s", leaf, pid, pid, self->time, depth + 1, chain->str);
}

/* Processes that map, fork, exec and are renamed between their samples. @expected gets each
 * sample's stack as a line. */
static GBytes *
make_story (GString *expected)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  Story self = { perf_builder_plain (), rand, .time = 1, .expected = expected };

  self.builder.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
  for (guint pid = 1; pid <= N_PROCESSES; pid++)
    name_process (&self, pid, TRUE);
  for (guint i = 0; i < N_SAMPLES; i++, self.time++)
    {
      guint pid = 1 + pick (&self, N_PROCESSES);
      guint chance = pick (&self, 1000);

      if (chance < 10)
        map_file (&self, pid, pick (&self, N_PLACES));
      else if (chance == 10)
        fork_process (&self, pid % N_PROCESSES + 1, pid);
      else if (chance == 11)
        name_process (&self, pid, TRUE);
      else if (chance < 20 && i < N_SAMPLES / 10)
        name_process (&self, pid, FALSE);
      take_sample (&self, pid);
    }
  return perf_finish (&self.builder);
}

static WeftJob *
make_job (GBytes *file, const char *n_workers)
{
  return job_for_bytes (file, (const char *[]){ "workers", n_workers, "inline", "true", NULL });
}

static char *
transcribe_with (GBytes *file, const char *n_workers)
{
  g_autoptr (WeftJob) job = make_job (file, n_workers);
  g_autoptr (Transcript) sink = transcript_new ();

  sink->flags = WEFT_SINK_FLAGS_THREAD_SAFE;
  g_assert_true (weft_job_load (job, WEFT_SINK (sink), NULL, NULL));
  for (guint id = 0; id < sink->frames->len; id++)
    g_string_append_printf (sink->text, "frame %s\n", (char *) sink->frames->pdata[id]);
  for (guint id = 0; id < sink->stacks->len; id++)
    g_string_append_printf (sink->text, "stack %s\n", (char *) sink->stacks->pdata[id]);
  return g_strdup (sink->text->str);
}

/* Returns what one worker gives. */
static char *
assert_same_calls (GBytes *file)
{
  char *alone = transcribe_with (file, "1");

  for (guint i = 0; i < G_N_ELEMENTS (other_counts); i++)
    {
      g_autofree char *together = transcribe_with (file, other_counts[i]);

      g_assert_true (g_str_equal (together, alone));
    }
  return alone;
}

static void
test_changing_address_spaces (void)
{
  g_autoptr (GString) found = g_string_new (NULL);
  g_autofree char *calls = assert_same_calls (story);

  for (char *rest = calls, *line; (line = strsep (&rest, "\n")) != NULL;)
    if (g_str_has_prefix (line, "sample "))
      {
        *strrchr (line, ' ') = '\0';
        g_string_append_printf (found, "%s\n", strrchr (line, ' ') + 1);
      }
  g_assert_true (g_string_equal (found, story_stacks));
}

static GBytes *
write_with (GBytes *file, const char *format, const char *n_workers)
{
  g_autoptr (WeftJob) job = make_job (file, n_workers);

  return run_job (job, format, NULL);
}

static void
test_output (gconstpointer format)
{
  /* A capture begins with the time at which it was written. */
  gsize skipped = g_str_equal (format, "syscap") ? 256 : 0;
  g_autoptr (GBytes) alone = write_with (story, format, "1");
  g_autoptr (GBytes) together = write_with (story, format, "48");

  g_assert_cmpuint (g_bytes_get_size (alone), >, N_SAMPLES);
  g_assert_cmpmem ((const char *) g_bytes_get_data (together, NULL) + skipped,
                   g_bytes_get_size (together) - skipped,
                   (const char *) g_bytes_get_data (alone, NULL) + skipped,
                   g_bytes_get_size (alone) - skipped);
}

/* Samples are added up on their way to a profile. */
static void
test_sums (void)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GBytes) folded = write_with (story, "folded", "3");
  g_autofree char *text = g_strndup (g_bytes_get_data (folded, NULL), g_bytes_get_size (folded));
  g_autofree char *stacks = g_strdup (story_stacks->str);
  guint total = 0;

  for (char *rest = g_strchomp (stacks), *stack; (stack = strsep (&rest, "\n")) != NULL;)
    g_hash_table_insert (
        counts, stack, GINT_TO_POINTER (GPOINTER_TO_INT (g_hash_table_lookup (counts, stack)) + 1));
  for (char *rest = g_strchomp (text), *line; (line = strsep (&rest, "\n")) != NULL;)
    {
      char *stack = strchr (strsep (&line, " "), ';') + 1;
      int count = (int) g_ascii_strtoll (line, NULL, 10) / PERIOD;
      int left = GPOINTER_TO_INT (g_hash_table_lookup (counts, stack)) - count;

      g_assert_cmpint (left, >=, 0);
      g_hash_table_insert (counts, stack, GINT_TO_POINTER (left));
      total += count;
    }
  g_assert_cmpuint (total, ==, N_SAMPLES);
}

/* A worker remembers chains, and this one comes to mean something else. */
static void
test_gap_is_filled (void)
{
  PerfBuilder builder = perf_builder_plain ();
  g_autoptr (GBytes) folded = NULL;
  g_autoptr (GBytes) file = NULL;
  const char *expected = "app;[unknown];a+0x0 30000\napp;b+0x0;a+0x0 30000\n";

  builder.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
  perf_add (&builder, PERF_RECORD_COMM, 0, "4:1 4:1 s:app p:8 8:1");
  for (guint time = 1; time <= 6000; time++)
    {
      if (time % 3000 == 1)
        perf_add (&builder, PERF_RECORD_MMAP, PERF_RECORD_MISC_USER,
                  "4:1 4:1 8:%u 8:0x1000 8:0 s:/none/%c p:8 8:%u", time == 1 ? 0x1000 : 0x2000,
                  time == 1 ? 'a' : 'b', time);
      perf_add (&builder, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                "8:0x1000 4:1 4:1 8:%u 8:3 8:-512 8:0x1000 8:0x2001", time);
    }
  file = perf_finish (&builder);
  folded = write_with (file, "folded", "1");
  g_assert_cmpmem (g_bytes_get_data (folded, NULL), g_bytes_get_size (folded), expected,
                   strlen (expected));
}

typedef struct
{
  PerfBuilder builder;
  GArray *addresses;
} Program;

static int
map_library (struct dl_phdr_info *library, size_t size, void *data)
{
  Program *self = data;
  const char *path = library->dlpi_name;

  if (strstr (path, "/libweft") == NULL && strstr (path, "/libglib") == NULL &&
      strstr (path, "/libgobject") == NULL)
    return 0;
  for (const ElfW (Phdr) *part = library->dlpi_phdr;
       part < library->dlpi_phdr + library->dlpi_phnum; part++)
    {
      guint64 start = library->dlpi_addr + part->p_vaddr;

      if (part->p_type != PT_LOAD || !(part->p_flags & PF_X))
        continue;
      perf_add (&self->builder, PERF_RECORD_MMAP, PERF_RECORD_MISC_USER,
                "4:1 4:1 8:%lu 8:%lu 8:%lu s:%s p:8 8:1", start, part->p_memsz, part->p_offset,
                path);
      for (guint64 at = start; at < start + part->p_memsz; at += part->p_memsz / 100 + 1)
        g_array_append_val (self->addresses, at);
    }
  return 0;
}

/* The workers share the binaries, with their symbols, lines and rules for unwinding. These are this
 * program's own libraries, and the stacks are random addresses in them. */
static void
test_shared_binaries (void)
{
  g_autoptr (GArray) addresses = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_autoptr (GRand) rand = g_rand_new_with_seed (2);
  Program self = { perf_builder_plain (), addresses };
  g_autoptr (GBytes) file = NULL;
  g_autofree char *calls = NULL;

  self.builder.events[0].sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
#ifdef __aarch64__
  self.builder.features[6] = "S:aarch64";
  self.builder.events[0].user_regs = G_GUINT64_CONSTANT (3) << 31;
#else
  self.builder.features[6] = "S:x86_64";
  self.builder.events[0].user_regs = 3 << 7;
#endif
  perf_add (&self.builder, PERF_RECORD_COMM, 0, "4:1 4:1 s:app p:8 8:1");
  dl_iterate_phdr (map_library, &self);
  g_array_append_vals (addresses, &(guint64){ GPOINTER_TO_SIZE (weft_job_new) }, 1);
  for (guint i = 0; i < N_UNWOUND; i++)
    {
      g_autoptr (GString) words = g_string_new (NULL);
      guint64 pc = g_array_index (addresses, guint64, i % addresses->len);

      for (guint word = 0; word < 16; word++)
        g_string_append_printf (
            words, " 8:%lu",
            g_array_index (addresses, guint64, g_rand_int_range (rand, 0, (int) addresses->len)));
      perf_add (&self.builder, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                "8:%lu 4:1 4:1 8:%u 8:2 8:0x7000 8:%lu 8:4096%s p:3968 8:128", pc, 2 + i, pc,
                words->str);
    }
  file = perf_finish (&self.builder);
  calls = assert_same_calls (file);
  assert_contains (calls, "frame weft_job_new\n");
}

static void
test_sink_fails (void)
{
  g_autoptr (WeftJob) job = make_job (story, "48");
  g_autoptr (Transcript) sink = transcript_new ();
  g_autoptr (GError) error = NULL;

  sink->flags = WEFT_SINK_FLAGS_THREAD_SAFE;
  sink->fail_at_sample = N_SAMPLES / 8;
  g_assert_false (weft_job_load (job, WEFT_SINK (sink), NULL, &error));
  g_assert_error (error, WEFT_ERROR, WEFT_ERROR_FAILED);
  g_assert_cmpuint (sink->n_samples, ==, sink->fail_at_sample);
}

static void
test_bad_counts (void)
{
  static const char *const counts[] = { "0", "-1", "", "2.5", "all" };
  g_autoptr (GBytes) file = load_fixture ("fixtures/spin.data");

  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    {
      g_autoptr (WeftJob) job = make_job (file, counts[i]);
      g_autoptr (GError) error = NULL;

      g_bytes_unref (run_job (job, "folded", &error));
      g_assert_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  story_stacks = g_string_new (NULL);
  story = make_story (story_stacks);
  g_test_add_func ("/workers/changing-address-spaces", test_changing_address_spaces);
  g_test_add_func ("/workers/shared-binaries", test_shared_binaries);
  g_test_add_data_func ("/workers/folded", "folded", test_output);
  g_test_add_data_func ("/workers/syscap", "syscap", test_output);
  g_test_add_func ("/workers/sums", test_sums);
  g_test_add_func ("/workers/gap-is-filled", test_gap_is_filled);
  g_test_add_func ("/workers/sink-fails", test_sink_fails);
  g_test_add_func ("/workers/bad-counts", test_bad_counts);
  return g_test_run ();
}
