/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-pause.h"

/* One of which only the times are known. */
static inline WeftPause
_weft_pause (guint64 begin, guint64 end, WeftSpanFlags flags)
{
  return (WeftPause){
    .begin = begin, .end = end, .work = end - begin, .generation = -1, .flags = flags
  };
}

/* The part of a pause from @begin to @end. Its bytes stay with the part that has its end. */
static inline WeftPause
_weft_pause_cut (WeftPause pause, guint64 begin, guint64 end)
{
  guint64 work_begin = pause.begin + pause.sync;

  if (begin <= pause.begin && end >= pause.end)
    return pause;
  if (end < pause.end)
    pause.copied = pause.balanced = 0;
  pause.begin = MAX (pause.begin, begin);
  pause.end = MAX (pause.begin, MIN (pause.end, end));
  pause.sync = CLAMP (work_begin, pause.begin, pause.end) - pause.begin;
  pause.work = pause.end - pause.begin - pause.sync;
  return pause;
}

#define WEFT_PAUSE_NAME "GC pause"
#define WEFT_PAUSE_DETAIL_SIZE 24

/* The detail of its span. */
static inline const char *
_weft_pause_describe (const WeftPause *self, char buffer[WEFT_PAUSE_DETAIL_SIZE])
{
  if (self->kind == WEFT_PAUSE_KIND_CONCURRENT)
    return "nonmoving sync";
  if (self->generation < 0)
    return "";
  g_snprintf (buffer, WEFT_PAUSE_DETAIL_SIZE, "generation %d", self->generation);
  return buffer;
}
