/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <sys/utsname.h>

#include "weft-dates-private.h"
#include "weft-processes-private.h"

/* What a recording's header says about its machine, and whether that is this one. */

#define FEATURE_CPUID 9
#define FEATURE_CPU_PMU_CAPS 28
#define FEATURE_PMU_CAPS 31
#define ATTR_USES_CLOCK_ID (G_GUINT64_CONSTANT (1) << 25)
#define ATTR_CLOCK_ID_OFFSET 92
#define MAX_MICROSECONDS_TO_FINISH (G_GINT64_CONSTANT (120) * G_USEC_PER_SEC)

static char *
dup_next_text (WeftCursor *cursor)
{
  guint32 size = _weft_cursor_u32 (cursor);
  WeftSlice text = _weft_cursor_padded_text (cursor, size);

  return cursor->overrun ? g_strdup ("") : _weft_slice_dup_string (&text);
}

/* Reads one list of capabilities, and lowers @count to its number of branch records. */
static void
read_capabilities (WeftCursor *cursor, guint *count)
{
  for (guint32 left = _weft_cursor_u32 (cursor); left > 0 && !cursor->overrun; left--)
    {
      g_autofree char *name = dup_next_text (cursor);
      g_autofree char *value = dup_next_text (cursor);
      guint64 number;

      if (g_str_equal (name, "branches") &&
          g_ascii_string_to_unsigned (value, 10, 1, *count, &number, NULL))
        *count = number;
    }
}

/* perf lists the number since 5.8. Of the processors whose branch records can be a call stack, only
 * Haswell and Broadwell keep fewer than 32. */
static guint
count_branch_records (const WeftPerfHeader *header)
{
  static const char *const short_models[] = {
    "60", "61", "63", "69", "70", "71", "79", "86", NULL
  };
  g_autofree char *id = _weft_perf_header_dup_text (header, FEATURE_CPUID);
  g_auto (GStrv) parts = g_strsplit (id != NULL ? id : "", ",", 4);
  WeftCursor plain = _weft_perf_header_read_feature (header, FEATURE_CPU_PMU_CAPS);
  WeftCursor hybrid = _weft_perf_header_read_feature (header, FEATURE_PMU_CAPS);
  guint count = G_MAXUINT;

  read_capabilities (&plain, &count);
  for (guint32 left = _weft_cursor_u32 (&hybrid); left > 0 && !hybrid.overrun; left--)
    {
      read_capabilities (&hybrid, &count);
      g_free (dup_next_text (&hybrid));
    }
  if (count != G_MAXUINT)
    return count;
  return g_strv_length (parts) == 4 && g_str_equal (parts[0], "GenuineIntel") &&
                 g_str_equal (parts[1], "6") && g_strv_contains (short_models, parts[2])
             ? 16
             : 32;
}

static guint
get_elf_machine (const char *arch)
{
  if (arch == NULL)
    return 0;
  if (g_pattern_match_simple ("i?86", arch))
    return EM_386;
  return g_str_equal (arch, "x86_64") ? EM_X86_64 : g_str_equal (arch, "aarch64") ? EM_AARCH64 : 0;
}

/* The kernel lets only events of one clock share a ring, so the first speaks for all. */
static int
get_clock (const WeftPerfHeader *header)
{
  const WeftPerfEvent *event = header->events->len > 0 ? header->events->pdata[0] : NULL;
  const guint8 *id = event != NULL && (event->flags & ATTR_USES_CLOCK_ID) != 0
                         ? g_bytes_get_region (event->attr, 4, ATTR_CLOCK_ID_OFFSET, 1)
                         : NULL;

  return id != NULL ? (int) (_weft_load (id, 4, event->swap) & G_MAXINT) : WEFT_CLOCK_OF_PERF;
}

/* Samples are timed from boot. If the last one falls just before the file was finished, by this
 * boot's reckoning, then the file has not been made elsewhere or copied since. */
static gboolean
is_of_this_boot (const WeftSearch *search)
{
  gint64 boot = g_get_real_time () - g_get_monotonic_time ();
  gint64 finished = _weft_search_get_latest_date (search, 0);

  return search->same_release && search->last_sample_time != 0 && finished != G_MAXINT64 &&
         ABS (finished - boot - (gint64) (search->last_sample_time / 1000)) <
             MAX_MICROSECONDS_TO_FINISH;
}

void
_weft_processes_learn_machine (WeftProcesses *self, const WeftPerfHeader *header)
{
  g_autofree char *host = _weft_perf_header_dup_text (header, WEFT_PERF_FEATURE_HOSTNAME);
  g_autofree char *release = _weft_perf_header_dup_text (header, WEFT_PERF_FEATURE_OSRELEASE);
  g_autofree char *arch = _weft_perf_header_dup_text (header, WEFT_PERF_FEATURE_ARCH);
  WeftCursor times = _weft_perf_header_read_feature (header, WEFT_PERF_FEATURE_SAMPLE_TIME);
  WeftSearch *search = &self->search;
  struct utsname own;

  uname (&own);
  search->same_host = host == NULL || g_str_equal (host, own.nodename);
  search->same_release = search->same_host && g_strcmp0 (release, own.release) == 0;
  search->release_is_unknown = release == NULL;
  _weft_cursor_u64 (&times);
  search->last_sample_time = _weft_cursor_u64 (&times);
  search->clock = get_clock (header);
  search->same_boot = is_of_this_boot (search);
  self->machine = (WeftMachine){ get_elf_machine (arch), count_branch_records (header) };
}
