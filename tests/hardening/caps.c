/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <glib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "caps.h"

#define MEMORY_MIB 768

/* A sanitizer reserves terabytes, so it must keep the cap itself. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#define IS_SANITIZED (__has_feature (address_sanitizer) || __has_feature (thread_sanitizer))
#else
#define IS_SANITIZED 0
#endif

const char *__asan_default_options (void);

const char *
__asan_default_options (void)
{
  return "quarantine_size_mb=64:hard_rss_limit_mb=1536:max_allocation_size_mb=" G_STRINGIFY (
      MEMORY_MIB);
}

/* Past the cap an allocation fails, and GLib ends the test. */
void
cap_memory (void)
{
  struct rlimit limit = { (rlim_t) MEMORY_MIB << 20, (rlim_t) MEMORY_MIB << 20 };

  if (!IS_SANITIZED)
    g_assert_no_errno (setrlimit (RLIMIT_DATA, &limit));
}

/* The test is killed unless it calls this again in time. It is for hangs, and not for speed. */
void
cap_time (unsigned seconds)
{
  alarm (seconds);
}
