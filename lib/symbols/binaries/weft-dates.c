/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "weft-dates-private.h"

/* Relates the dates of files to the times of a recording. */

/* File dates lag by up to a tick of the kernel. */
#define TICK_MICROSECONDS 20000
/* perf takes up to a second or two between its last sample and its last write. */
#define FINISHING_MICROSECONDS (G_GINT64_CONSTANT (3) * G_USEC_PER_SEC)
#define CLOCK_ERROR_MICROSECONDS 2000
/* perf's clock is not adjusted as the date is, and a quartz is off by up to one part in this. */
#define DRIFT_DIVISOR 10000
#define N_CLOCK_READINGS 3

/* Of @path, or of @fd if that is "". 0 if the file system does not keep it. */
gint64
_weft_get_birth_date (int fd, const char *path)
{
  struct statx status;

  if (statx (fd, path, AT_EMPTY_PATH, STATX_BTIME, &status) != 0 ||
      (status.stx_mask & STATX_BTIME) == 0)
    return 0;
  return _weft_microseconds (
      (struct timespec){ status.stx_btime.tv_sec, status.stx_btime.tv_nsec });
}

/* A time of the recording in microseconds since 1970, or a little later: its file was still being
 * written after the last sample. G_MAXINT64 if it is not in a file. */
gint64
_weft_search_get_latest_date (const WeftSearch *self, guint64 time)
{
  struct stat status;

  if (self->recording_path == NULL || stat (self->recording_path, &status) != 0 ||
      !S_ISREG (status.st_mode))
    return G_MAXINT64;
  return _weft_microseconds (status.st_mtim) -
         (gint64) (time != 0 && time < self->last_sample_time
                       ? (self->last_sample_time - time) / 1000
                       : 0);
}

/* No call reads perf's clock. But an event that watches this thread's mappings reports that of its
 * own ring, and the record ends with its time. Returns 0 if the system forbids that. */
static gint64
read_perf_origin (void)
{
  struct perf_event_attr attr = { .type = PERF_TYPE_SOFTWARE,
                                  .size = sizeof attr,
                                  .config = PERF_COUNT_SW_DUMMY,
                                  .sample_type = PERF_SAMPLE_TIME,
                                  .exclude_kernel = 1,
                                  .exclude_hv = 1,
                                  .mmap_data = 1,
                                  .sample_id_all = 1 };
  gsize page = sysconf (_SC_PAGESIZE);
  int fd = (int) syscall (SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
  guint8 *ring = fd >= 0 ? mmap (NULL, 2 * page, PROT_READ, MAP_SHARED, fd, 0) : MAP_FAILED;
  gint64 now = g_get_real_time ();
  struct perf_event_header header;
  guint64 time = 0;

  if (ring != MAP_FAILED)
    {
      memcpy (&header, ring + page, sizeof header);
      if (header.type == PERF_RECORD_MMAP && header.size > sizeof time && header.size <= page)
        memcpy (&time, ring + page + header.size - sizeof time, sizeof time);
      munmap (ring, 2 * page);
    }
  if (fd >= 0)
    close (fd);
  return time != 0 ? now - (gint64) (time / 1000) : 0;
}

static gint64
read_origin (int clock)
{
  struct timespec now;

  if (clock == WEFT_CLOCK_OF_PERF)
    return read_perf_origin ();
  return clock_gettime (clock, &now) == 0 ? g_get_real_time () - _weft_microseconds (now) : 0;
}

/* The date of @time, if it is of this boot. Being preempted only ever makes a reading late. */
static gint64
estimate_date (int clock, guint64 time)
{
  gint64 origin = G_MAXINT64;

  for (guint i = 0; i < N_CLOCK_READINGS; i++)
    {
      gint64 reading = read_origin (clock);

      origin = MIN (origin, reading);
    }
  return origin + (gint64) (time / 1000);
}

/* Whether a file's @date is before the recording's @time, which is 0 if it is not known. The dates
 * of the recording's own file mostly decide. Between them the clock does, unless a restart or a
 * suspension has moved it out of that span. */
WeftDateOrder
_weft_search_compare_date (const WeftSearch *self, gint64 date, guint64 time)
{
  gint64 latest = _weft_search_get_latest_date (self, time);
  gint64 begun;
  gint64 estimate;

  if (latest == G_MAXINT64)
    return WEFT_DATE_BEFORE;
  if (date - TICK_MICROSECONDS > latest)
    return WEFT_DATE_AFTER;
  begun = _weft_get_birth_date (AT_FDCWD, self->recording_path);
  if (date <= begun)
    return WEFT_DATE_BEFORE;
  estimate = begun != 0 && time != 0 && self->same_release ? estimate_date (self->clock, time) : 0;
  if (estimate <= begun || estimate - TICK_MICROSECONDS > latest)
    return date > latest - FINISHING_MICROSECONDS ? WEFT_DATE_UNCLEAR : WEFT_DATE_BEFORE;
  if (date <= estimate)
    return WEFT_DATE_BEFORE;
  return date - estimate >
                 CLOCK_ERROR_MICROSECONDS + ABS (g_get_real_time () - estimate) / DRIFT_DIVISOR
             ? WEFT_DATE_AFTER
             : WEFT_DATE_UNCLEAR;
}
