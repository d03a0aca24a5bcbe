/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* They take about as long as putting a thread to sleep and waking it. */
#define WEFT_MAX_SPINS 1000

/* For a lock that workers often meet at, and that each holds for a microsecond or two. */
static inline GMutexLocker *
_weft_lock_briefly (GMutex *mutex)
{
  for (guint i = 0; i < WEFT_MAX_SPINS; i++)
    {
      if (g_mutex_trylock (mutex))
        return mutex;
#if defined(__x86_64__) || defined(__i386__)
      __builtin_ia32_pause ();
#endif
    }
  return g_mutex_locker_new (mutex);
}
