/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "perf-builder.h"

/* Samples of random shapes, laid out as perf_event_open(2) and the kernel's output code say. Each
 * step writes a field and the JSON that must come of it. */

#define N_SAMPLE_BITS 25
#define BRANCH_HW_INDEX (1 << 17)
#define BRANCH_COUNTERS (1 << 19)

typedef struct
{
  GRand *rand;
  const Event *event;
  gboolean big_endian;
  GString *words;
  GPtrArray *expected;
} Draft;

#define EXPECT(draft, ...) g_ptr_array_add ((draft)->expected, g_strdup_printf (__VA_ARGS__))

static guint64
put (Draft *draft, guint width)
{
  guint64 number = ((guint64) g_rand_int (draft->rand) << 32 | g_rand_int (draft->rand)) >>
                   (width == 8 ? 0 : 65 - 8 * width);

  g_string_append_printf (draft->words, " %u:%lu", width, number);
  return number;
}

static guint
put_count (Draft *draft, guint width, guint unit)
{
  guint count = g_rand_int_range (draft->rand, 0, 4);

  g_string_append_printf (draft->words, " %u:%u", width, count * unit);
  return count;
}

static void
put_word (Draft *draft, guint64 bit, const char *format)
{
  if (draft->event->sample_type & bit)
    EXPECT (draft, format, put (draft, 8));
}

static void
put_list (Draft *draft, const char *name, guint count)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (list, "%s'0x%lx'", i > 0 ? "," : "", put (draft, 8));
  EXPECT (draft, "'%s':[%s]", name, list->str);
}

static char *
put_bytes (Draft *draft, guint count)
{
  GString *hex = g_string_new (NULL);

  for (guint i = 0; i < count; i++)
    g_string_append_printf (hex, "%02lx", put (draft, 1));
  return g_string_free (hex, FALSE);
}

static void
put_reading (Draft *draft)
{
  guint64 format = draft->event->read_format;
  g_autoptr (GString) list = g_string_new (NULL);
  guint count = format & PERF_FORMAT_GROUP ? put_count (draft, 8, 1) : 1;
  guint64 value = format & PERF_FORMAT_GROUP ? 0 : put (draft, 8);

  if (format & PERF_FORMAT_TOTAL_TIME_ENABLED)
    EXPECT (draft, "'time_enabled':%lu", put (draft, 8));
  if (format & PERF_FORMAT_TOTAL_TIME_RUNNING)
    EXPECT (draft, "'time_running':%lu", put (draft, 8));
  for (guint i = 0; i < count; i++)
    {
      g_string_append_printf (list, "%s{'value':%lu", i > 0 ? "," : "",
                              format & PERF_FORMAT_GROUP ? put (draft, 8) : value);
      if (format & PERF_FORMAT_ID)
        g_string_append_printf (list, ",'id':'0x%lx'", put (draft, 8));
      if (format & PERF_FORMAT_LOST)
        g_string_append_printf (list, ",'lost':%lu", put (draft, 8));
      g_string_append_c (list, '}');
    }
  EXPECT (draft, "'counters':[%s]", list->str);
}

static void
put_branches (Draft *draft)
{
  g_autoptr (GString) list = g_string_new (NULL);
  guint count = put_count (draft, 8, 1);

  if (draft->event->branch_type & BRANCH_HW_INDEX)
    EXPECT (draft, "'branch_hw_index':'0x%lx'", put (draft, 8));
  for (guint i = 0; i < count; i++)
    {
      g_string_append_printf (list, "%s{'from':'0x%lx'", i > 0 ? "," : "", put (draft, 8));
      g_string_append_printf (
          list,
          ",'to':'0x%lx','mispredicted':true,'predicted':false,'in_transaction':false,'aborted':"
          "true,'cycles':4660,'branch_type':6,'speculation':2,'new_type':3,'privilege':1}",
          put (draft, 8));
      g_string_append_printf (draft->words, " 8:%lu",
                              draft->big_endian
                                  ? 9UL << 60 | 4660UL << 44 | 6UL << 40 | 2UL << 38 | 3UL << 34 |
                                        1UL << 31
                                  : 9UL | 4660 << 4 | 6 << 20 | 2 << 24 | 3 << 26 | 1 << 30);
    }
  EXPECT (draft, "'branches':[%s]", list->str);
  if (draft->event->branch_type & BRANCH_COUNTERS)
    put_list (draft, "branch_counters", count);
}

static void
put_registers (Draft *draft, const char *whose, guint64 mask)
{
  g_autofree char *name = g_strconcat (whose, "_regs", NULL);
  guint abi = g_rand_int_range (draft->rand, 0, 3);
  gboolean has_vectors = abi == 2 && g_rand_boolean (draft->rand);

  g_string_append_printf (draft->words, " 8:%u", abi | (has_vectors ? 4 : 0));
  EXPECT (draft, "'%s_abi':%u", whose, abi);
  if (abi != 0)
    put_list (draft, name, __builtin_popcountll (mask));
  if (!has_vectors)
    return;
  g_string_append (draft->words, " 8:1 8:2 8:1 8:1 8:10 8:11 8:12");
  EXPECT (draft, "'%s_simd':['0x1','0x2','0x1','0x1','0xa','0xb','0xc']", whose);
}

static void
put_head (Draft *draft)
{
  guint64 type = draft->event->sample_type;

  if (type & PERF_SAMPLE_IDENTIFIER)
    g_string_append (draft->words, " 8:77");
  put_word (draft, PERF_SAMPLE_IP, "'ip':'0x%lx'");
  if (type & PERF_SAMPLE_TID)
    {
      EXPECT (draft, "'pid':%lu", put (draft, 4));
      EXPECT (draft, "'tid':%lu", put (draft, 4));
    }
  put_word (draft, PERF_SAMPLE_TIME, "'time':%lu");
  put_word (draft, PERF_SAMPLE_ADDR, "'addr':'0x%lx'");
  if (type & PERF_SAMPLE_ID)
    g_string_append (draft->words, " 8:77");
  if (type & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER))
    EXPECT (draft, "'id':'0x4d'");
  put_word (draft, PERF_SAMPLE_STREAM_ID, "'stream_id':'0x%lx'");
  if (type & PERF_SAMPLE_CPU)
    {
      EXPECT (draft, "'cpu':%lu", put (draft, 4));
      put (draft, 4);
    }
  EXPECT (draft, "'period':%lu", type & PERF_SAMPLE_PERIOD ? put (draft, 8) : draft->event->period);
}

static void
put_blob (Draft *draft, const char *name, guint size, guint valid)
{
  g_autofree char *hex = put_bytes (draft, size);

  EXPECT (draft, "'%s':'%.*s'", name, (int) valid * 2, hex);
}

static void
put_sample (Draft *draft)
{
  guint64 type = draft->event->sample_type;
  guint size;

  put_head (draft);
  if (type & PERF_SAMPLE_READ)
    put_reading (draft);
  if (type & PERF_SAMPLE_CALLCHAIN)
    put_list (draft, "callchain", put_count (draft, 8, 1));
  if (type & PERF_SAMPLE_RAW)
    {
      g_string_append (draft->words, " 4:12");
      put_blob (draft, "raw", 12, 12);
    }
  if (type & PERF_SAMPLE_BRANCH_STACK)
    put_branches (draft);
  if (type & PERF_SAMPLE_REGS_USER)
    put_registers (draft, "user", draft->event->user_regs);
  if (type & PERF_SAMPLE_STACK_USER)
    {
      size = 8 * put_count (draft, 8, 8);
      put_blob (draft, "user_stack", size, size / 2);
      if (size > 0)
        g_string_append_printf (draft->words, " 8:%u", size / 2);
    }
  if (type & PERF_SAMPLE_WEIGHT_STRUCT)
    {
      guint64 word = put (draft, 8);

      EXPECT (draft, "'weight':%lu", word & 0xffffffff);
      EXPECT (draft, "'weight2':%lu", (word >> 32) & 0xffff);
      EXPECT (draft, "'weight3':%lu", word >> 48);
    }
  else
    {
      put_word (draft, PERF_SAMPLE_WEIGHT, "'weight':%lu");
    }
  put_word (draft, PERF_SAMPLE_DATA_SRC, "'data_source':'0x%lx'");
  put_word (draft, PERF_SAMPLE_TRANSACTION, "'transaction':'0x%lx'");
  if (type & PERF_SAMPLE_REGS_INTR)
    put_registers (draft, "interrupt", draft->event->interrupt_regs);
  put_word (draft, PERF_SAMPLE_PHYS_ADDR, "'phys_addr':'0x%lx'");
  put_word (draft, PERF_SAMPLE_CGROUP, "'cgroup':'0x%lx'");
  put_word (draft, PERF_SAMPLE_DATA_PAGE_SIZE, "'data_page_size':%lu");
  put_word (draft, PERF_SAMPLE_CODE_PAGE_SIZE, "'code_page_size':%lu");
  if (type & PERF_SAMPLE_AUX)
    {
      size = 8 * put_count (draft, 8, 8);
      put_blob (draft, "aux", size, size);
    }
}

static void
check_shape (GRand *rand, guint64 sample_type, guint64 read_format, gboolean big_endian)
{
  Event event = { "wanted",
                  .period = 99,
                  .sample_type = sample_type,
                  .read_format = read_format,
                  .branch_type = g_rand_int (rand) & (BRANCH_HW_INDEX | BRANCH_COUNTERS),
                  .user_regs = g_rand_int (rand) & 0x1111,
                  .interrupt_regs = g_rand_int (rand) & 0xf0,
                  .id = 77 };
  PerfBuilder builder = { big_endian, g_rand_boolean (rand), .n_events = 1,
                          .events = { event, event } };
  g_autoptr (GString) words = g_string_new (NULL);
  g_autoptr (GPtrArray) expected = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GBytes) file = NULL;
  g_autofree char *json = NULL;
  GString *wanted = g_string_new ("{'kind':'sample'");

  /* With an id, the sample must be told from another event's, which has another layout. */
  if (sample_type & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER))
    {
      builder.n_events = 2;
      builder.events[0] =
          (Event){ "other", .sample_type = sample_type ^ PERF_SAMPLE_CALLCHAIN, .id = 5 };
    }
  put_sample (&(Draft){ rand, &event, big_endian, words, expected });
  perf_add (&builder, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_GUEST_USER | PERF_RECORD_MISC_EXACT_IP,
            "%s", words->str);
  file = perf_finish (&builder);
  json = bytes_to_json (file, 0, WEFT_ORDER_FILE, "sample", NULL);

  g_ptr_array_add (expected,
                   g_strdup_printf ("'event':'wanted','event_index':%u", builder.n_events - 1));
  g_ptr_array_add (expected, g_strdup ("'cpu_mode':'guest-user','exact_ip':true"));
  for (guint i = 0; i < expected->len; i++)
    {
      assert_contains (json, expected->pdata[i]);
      g_string_append_printf (wanted, ",%s", (char *) expected->pdata[i]);
    }
  g_assert_cmpuint (strlen (json), ==, wanted->len + strlen ("}\n"));
  g_string_free (wanted, TRUE);
}

static void
test_shapes (gconstpointer big_endian)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);

  for (guint bit = 0; bit < N_SAMPLE_BITS; bit++)
    check_shape (rand, 1 << bit, 0, GPOINTER_TO_INT (big_endian));
  for (guint format = 0; format < 32; format++)
    check_shape (rand, PERF_SAMPLE_READ | PERF_SAMPLE_CALLCHAIN, format,
                 GPOINTER_TO_INT (big_endian));
  for (guint i = 0; i < 500; i++)
    check_shape (rand, g_rand_int_range (rand, 0, 1 << N_SAMPLE_BITS),
                 g_rand_int_range (rand, 0, 32), GPOINTER_TO_INT (big_endian));
}

/* The expected lines are `perf script`'s: "TID SECONDS: IP". */
static void
test_real_recording (void)
{
  g_autoptr (GBytes) file = load_fixture ("fixtures/spin.data");
  g_autoptr (GBytes) listing = load_fixture ("fixtures/spin.data.expected");
  g_autoptr (WeftReader) reader = open_bytes (file, 0, WEFT_ORDER_TIME);
  g_autoptr (GPtrArray) samples = pull_records (reader, "sample", NULL);
  g_auto (GStrv) lines = g_strsplit (g_bytes_get_data (listing, NULL), "\n", -1);

  g_assert_cmpuint (samples->len, ==, g_strv_length (lines) - 1);
  for (guint i = 0; i < samples->len; i++)
    {
      WeftPerfSample *sample = samples->pdata[i];
      char *rest = lines[i];
      guint64 seconds;
      gsize length;

      g_assert_cmpint (weft_perf_sample_get_tid (sample), ==, g_ascii_strtoll (rest, &rest, 10));
      seconds = g_ascii_strtoull (rest, &rest, 10);
      g_assert_cmpuint (weft_perf_sample_get_time (sample), ==,
                        seconds * 1000000000 + g_ascii_strtoull (rest + 1, &rest, 10));
      g_assert_cmpuint (weft_perf_sample_get_ip (sample), ==,
                        g_ascii_strtoull (rest + 1, NULL, 16));
      g_assert_cmpuint (weft_perf_sample_get_callchain (sample, &length)[1], ==,
                        weft_perf_sample_get_ip (sample));
      g_assert_cmpint (weft_perf_sample_get_relative_time (sample), >=, 0);
    }
}

static void
test_tracepoint_fields (void)
{
  g_autoptr (GBytes) file = load_fixture ("fixtures/tracepoint.data");
  g_autoptr (WeftReader) reader = open_bytes (file, 0, WEFT_ORDER_TIME);
  g_autoptr (GPtrArray) samples = pull_records (reader, "sample", NULL);
  g_autoptr (GVariant) exec = weft_perf_sample_dup_fields (samples->pdata[0]);
  g_autofree char *json = weft_perf_sample_to_json (samples->pdata[samples->len - 1]);
  const char *filename;
  gint64 pid;

  g_assert_cmpstr (weft_perf_sample_get_event (samples->pdata[0]), ==, "sched:sched_process_exec");
  g_assert_true (g_variant_lookup (exec, "filename", "&s", &filename) &&
                 g_variant_lookup (exec, "pid", "x", &pid));
  g_assert_cmpstr (filename, ==, "./spin");
  g_assert_cmpint (pid, ==, weft_perf_sample_get_pid (samples->pdata[0]));
  assert_contains (json, "\"comm\":\"spin\"");
  assert_contains (json, "\"prio\":120");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/samples/little-endian", GINT_TO_POINTER (FALSE), test_shapes);
  g_test_add_data_func ("/samples/big-endian", GINT_TO_POINTER (TRUE), test_shapes);
  g_test_add_func ("/samples/real-recording", test_real_recording);
  g_test_add_func ("/samples/tracepoint-fields", test_tracepoint_fields);
  return g_test_run ();
}
