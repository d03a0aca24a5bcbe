/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <stdio.h>
#include <sys/mman.h>

#include "weft-perf-records.h"
#include "weft-system-private.h"

/* Makes the records for what ran before the recording began. A task may go at any moment. */

/* Finding the kernel's true end would take reading all its symbols, and readers do not need it. */
#define MAX_KERNEL_SIZE (256 << 20)

/* Each is a "(sa{sv})", with the kind and its fields. */
GPtrArray *
_weft_snapshot_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
}

static void
add (GPtrArray *records, const char *kind, GVariant *fields)
{
  g_ptr_array_add (records, g_variant_ref_sink (g_variant_new ("(s@a{sv})", kind, fields)));
}

static guint64
take_number (char **at, guint base)
{
  guint64 number = g_ascii_strtoull (*at, at, base);

  *at += **at != '\0';
  return number;
}

/* A line is "start-end rwxp offset major:minor inode name". */
static void
add_map (GPtrArray *records, int pid, char *line, guint64 time, gboolean wants_data)
{
  guint64 start = take_number (&line, 16);
  guint64 end = take_number (&line, 16);
  const char *rights = line;
  GVariantDict map;

  if (strlen (rights) < 5 || (rights[2] != 'x' && !(wants_data && rights[0] == 'r')))
    return;
  line += 5;
  g_variant_dict_init (&map, NULL);
  g_variant_dict_insert (&map, "time", "t", time);
  g_variant_dict_insert (&map, "pid", "i", pid);
  g_variant_dict_insert (&map, "tid", "i", pid);
  g_variant_dict_insert (&map, "addr", "t", start);
  g_variant_dict_insert (&map, "length", "t", end - start);
  g_variant_dict_insert (&map, "is_data", "b", rights[2] != 'x');
  g_variant_dict_insert (&map, "protection", "u",
                         (rights[0] == 'r' ? PROT_READ : 0) | (rights[1] == 'w' ? PROT_WRITE : 0) |
                             (rights[2] == 'x' ? PROT_EXEC : 0));
  g_variant_dict_insert (&map, "flags", "u", rights[3] == 's' ? MAP_SHARED : MAP_PRIVATE);
  g_variant_dict_insert (&map, "offset", "t", take_number (&line, 16));
  g_variant_dict_insert (&map, "major", "t", take_number (&line, 16));
  g_variant_dict_insert (&map, "minor", "t", take_number (&line, 16));
  g_variant_dict_insert (&map, "inode", "t", take_number (&line, 10));
  g_variant_dict_insert (&map, "filename", "^ay", *g_strchug (line) != '\0' ? line : "//anon");
  add (records, "mmap", g_variant_dict_end (&map));
}

static char *
read_task_file (const char *root, int pid, int tid, const char *name)
{
  g_autofree char *path = g_strdup_printf ("proc/%d/task/%d/%s", pid, tid, name);

  return _weft_system_read (root, path);
}

/* With @wants_data, also the maps that hold no code. The maps get the recording's start as their
 * @time: hotspot lets a fork wipe out those that are no later than it. */
void
_weft_snapshot_add_process (GPtrArray *records, const char *root, int pid, guint64 time,
                            gboolean wants_data)
{
  g_autoptr (GArray) tids = _weft_system_list_tasks (root, pid);
  g_autofree char *status = read_task_file (root, pid, pid, "status");
  g_autofree char *parent_text = _weft_system_dup_value (status, "PPid");
  gboolean has_maps = FALSE;

  /* The main thread comes first, even if pids have wrapped round. */
  g_array_prepend_val (tids, pid);
  for (guint i = 0; i < tids->len; i++)
    {
      int tid = g_array_index (tids, int, i);
      int parent = tid == pid ? (int) g_ascii_strtoll (parent_text, NULL, 10) : pid;
      g_autofree char *name = read_task_file (root, pid, tid, "comm");
      g_autofree char *maps = NULL;
      char *rest;

      if (name[0] == '\0' || (i > 0 && tid == pid))
        continue;
      name[strlen (name) - 1] = '\0';
      add (records, "fork",
           g_variant_new_parsed (
               "{'pid': <%i>, 'tid': <%i>, 'ppid': <%i>, 'ptid': <%i>, 'is_synthesized': <true>}",
               pid, tid, parent, parent));
      add (records, "comm",
           g_variant_new_parsed ("{'pid': <%i>, 'tid': <%i>, 'comm': <%^ay>}", pid, tid, name));

      /* A main thread that has exited has no maps, although its process runs on. */
      rest = maps = has_maps ? NULL : read_task_file (root, pid, tid, "maps");
      has_maps = has_maps || maps[0] != '\0';
      while (rest != NULL)
        add_map (records, pid, strsep (&rest, "\n"), time, wants_data);
    }
}

static void
add_kernel_map (GPtrArray *records, const char *name, guint64 start, guint64 length, guint64 offset)
{
  add (records, "mmap",
       g_variant_new_parsed ("{'pid': <-1>, 'cpu_mode': <%i>, 'addr': <%t>, 'length': <%t>, "
                             "'offset': <%t>, 'filename': <%^ay>}",
                             WEFT_PERF_CPU_MODE_KERNEL, start, length, offset, name));
}

/* A line is "name size users dependents state address". Returns the lowest address above @floor. */
static guint64
add_modules (GPtrArray *records, const char *root, guint64 floor)
{
  g_autofree char *text = _weft_system_read (root, "proc/modules");
  guint64 lowest = G_MAXUINT64;

  for (char *rest = text; rest != NULL;)
    {
      g_auto (GStrv) words = g_strsplit (strsep (&rest, "\n"), " ", -1);
      guint64 start = g_strv_length (words) >= 6 ? g_ascii_strtoull (words[5], NULL, 16) : 0;
      g_autofree char *name = start != 0 ? g_strdup_printf ("[%s]", words[0]) : NULL;

      if (start != 0)
        add_kernel_map (records, name, start, g_ascii_strtoull (words[1], NULL, 10), 0);
      if (start > floor)
        lowest = MIN (lowest, start);
    }
  return lowest;
}

/* Returns FALSE if the kernel hides its addresses. */
gboolean
_weft_snapshot_add_kernel (GPtrArray *records, const char *root)
{
  g_autofree char *path = g_build_filename (root, "proc/kallsyms", NULL);
  g_autoptr (GPtrArray) modules = _weft_snapshot_new ();
  g_autofree char *name = NULL;
  FILE *symbols = fopen (path, "re");
  guint64 start = 0;
  char line[1024];

  while (name == NULL && symbols != NULL && fgets (line, sizeof line, symbols) != NULL)
    if (g_str_has_suffix (line, " _text\n") || g_str_has_suffix (line, " _stext\n"))
      {
        start = g_ascii_strtoull (line, NULL, 16);
        name = g_strconcat ("[kernel.kallsyms]", strrchr (g_strchomp (line), ' ') + 1, NULL);
      }
  if (symbols != NULL)
    (void) fclose (symbols);
  if (start == 0)
    return FALSE;
  add_kernel_map (records, name, start,
                  MIN (MAX_KERNEL_SIZE, add_modules (modules, root, start) - start), start);
  g_ptr_array_extend_and_steal (records, g_steal_pointer (&modules));
  return TRUE;
}
