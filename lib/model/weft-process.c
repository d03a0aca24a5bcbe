/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-items-private.h"

/**
 * WeftProcess:
 *
 * One program in one process. A pid that is used again, or runs a new program, is another process.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftProcess, weft_process, WEFT_TYPE_ITEM)

static void
weft_process_class_init (WeftProcessClass *klass)
{
}

static void
weft_process_init (WeftProcess *self)
{
}

/**
 * weft_process_get_pid:
 * @self: the process
 *
 * Gets the number that the system gave the process.
 *
 * Returns: the pid, or -1
 *
 * Since: 1.1
 */
int
weft_process_get_pid (WeftProcess *self)
{
  g_return_val_if_fail (WEFT_IS_PROCESS (self), 0);

  return self->pid;
}
