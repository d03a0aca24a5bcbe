/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <glib/gstdio.h>
#include <zstd.h>

#include "fuzz.h"
#include "log-builder.h"
#include "specimens.h"
#include "stg-image.h"

/* make-seeds FOLDER FILE… writes each target's seeds in a folder of its own. The files are perf
 * recordings, eventlogs, stored profiles and binaries. */

#define MAX_SEED_SIZE 16384
#define N_PARTS 8

static const char *folder;

static void
save (const char *target, const char *name, gconstpointer data, gsize size)
{
  g_autofree char *parent = g_build_filename (folder, target, NULL);
  g_autofree char *path = g_build_filename (parent, name, NULL);

  g_mkdir_with_parents (parent, 0755);
  g_unlink (path);
  g_assert_true (g_file_set_contents (path, data, (gssize) size, NULL));
}

static void
save_words (const char *target, const char *name, gboolean big_endian, const char *words)
{
  g_autoptr (GByteArray) out = g_byte_array_new ();

  pack (out, big_endian, "%s", words);
  save (target, name, out->data, out->len);
}

static void
append (GByteArray *out, GBytes *bytes)
{
  g_byte_array_append (out, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

/* One seed for each exporter, and one for the report. @second may be NULL. */
static void
save_job (const char *name, GBytes *first, GBytes *second)
{
  guint n_exporters;

  weft_get_exporter_types (&n_exporters);
  for (guint output = 0; output <= n_exporters; output++)
    {
      g_autoptr (GByteArray) out = g_byte_array_new ();
      g_autofree char *numbered = g_strdup_printf ("%s-%u", name, output);

      pack (out, FALSE, "1:%u 1:%u", output, output % 2);
      append (out, first);
      if (second != NULL)
        {
          pack (out, FALSE, "t:" FUZZ_SEPARATOR);
          append (out, second);
        }
      save ("timeline", numbered, out->data, out->len);
    }
}

/* Takes @bytes. */
static void
save_recording (const char *name, GBytes *bytes)
{
  gsize size;
  const char *data = g_bytes_get_data (bytes, &size);

  save (data[0] == 'h' ? "eventlog" : "perf", name, data, size);
  save_job (name, bytes, NULL);
  g_bytes_unref (bytes);
}

static void
save_packed (const char *target, GBytes *bytes)
{
  g_autoptr (GZlibCompressor) gzip = g_zlib_compressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
  gsize size;
  gconstpointer data = g_bytes_get_data (bytes, &size);
  guint8 packed[MAX_SEED_SIZE];
  gsize length = ZSTD_compress (packed, sizeof packed, data, size, 1);

  g_assert_false (ZSTD_isError (length));
  save (target, "zstd", packed, length);
  g_assert_cmpint (g_converter_convert (G_CONVERTER (gzip), data, size, packed, sizeof packed,
                                        G_CONVERTER_INPUT_AT_END, &size, &length, NULL),
                   ==, G_CONVERTER_FINISHED);
  save (target, "gzip", packed, length);
}

/* Every register points into the stack, whose words lead back into the stack and the code. */
static void
save_binary (const char *name, GBytes *elf)
{
  g_autoptr (GByteArray) out = g_byte_array_new ();

  for (guint i = 0; i < FUZZ_THREAD_SIZE / 8; i++)
    pack (out, FALSE, "8:%u",
          i < FUZZ_N_REGISTERS ? 0x7000
          : i % 2 == 1         ? 0x7000 + 8 * (i - FUZZ_N_REGISTERS + 2)
                               : 0x420 + 4 * i);
  append (out, elf);
  save ("unwind", name, out->data, out->len);
}

/* Changes to packed bytes would only try zlib. */
static void
save_unpacked (const char *target, const char *name, GBytes *bytes)
{
  g_autoptr (GZlibDecompressor) gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  guint8 unpacked[MAX_SEED_SIZE];
  gsize size = g_bytes_get_size (bytes);
  gsize length;

  g_assert_cmpint (g_converter_convert (G_CONVERTER (gzip), g_bytes_get_data (bytes, NULL), size,
                                        unpacked, sizeof unpacked, G_CONVERTER_INPUT_AT_END, &size,
                                        &length, NULL),
                   ==, G_CONVERTER_FINISHED);
  save (target, name, unpacked, length);
}

static void
save_file (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GBytes) bytes = g_file_load_bytes (file, NULL, NULL, NULL);
  g_autofree char *name = g_file_get_basename (file);

  g_assert_nonnull (bytes);
  if (g_str_has_suffix (name, ".elf"))
    save_binary (name, bytes);
  else if (g_str_has_suffix (name, ".pb.gz"))
    save_unpacked ("pprof", name, bytes);
  else if (g_str_has_suffix (name, ".folded") || g_str_has_suffix (name, ".hp") ||
           g_str_has_suffix (name, ".syscap"))
    save (strrchr (name, '.') + 1, name, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  else
    save_recording (
        name, g_bytes_new_from_bytes (bytes, 0, MIN (g_bytes_get_size (bytes), MAX_SEED_SIZE)));
}

static void
save_specimens (void)
{
  g_autoptr (GBytes) with_clock = specimen_of_perf_run (TRUE, FALSE);
  g_autoptr (GBytes) without_clock = specimen_of_perf_run (FALSE, FALSE);
  g_autoptr (GBytes) log = specimen_of_log_run ();
  g_autoptr (GByteArray) restarted = g_byte_array_new ();

  /* A small seed runs faster, and more of its changes matter. */
  for (guint i = 0; i < N_PARTS; i++)
    {
      g_autofree char *perf_name = g_strdup_printf ("perf-kinds-%u", i);
      g_autofree char *log_name = g_strdup_printf ("log-kinds-%u", i);

      save_recording (perf_name, specimen_of_perf_kinds (i % 4 == 3, i % 2 == 1, i, N_PARTS));
      save_recording (log_name, specimen_of_log_kinds (i, N_PARTS));
    }
  save_recording ("perf-run", g_bytes_ref (with_clock));
  save_recording ("perf-run-pipe", g_bytes_ref (without_clock));
  save_recording ("perf-run-packed", specimen_of_perf_run (TRUE, TRUE));
  save_recording ("log-run", g_bytes_ref (log));
  save_recording ("log-blocks", log_of_runs (60, 3, 10));
  append (restarted, log);
  append (restarted, log);
  save_recording ("log-restarted", g_bytes_new (restarted->data, restarted->len));
  save_packed ("perf", without_clock);
  save_packed ("eventlog", log);
  save_job ("join-by-clock", with_clock, log);
  save_job ("join-by-fit", without_clock, log);
  save_job ("two-logs", log, log);
  save_job ("two-perfs", with_clock, with_clock);
}

static void
save_lists (void)
{
  static const char map[] = "1000 10 old\r\n0x1000 0x8 new <code>\nnonsense\n";
  static const char kallsyms[] = "ffffffff81000000 T _text\nffffffff81000200 T _etext\n"
                                 "ffffffffc0000000 t probe\t[module]\n";
  static const char dump[] = "4:0x4a695444 4:1 4:40 p:28 4:0 4:64 8:2 p:16 8:0x1000 8:2 8:1 "
                             "s:first 4:1 4:64 8:7 p:24 8:0x1001 8:2 8:1";

  save ("jit", "map", map, strlen (map));
  save ("jit", "kallsyms", kallsyms, strlen (kallsyms));
  save_words ("jit", "dump", FALSE, dump);
  save_words ("jit", "dump-big", TRUE, dump);
}

static void
save_scripts (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  guint8 script[901];

  for (guint i = 0; i < sizeof script; i++)
    script[i] = g_rand_int (rand);
  script[0] = 255;
  save ("order", "in-memory", script, sizeof script);
  script[0] = 0;
  save ("order", "spilled", script, sizeof script);
  /* Enough spills for them to be merged. */
  for (guint i = 1; i < sizeof script; i++)
    script[i] = i % 4 == 1 ? 0 : script[i] % 64 - 32;
  save ("order", "spilled-often", script, sizeof script);
}

static void
save_haskell_stack (void)
{
  g_autoptr (GArray) words = stg_begin ();
  guint64 older = stg_add_chunk (words, STG_WORDS (STG_BIG, 1, 2, 3, 4, STG_UPDATE, 0, STG_STOP));

  stg_add_task (words, older);
  stg_add_chunk (words,
                 STG_WORDS (7, STG_FUN, 1, 0, 0, STG_THREE_WORDS, 0, 0, STG_UNDERFLOW, older));
  save ("stg", "two-chunks", words->data, words->len * sizeof (guint64));
}

int
main (int argc, char **argv)
{
  g_assert_cmpint (argc, >, 1);
  folder = argv[1];
  for (int i = 2; i < argc; i++)
    save_file (argv[i]);
  save_specimens ();
  save_lists ();
  save_scripts ();
  save_haskell_stack ();
  return 0;
}
