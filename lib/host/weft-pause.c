/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-pause-private.h"

G_DEFINE_BOXED_TYPE (WeftPause, weft_pause, weft_pause_copy, weft_pause_free)

/**
 * weft_pause_new:
 * @begin: when the program was asked to stop
 * @end: when it could go on
 *
 * For importers: creates a collection of which only the times are known. Fill in the other fields.
 *
 * Returns: (transfer full): a pause
 *
 * Since: 1.1
 */
WeftPause *
weft_pause_new (guint64 begin, guint64 end)
{
  WeftPause pause = _weft_pause (begin, MAX (begin, end), WEFT_SPAN_FLAGS_NONE);

  return weft_pause_copy (&pause);
}

/**
 * weft_pause_copy:
 * @self: the pause
 *
 * Copies a pause.
 *
 * Returns: (transfer full): the copy
 *
 * Since: 1.1
 */
WeftPause *
weft_pause_copy (const WeftPause *self)
{
  return g_memdup2 (self, sizeof *self);
}

/**
 * weft_pause_free: (skip)
 * @self: (transfer full): the pause
 *
 * Frees a pause.
 *
 * Since: 1.1
 */
void
weft_pause_free (WeftPause *self)
{
  g_free (self);
}
