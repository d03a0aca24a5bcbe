/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-program-private.h"

/* Finds the thread that runs the program's main, and so where the runtime's start-up ends and its
 * shutdown begins. */
typedef struct _WeftGhcMainThread WeftGhcMainThread;

WeftGhcMainThread *_weft_ghc_main_thread_new (WeftGhcProgram *program);
void _weft_ghc_main_thread_name (WeftGhcMainThread *self);
guint64 _weft_ghc_main_thread_send_times (const WeftGhcMainThread *self);
