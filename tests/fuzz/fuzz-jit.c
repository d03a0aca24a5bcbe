/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "fuzz.h"
#include "weft-cursor-private.h"
#include "weft-jit-private.h"
#include "weft-kernel-private.h"

/* The input is a list of names: a perf-PID.map, a jitdump and a kallsyms at once. */

#define MAX_LOOKUPS 64

static void
look_up (WeftJit *jit, guint64 address, guint64 time, gsize file_size)
{
  const char *name = _weft_jit_lookup (jit, address, time);

  g_assert_true (name == NULL || strlen (name) < file_size);
  /* The time chooses among names, and never decides whether there is one. */
  g_assert_cmpint (name != NULL, ==, _weft_jit_lookup (jit, address, ~time) != NULL);
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autofree char *path = fuzz_write_file ("names", data, size);
  g_autofree char *text = g_strndup (size > 0 ? (const char *) data : "", size);
  g_autoptr (GPtrArray) no_folders = g_ptr_array_new ();
  WeftSearch search = { (char *) fuzz_get_folder (), path, .debug_dirs = no_folders };
  WeftKernel *kernel = _weft_kernel_new (&search);
  WeftJit *map = _weft_jit_read_map (path);
  WeftJit *dump = _weft_jit_read_dump (path);
  const char *line = text;
  guint64 start;

  /* The addresses that matter are those in the file. */
  for (guint i = 0; i < MAX_LOOKUPS && line != NULL; i++, line = strchr (line + 1, '\n'))
    {
      guint64 address = g_ascii_strtoull (line, NULL, 16) + i % 2;

      look_up (map, address, i, size);
      g_free (_weft_kernel_dup_name (kernel, address, i % 4 == 3 ? "module" : NULL, &start));
      if (*line == '\0')
        break;
    }
  for (gsize at = 0; at + 16 <= MIN (size, 8 * MAX_LOOKUPS); at += 4)
    look_up (dump, _weft_load (data + at, 8, data[0] == 'J'), data[at + 8], size);

  _weft_kernel_free (kernel);
  _weft_jit_free (map);
  _weft_jit_free (dump);
  return 0;
}
