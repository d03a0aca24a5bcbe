/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

/* Sysprof names a frame by process and address, from a table inside the capture. So each frame
 * gets an address of its own in each process that uses it. */
typedef struct _WeftSyscapSymbols WeftSyscapSymbols;

typedef struct
{
  guint id;
  guint32 pid;
} WeftSyscapProcess;

WeftSyscapSymbols *_weft_syscap_symbols_new (void);
void _weft_syscap_symbols_free (WeftSyscapSymbols *self);
guint _weft_syscap_symbols_add (WeftSyscapSymbols *self, const char *name, const char *tag);
void _weft_syscap_symbols_locate (WeftSyscapSymbols *self, guint worker, WeftSyscapProcess process,
                                  const guint *numbers, guint n_numbers, guint8 *addresses);
GBytes *_weft_syscap_symbols_finish (WeftSyscapSymbols *self);
