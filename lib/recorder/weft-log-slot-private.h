/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

/* Gives each runtime that opens the eventlog a file of its own. */
typedef struct _WeftLogSlot WeftLogSlot;

WeftLogSlot *_weft_log_slot_new (const char *first_log);
const char *_weft_log_slot_get_path (const WeftLogSlot *self);
guint _weft_log_slot_get_n_logs (WeftLogSlot *self);
void _weft_log_slot_free (WeftLogSlot *self);
char *_weft_name_later_log (const char *first_log, guint number);
