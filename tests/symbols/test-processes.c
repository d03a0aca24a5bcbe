/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "perf-builder.h"
#include "transcript.h"

/* No binary here exists, so a frame is "file+offset" and shows which mapping it was found in. */

#define USER "8:-512"
#define KERNEL "8:-128"

static PerfBuilder
with_chains (void)
{
  PerfBuilder builder = perf_builder_plain ();

  builder.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
  return builder;
}

static void
name (PerfBuilder *builder, guint time, int pid, int tid, const char *comm, gboolean is_exec)
{
  perf_add (builder, PERF_RECORD_COMM, is_exec ? 0x2000 : 0, "4:%d 4:%d s:%s p:8 8:%u", pid, tid,
            comm, time);
}

static void
map (PerfBuilder *builder, guint time, int pid, guint64 start, guint64 length, guint64 offset,
     const char *path)
{
  perf_add (builder, PERF_RECORD_MMAP, pid < 0 ? 1 : 2, "4:%d 4:%d 8:%lu 8:%lu 8:%lu s:%s p:8 8:%u",
            pid, pid, start, length, offset, path, time);
}

static void
fork_task (PerfBuilder *builder, guint time, int parent, int pid, int tid, guint16 misc)
{
  perf_add (builder, PERF_RECORD_FORK, misc, "4:%d 4:%d 4:%d 4:%d 8:%u p:8 8:%u", pid, parent, tid,
            parent, time, time);
}

/* @rest is what follows the time: the chain's length and its words, and any later fields. */
static void
sample (PerfBuilder *builder, guint time, int pid, guint16 mode, guint64 ip, const char *rest)
{
  perf_add (builder, PERF_RECORD_SAMPLE, mode, "8:%lu 4:%d 4:%d 8:%u %s", ip, pid, pid, time, rest);
}

static void
hit (PerfBuilder *builder, guint time, int pid, guint64 ip)
{
  sample (builder, time, pid, 2, ip, "8:0");
}

/* Returns the job, for its notices. */
static WeftJob *
fold (PerfBuilder *builder, const char *const *options, const char *expected)
{
  g_autoptr (GBytes) file = perf_finish (builder);
  WeftJob *job = job_for_bytes (file, options);
  g_autoptr (GBytes) folded = run_job (job, "folded", NULL);
  g_autofree char *text = g_strndup (g_bytes_get_data (folded, NULL), g_bytes_get_size (folded));

  g_assert_cmpstr (text, ==, expected);
  return job;
}

static void
test_address_spaces (void)
{
  PerfBuilder builder = with_chains ();
  g_autoptr (WeftJob) job = NULL;

  name (&builder, 0, 1, 1, "sh", FALSE);
  map (&builder, 0, 1, 0x1000, 0x3000, 0x100, "/none/a");
  fork_task (&builder, 1, 1, 2, 2, 0);
  fork_task (&builder, 1, 1, 3, 3, 0x2000);
  hit (&builder, 2, 1, 0x2000);
  map (&builder, 3, 1, 0x2000, 0x1000, 0, "/none/b");
  hit (&builder, 4, 1, 0x2000);
  hit (&builder, 4, 1, 0x3001);
  hit (&builder, 5, 2, 0x2002);
  name (&builder, 6, 2, 2, "c;c", TRUE);
  map (&builder, 7, 2, 0x2000, 0x10, 0, "/none/c");
  hit (&builder, 8, 2, 0x2002);
  hit (&builder, 8, 2, 0x1000);
  fork_task (&builder, 9, 1, 2, 2, 0);
  hit (&builder, 10, 2, 0x2003);
  hit (&builder, 11, 3, 0x1000);
  job = fold (&builder, NULL,
              "c:c;[unknown] 10\nsh;a+0x1100 10\nsh;b+0x0 10\nsh;a+0x2101 10\nsh;a+0x1102 10\n"
              "c:c;c+0x2 10\nsh;b+0x3 10\n:3;[unknown] 10\n");
  g_assert_cmpint (find_notice (weft_job_get_notices (job), "unmapped-address"), ==, 2);
  g_assert_cmpint (find_notice (weft_job_get_notices (job), "unknown-process"), ==, 1);
  g_assert_cmpint (find_notice (weft_job_get_notices (job), "missing-binary"), ==, 3);
}

static void
test_announced_later (void)
{
  PerfBuilder builder = with_chains ();

  hit (&builder, 1, 1, 0x1004);
  sample (&builder, 2, 1, 1, 0, "8:2 8:-640 8:77");
  map (&builder, 3, 1, 0x1000, 0x1000, 0, "/none/a");
  name (&builder, 4, 1, 1, "late", FALSE);
  perf_add (&builder, 22, 0, "8:77 8:2 8:0x1010 8:0x1021 4:1 4:1 8:5");
  g_object_unref (
      fold (&builder,
            (const char *[]){ "weight", "samples", "kallsyms",
                              g_test_get_filename (G_TEST_DIST, "meson.build", NULL), NULL },
            "late;a+0x4 1\nlate;a+0x20;a+0x10;[kernel.kallsyms]+0x0 1\n"));
}

static void
test_deferred_chain_has_the_leaf (void)
{
  PerfBuilder builder = with_chains ();

  name (&builder, 0, 1, 1, "app", FALSE);
  map (&builder, 0, 1, 0x1000, 0x1000, 0, "/none/a");
  sample (&builder, 1, 1, 2, 0x1010, "8:2 8:-640 8:77");
  perf_add (&builder, 22, 0, "8:77 8:2 8:0x1010 8:0x1021 4:1 4:1 8:2");
  sample (&builder, 3, 1, 2, 0x1030, "8:2 8:-640 8:78");
  perf_add (&builder, 22, 0, "8:78 8:0 4:1 4:1 8:4");
  g_object_unref (fold (&builder, NULL, "app;a+0x20;a+0x10 10\napp;a+0x30 10\n"));
}

/* Anonymous memory in an executable's place is its own code. In a library's place it may be a
 * JIT's, after dlclose(). */
static void
test_moved_code (void)
{
  PerfBuilder builder = with_chains ();

  name (&builder, 0, 1, 1, "app", FALSE);
  map (&builder, 0, 1, 0x2000, 0x2000, 0x100, "/none/app");
  map (&builder, 0, 1, 0x8000, 0x2000, 0, "/none/lib");
  map (&builder, 1, 1, 0x1000, 0x2000, 0, "//anon");
  map (&builder, 1, 1, 0x8000, 0x1000, 0, "//anon");
  map (&builder, 1, 1, 0x9000, 0x1000, 0, "/anon_hugepage (deleted)");
  map (&builder, 1, 1, 0x10000, 0x1000, 0, "/none/early");
  map (&builder, 1, 1, 0x11000, 0x1000, 0, "//anon");
  map (&builder, 1, 1, 0x12000, 0x1000, 0x2000, "/none/early");
  hit (&builder, 2, 1, 0x1001);
  hit (&builder, 2, 1, 0x8001);
  hit (&builder, 2, 1, 0x2001);
  hit (&builder, 2, 1, 0x9001);
  hit (&builder, 2, 1, 0x11001);
  g_object_unref (
      fold (&builder, NULL,
            "app;[anonymous] 20\napp;app+0x101 10\napp;lib+0x1001 10\napp;early+0x1001 10\n"));
}

static void
test_kernel (void)
{
  const char *list = "ffffffff81000000 T _text\nffffffff81000100 T schedule\nffffffff81000200 t "
                     "do_idle\nffffffff81000300 T _etext\nffffffffc0000010 t snd_play\t[snd_hda]\n";
  g_autofree char *kallsyms = write_file ("kallsyms", list, strlen (list));

  for (guint64 shift = 0; shift <= 0x200000; shift += 0x200000)
    {
      PerfBuilder builder = with_chains ();
      guint64 text = 0xffffffff81000000 + shift;
      g_autofree char *chain = g_strdup_printf ("8:5 " KERNEL " 8:%lu 8:%lu " USER " 8:0x1000",
                                                text + 0x200, text + 0x200);

      map (&builder, 0, -1, 0, G_MAXUINT64, text, "[kernel.kallsyms]_text");
      map (&builder, 0, -1, 0xffffffffc0000000, 0x1000, 0, "/lib/modules/snd-hda.ko.xz");
      map (&builder, 0, 0, 0x1000, 0x10, 0, "/none/a");
      perf_add (&builder, PERF_RECORD_KSYMBOL, 1,
                "8:0xffffffffc0100000 4:16 2:1 2:0 s:bpf_prog_1 p:8 8:1");
      sample (&builder, 2, 0, 1, text + 0x200, chain);
      sample (&builder, 3, 0, 1, 0xffffffffc0000014, "8:0");
      sample (&builder, 4, 0, 1, 0xffffffffc0100004, "8:0");
      sample (&builder, 5, 0, 1, text + 0x400, "8:0");
      sample (&builder, 6, 0, 3, text + 0x100, "8:0");
      sample (&builder, 7, 0, 4, text + 0x100, "8:0");
      sample (&builder, 8, 0, 5, 0x1000, "8:0");
#define REST                                                                                       \
  "swapper;bpf_prog_1 10\nswapper;[kernel.kallsyms]+0x400 10\nswapper;[hypervisor] "               \
  "10\nswapper;[guest kernel] 10\nswapper;[guest user] 10\n"
      g_object_unref (fold (
          &builder, (const char *[]){ "kallsyms", kallsyms, NULL },
          shift == 0 ? "swapper;a+0x0;schedule;do_idle 10\nswapper;snd_play 10\n" REST
                     : "swapper;a+0x0;schedule;do_idle 10\nswapper;snd-hda.ko.xz+0x14 10\n" REST));
    }
}

static void
test_another_kernel (void)
{
  PerfBuilder builder = with_chains ();
  g_autoptr (WeftJob) job = NULL;

  builder.features[2] =
      "4:0 2:1 2:60 4:-1 x:0123456789012345678901234567890123456789 p:4 s:[kernel.kallsyms]";
  map (&builder, 0, -1, 0, G_MAXUINT64, 0xffffffff81000000, "[kernel.kallsyms]_text");
  sample (&builder, 1, 0, 1, 0xffffffff81001000, "8:0");
  job = fold (&builder, (const char *[]){ "kallsyms", "/proc/kallsyms", NULL },
              "swapper;[kernel.kallsyms]+0x1000 10\n");
  g_assert_cmpint (
      find_notice (weft_job_get_notices (job), g_file_test ("/sys/kernel/notes", G_FILE_TEST_EXISTS)
                                                   ? "build-id-mismatch"
                                                   : "no-kernel-names"),
      ==, 1);
}

static void
test_generated_code (void)
{
  const char *list = "1000 10 old\r\n0x1000 0x8 new <code>\r\nnonsense\n";
  g_autoptr (GByteArray) dump = g_byte_array_new ();
  PerfBuilder builder = with_chains ();

  g_free (write_file ("tmp/perf-1.map", list, strlen (list)));
  pack (dump, TRUE,
        "4:0x4a695444 4:1 4:40 p:28 4:0 4:64 8:2 p:16 8:0x1000 8:2 8:1 z:first p:2 4:0 4:65 8:5 "
        "p:16 8:0x1000 8:2 8:2 z:second p:2 4:1 4:64 8:7 p:24 8:0x1800 8:2 8:1");
  g_free (write_file ("jit-2.dump", dump->data, dump->len));
  for (int pid = 1; pid <= 2; pid++)
    {
      name (&builder, 0, pid, pid, "vm", FALSE);
      map (&builder, 0, pid, 0x1000, 0x1000, 0x1000, "//anon");
    }
  map (&builder, 1, 2, 0x9000, 0x1000, 0, "/jit-2.dump");
  hit (&builder, 2, 1, 0x1001);
  hit (&builder, 2, 1, 0x1009);
  hit (&builder, 2, 1, 0x1010);
  hit (&builder, 3, 2, 0x1001);
  hit (&builder, 6, 2, 0x1001);
  hit (&builder, 8, 2, 0x1801);
  g_object_unref (
      fold (&builder, (const char *[]){ "sysroot", get_scratch_folder (), NULL },
            "vm;new <code> 10\nvm;old 10\nvm;[anonymous] 10\nvm;first 20\nvm;second 10\n"));
}

/* A child has its parent's code as it was at the fork, and an exec ends that. */
static void
test_inherited_code (void)
{
  g_autoptr (GByteArray) dump = g_byte_array_new ();
  PerfBuilder builder = with_chains ();

  pack (dump, FALSE,
        "4:0x4a695444 4:1 4:40 p:28 4:0 4:64 8:2 p:16 8:0x1000 8:2 8:1 z:first p:2 4:0 4:65 8:5 "
        "p:16 8:0x1000 8:2 8:2 z:second p:2");
  g_free (write_file ("jit-10.dump", dump->data, dump->len));
  g_free (write_file ("tmp/perf-11.map", "1800 8 own\n", 11));
  name (&builder, 0, 10, 10, "vm", FALSE);
  map (&builder, 0, 10, 0x1000, 0x1000, 0, "//anon");
  map (&builder, 1, 10, 0x9000, 0x1000, 0, "/jit-10.dump");
  fork_task (&builder, 3, 10, 11, 11, 0);
  fork_task (&builder, 6, 11, 12, 12, 0);
  hit (&builder, 7, 11, 0x1001);
  hit (&builder, 7, 12, 0x1001);
  hit (&builder, 7, 10, 0x1001);
  hit (&builder, 7, 12, 0x1801);
  hit (&builder, 7, 10, 0x1801);
  name (&builder, 8, 11, 11, "vm", TRUE);
  map (&builder, 8, 11, 0x1000, 0x1000, 0, "//anon");
  hit (&builder, 9, 11, 0x1001);
  g_object_unref (fold (&builder, (const char *[]){ "sysroot", get_scratch_folder (), NULL },
                        "vm;first 20\nvm;second 10\nvm;own 10\nvm;[anonymous] 20\n"));
}

/* Only a stack that fills the processor's branch records may have been cut. */
static void
test_branch_record_depth (void)
{
  static const struct
  {
    guint64 feature;
    const char *content;
    gboolean is_cut;
  } cases[] = {
    { 28, "4:1 S:branches S:32", FALSE },
    { 28, "4:2 S:max_precise S:3 S:branches S:16", TRUE },
    { 31, "4:2 4:0 S:cpu_core 4:1 S:branches S:16 S:cpu_atom", TRUE },
    { 9, "S:GenuineIntel,6,60,3", TRUE },
    { 9, "S:GenuineIntel,6,94,3", FALSE },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) records = g_string_new ("8:2 " USER " 8:0x1001 8:16");
      g_autoptr (GString) expected = g_string_new (cases[i].is_cut ? "app;[truncated]" : "app");
      PerfBuilder builder = with_chains ();

      builder.events[0].sample_type |= PERF_SAMPLE_BRANCH_STACK;
      builder.events[0].branch_type = PERF_SAMPLE_BRANCH_CALL_STACK;
      builder.features[cases[i].feature] = cases[i].content;
      for (guint call = 0; call < 16; call++)
        {
          g_string_append (records, " 8:0x1002 8:0x1000 8:0");
          g_string_append (expected, ";a+0x2");
        }
      name (&builder, 0, 1, 1, "app", FALSE);
      map (&builder, 0, 1, 0x1000, 0x1000, 0, "/none/a");
      sample (&builder, 1, 1, 2, 0x1001, records->str);
      g_object_unref (fold (&builder, NULL, g_string_append (expected, ";a+0x1 10\n")->str));
    }
}

static void
test_branch_call_stack (void)
{
  PerfBuilder builder = with_chains ();

  builder.events[0].sample_type |= PERF_SAMPLE_BRANCH_STACK;
  builder.events[0].branch_type = PERF_SAMPLE_BRANCH_CALL_STACK;
  name (&builder, 0, 1, 1, "app", FALSE);
  map (&builder, 0, 1, 0x1000, 0x1000, 0, "/none/a");
  sample (&builder, 1, 1, 2, 0x1305,
          "8:3 " USER " 8:0x1305 8:0xbad 8:2 8:0x1207 8:0x1300 8:0 8:0x1109 8:0x1200 8:0");
  g_object_unref (fold (&builder, NULL, "app;a+0x109;a+0x207;a+0x305 10\n"));
}

/* The addresses are those of `objdump -d chain-aarch64.elf`. inner() keeps its return address in
 * x30, and the other two each push it with 16 bytes. */
static void
test_aarch64 (void)
{
  PerfBuilder builder = with_chains ();
  g_autoptr (WeftJob) job = NULL;

  builder.events[0].sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  builder.events[0].user_regs = 0x1ffffffff;
  builder.features[6] = "S:aarch64";
  name (&builder, 0, 1, 1, "app", FALSE);
  map (&builder, 0, 1, 0x1000, 0x1000, 0,
       g_test_get_filename (G_TEST_DIST, "fixtures/chain-aarch64.elf", NULL));
  sample (&builder, 1, 1, 2, 0x141c,
          "8:0 8:2 p:240 8:0x142c 8:0x7000 8:0x141c 8:32 8:0x00aa000000001440 p:24 8:32");
  sample (&builder, 2, 1, 2, 0x141c,
          "8:0 8:2 p:240 8:0x142c 8:0x7000 8:0x141c 8:32 8:0x1440 p:24 8:8");
  sample (&builder, 3, 1, 2, 0x1474, "8:0 8:0 8:0");
  job = fold (
      &builder, NULL,
      "app;outer;middle;inner 10\napp;[truncated];outer;middle;inner 10\napp;imported@plt 10\n");
  g_assert_cmpint (find_notice (weft_job_get_notices (job), "unwinding-failed"), ==, 1);
}

/* A signature takes the bits above the kernel's size of addresses. */
static void
test_aarch64_address_sizes (void)
{
  static const guint sizes[] = { 39, 42, 48, 52 };

  for (guint i = 0; i < G_N_ELEMENTS (sizes); i++)
    {
      guint64 base = G_GUINT64_CONSTANT (1) << (sizes[i] - 1);
      guint64 signature = G_MAXUINT64 << sizes[i] & ~(G_GUINT64_CONSTANT (1) << 55);
      g_autofree char *rest =
          g_strdup_printf ("8:0 8:2 p:240 8:%lu 8:0x7000 8:%lu 8:32 8:%lu p:24 8:32", base + 0x42c,
                           base + 0x41c, signature | (base + 0x440));
      PerfBuilder builder = with_chains ();

      builder.events[0].sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
      builder.events[0].user_regs = 0x1ffffffff;
      name (&builder, 0, 1, 1, "app", FALSE);
      map (&builder, 0, 1, base, 0x1000, 0,
           g_test_get_filename (G_TEST_DIST, "fixtures/chain-aarch64.elf", NULL));
      sample (&builder, 1, 1, 2, base + 0x41c, rest);
      g_object_unref (fold (&builder, NULL, "app;outer;middle;inner 10\n"));
    }
}

static void
test_events_stay_apart (void)
{
  Event event = { "idle", .period = 1, .sample_type = PERF_SAMPLE_ID, .id = 1 };
  PerfBuilder builder = { .n_events = 3, .events = { event, event, event } };
  const char *const choices[][3] = { { NULL }, { "event", "third", NULL } };

  builder.events[1] = (Event){ "second", .period = 20, .sample_type = PERF_SAMPLE_ID, .id = 2 };
  builder.events[2] = (Event){ "third:u", .period = 300, .sample_type = PERF_SAMPLE_ID, .id = 3 };
  for (guint i = 0; i < 2; i++)
    {
      g_autoptr (WeftJob) job = NULL;

      perf_add (&builder, PERF_RECORD_SAMPLE, 2, "8:3");
      perf_add (&builder, PERF_RECORD_SAMPLE, 2, "8:2");
      job = fold (&builder, choices[i],
                  i == 0 ? "[unknown];[unknown] 20\n" : "[unknown];[unknown] 300\n");
      g_assert_cmpint (find_notice (weft_job_get_notices (job), "event-chosen"), ==,
                       i == 0 ? 0 : -1);
    }
}

static void
on_sample (WeftReader *reader, WeftPerfSample *record, WeftProcesses *processes)
{
  g_autoptr (WeftMapping) mapping = weft_processes_dup_mapping (processes, record);
  g_autoptr (GPtrArray) frames = weft_processes_dup_frames (processes, record);

  g_string_append_printf (
      g_object_get_data (G_OBJECT (reader), "seen"), "%s %s %s %s\n",
      weft_processes_get_process_name (processes, 1), weft_processes_get_thread_name (processes, 5),
      weft_mapping_get_filename (mapping), weft_frame_get_name (frames->pdata[0]));
}

static void
test_queries (void)
{
  PerfBuilder builder = with_chains ();
  g_autoptr (GString) seen = g_string_new (NULL);
  g_autoptr (GBytes) file = NULL;
  g_autoptr (WeftReader) reader = NULL;
  g_autoptr (WeftProcesses) processes = NULL;

  name (&builder, 0, 1, 1, "app", FALSE);
  map (&builder, 0, 1, 0x1000, 0x1000, 0, "/none/a");
  fork_task (&builder, 1, 1, 1, 5, 0);
  hit (&builder, 2, 1, 0x1001);
  name (&builder, 3, 1, 5, "worker", FALSE);
  hit (&builder, 4, 1, 0x1002);
  file = perf_finish (&builder);
  reader = open_bytes (file, 0, WEFT_ORDER_TIME);
  processes = weft_processes_new (WEFT_PERF_READER (reader));
  g_object_set_data (G_OBJECT (reader), "seen", seen);
  g_signal_connect (reader, "sample", G_CALLBACK (on_sample), processes);
  g_assert_true (weft_reader_read (reader, NULL, NULL));
  g_assert_cmpstr (seen->str, ==, "app app /none/a a+0x1\napp worker /none/a a+0x2\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/processes/address-spaces", test_address_spaces);
  g_test_add_func ("/processes/announced-later", test_announced_later);
  g_test_add_func ("/processes/queries", test_queries);
  g_test_add_func ("/names/kernel", test_kernel);
  g_test_add_func ("/names/another-kernel", test_another_kernel);
  g_test_add_func ("/names/generated-code", test_generated_code);
  g_test_add_func ("/stacks/branch-call-stack", test_branch_call_stack);
  g_test_add_func ("/stacks/aarch64", test_aarch64);
  g_test_add_func ("/stacks/aarch64-address-sizes", test_aarch64_address_sizes);
  g_test_add_func ("/stacks/branch-record-depth", test_branch_record_depth);
  g_test_add_func ("/stacks/deferred-leaf", test_deferred_chain_has_the_leaf);
  g_test_add_func ("/names/inherited-code", test_inherited_code);
  g_test_add_func ("/names/moved-code", test_moved_code);
  g_test_add_func ("/events/stay-apart", test_events_stay_apart);
  return g_test_run ();
}
