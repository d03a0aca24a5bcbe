/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <glib/gstdio.h>

#include "support.h"
#include "weft-system-private.h"

/* A system that is made of files, with what a real one rarely shows. */

static void
put (const char *name, const char *content)
{
  g_autofree char *path = g_build_filename (get_scratch_folder (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_assert_true (g_file_set_contents (path, content, -1, NULL));
}

static char *
print (GPtrArray *records)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < records->len; i++)
    g_variant_print_string (records->pdata[i], text, FALSE);
  return g_string_free (text, FALSE);
}

static void
test_offline_cpus (void)
{
  g_autoptr (GArray) cpus = NULL;

  put ("sys/devices/system/cpu/online", "0,2-3,7\n");
  cpus = _weft_system_list_cpus (get_scratch_folder ());
  g_assert_cmpmem (cpus->data, cpus->len * sizeof (int), ((int[]){ 0, 2, 3, 7 }), 4 * sizeof (int));
}

static void
test_process (void)
{
  g_autoptr (GPtrArray) records = _weft_snapshot_new ();
  g_autofree char *text = NULL;

  /* The main thread has exited, 7 is going, and 9 runs. */
  put ("proc/8/task/8/comm", "main\n");
  put ("proc/8/task/8/status", "Name:\tmain\nPid:\t8\nPPid:\t3\n");
  put ("proc/8/task/8/maps", "");
  put ("proc/8/task/7/stat", "");
  put ("proc/8/task/9/comm", "wor\nker\n");
  put ("proc/8/task/9/maps", "1000-3000 r-xp 00002000 fe:01 77     /a b (deleted)\n3000-4000 rw-p "
                             "00000000 fe:01 78 /data\n4000-5000 rwxp 00000000 00:00 0 \n");
  _weft_snapshot_add_process (records, get_scratch_folder (), 8, 1, FALSE);
  _weft_snapshot_add_process (records, get_scratch_folder (), 99, 1, FALSE);
  g_assert_cmpuint (records->len, ==, 6);
  text = print (records);
  assert_contains (text, "('fork', {'pid': <8>, 'tid': <8>, 'ppid': <3>");
  assert_contains (text, "'tid': <9>, 'comm': <b'wor\\nker'>");
  assert_contains (text, "<b'/a b (deleted)'>");
  assert_contains (text, "'offset': <uint64 8192>");
  assert_contains (text, "'major': <uint64 254>");
  assert_contains (text, "<b'//anon'>");
}

static void
test_kernel (void)
{
  g_autoptr (GPtrArray) records = _weft_snapshot_new ();
  g_autofree char *text = NULL;

  put ("proc/kallsyms", "0000000000000000 T _text\n");
  put ("proc/modules", "ext4 512 1 - Live 0x0000000000000000\n");
  g_assert_false (_weft_snapshot_add_kernel (records, get_scratch_folder ()));
  g_assert_cmpuint (records->len, ==, 0);

  put ("proc/kallsyms", "0000000000000000 A percpu_text\n0000000000001000 T _stext\n");
  put ("proc/modules", "ext4 512 1 jbd2, Live 0x0000000000003000 (O)\n");
  g_assert_true (_weft_snapshot_add_kernel (records, get_scratch_folder ()));
  text = print (records);
  assert_contains (text, "'addr': <uint64 4096>, 'length': <uint64 8192>, 'offset': <uint64 4096>, "
                         "'filename': <b'[kernel.kallsyms]_stext'>");
  assert_contains (text, "'addr': <uint64 12288>, 'length': <uint64 512>, 'offset': <uint64 0>, "
                         "'filename': <b'[ext4]'>");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/record/snapshot/offline-cpus", test_offline_cpus);
  g_test_add_func ("/record/snapshot/process", test_process);
  g_test_add_func ("/record/snapshot/kernel", test_kernel);
  return g_test_run ();
}
