/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "weft-perf-out-private.h"
#include "weft-system-private.h"

#define MAX_CPU 0xffff

/* Empty if it cannot be read, as when its process has gone. */
char *
_weft_system_read (const char *root, const char *name)
{
  g_autofree char *path = g_build_filename (root, name, NULL);
  char *text = NULL;

  return g_file_get_contents (path, &text, NULL, NULL) ? text : g_strdup ("");
}

gint64
_weft_system_read_setting (const char *name, gint64 fallback)
{
  g_autofree char *text = _weft_system_read ("/proc/sys/kernel", name);

  return text[0] != '\0' ? g_ascii_strtoll (text, NULL, 10) : fallback;
}

/* What follows @key and its colon in a file such as /proc/meminfo; it may be empty. */
char *
_weft_system_dup_value (const char *text, const char *key)
{
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    if (g_str_has_prefix (*line, key) && strchr (*line, ':') != NULL)
      return g_strstrip (g_strdup (strchr (*line, ':') + 1));
  return g_strdup ("");
}

/* The processors that are online. */
GArray *
_weft_system_list_cpus (const char *root)
{
  g_autofree char *text = _weft_system_read (root, "sys/devices/system/cpu/online");
  GArray *cpus = g_array_new (FALSE, FALSE, sizeof (int));

  for (char *at = text; g_ascii_isdigit (*at); at += *at == ',')
    {
      guint64 first = g_ascii_strtoull (at, &at, 10);
      guint64 last = *at == '-' ? g_ascii_strtoull (at + 1, &at, 10) : first;

      for (guint64 cpu = first; cpu <= MIN (last, MAX_CPU); cpu++)
        g_array_append_vals (cpus, &(int){ (int) cpu }, 1);
    }
  for (int cpu = 0; text[0] == '\0' && cpu < sysconf (_SC_NPROCESSORS_ONLN); cpu++)
    g_array_append_val (cpus, cpu);
  return cpus;
}

static int
compare_ids (gconstpointer a, gconstpointer b)
{
  return *(const int *) a - *(const int *) b;
}

/* The threads of @pid in rising order, or with 0 all processes. */
GArray *
_weft_system_list_tasks (const char *root, int pid)
{
  g_autofree char *path = pid > 0 ? g_strdup_printf ("%s/proc/%d/task", root, pid)
                                  : g_build_filename (root, "proc", NULL);
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (int));
  const char *name;
  gint64 id;

  while (folder != NULL && (name = g_dir_read_name (folder)) != NULL)
    if (g_ascii_string_to_signed (name, 10, 1, G_MAXINT, &id, NULL))
      g_array_append_vals (ids, &(int){ (int) id }, 1);
  g_array_sort (ids, compare_ids);
  return ids;
}

/* Moves the bytes of @out into a section. */
static void
end_section (WeftPerfWriter *writer, const char *name, WeftPerfOut out)
{
  g_autoptr (GBytes) content = g_bytes_new (out.bytes->data, out.bytes->len);

  weft_perf_writer_set_feature_bytes (writer, name, content);
  g_byte_array_set_size (out.bytes, 0);
}

static void
add_text (WeftPerfWriter *writer, const char *name, WeftPerfOut out, const char *text)
{
  _weft_put_str (out, text);
  end_section (writer, name, out);
}

static guint64
to_nanoseconds (struct timespec time)
{
  return time.tv_sec * G_GUINT64_CONSTANT (1000000000) + time.tv_nsec;
}

/* The wall clock is read between two readings of the other. The closest of a few pairs counts. */
static void
add_clock (WeftPerfWriter *writer, WeftPerfOut out)
{
  guint64 best_gap = G_MAXUINT64;
  guint64 wall = 0;
  guint64 monotonic = 0;
  struct timespec readings[3];

  for (guint attempt = 0; attempt < 5; attempt++)
    {
      guint64 gap;

      for (guint i = 0; i < G_N_ELEMENTS (readings); i++)
        clock_gettime (i == 1 ? CLOCK_REALTIME : CLOCK_MONOTONIC, &readings[i]);
      gap = to_nanoseconds (readings[2]) - to_nanoseconds (readings[0]);
      if (gap >= best_gap)
        continue;
      best_gap = gap;
      wall = to_nanoseconds (readings[1]);
      monotonic = to_nanoseconds (readings[0]) + gap / 2;
    }
  _weft_put (out, 1, 4);
  _weft_put (out, CLOCK_MONOTONIC, 4);
  _weft_put (out, wall, 8);
  _weft_put (out, monotonic, 8);
  end_section (writer, "clock-data", out);

  clock_getres (CLOCK_MONOTONIC, readings);
  _weft_put (out, to_nanoseconds (readings[0]), 8);
  end_section (writer, "clockid", out);
}

/* Gives @writer the sections about this machine. @command may be NULL. */
void
_weft_system_describe (WeftPerfWriter *writer, char **command)
{
  g_autoptr (GByteArray) bytes = g_byte_array_new ();
  g_autofree char *cpuinfo = _weft_system_read ("/proc", "cpuinfo");
  g_autofree char *model = _weft_system_dup_value (cpuinfo, "model name");
  guint n_words = command != NULL ? g_strv_length (command) : 0;
  WeftPerfOut out = { bytes };
  struct utsname names = { 0 };

  uname (&names);
  add_text (writer, "hostname", out, names.nodename);
  add_text (writer, "osrelease", out, names.release);
  add_text (writer, "arch", out, names.machine);
  add_text (writer, "version", out, "weft " PACKAGE_VERSION);
  add_text (writer, "cpudesc", out, model);
  _weft_put (out, sysconf (_SC_NPROCESSORS_CONF), 4);
  _weft_put (out, sysconf (_SC_NPROCESSORS_ONLN), 4);
  end_section (writer, "nrcpus", out);
  _weft_put (out, (guint64) sysconf (_SC_PHYS_PAGES) * sysconf (_SC_PAGESIZE) / 1024, 8);
  end_section (writer, "total-mem", out);

  _weft_put (out, 2 + n_words, 4);
  _weft_put_str (out, "weft");
  _weft_put_str (out, "record");
  for (guint i = 0; i < n_words; i++)
    _weft_put_str (out, command[i]);
  end_section (writer, "cmdline", out);
  add_clock (writer, out);
}

/* On the clock of the records, in nanoseconds. */
guint64
_weft_system_get_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (guint64) now.tv_sec * 1000000000 + now.tv_nsec;
}
