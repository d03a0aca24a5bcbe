/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-mailbox-private.h"

typedef struct
{
  uint64_t c_sp;
  uint64_t sp; /* these two are Haskell's, unless C code has saved them */
  uint64_t sp_lim;
} WeftStackPointers;

size_t _weft_read_own_memory (void *buffer, uint64_t address, size_t length);
void _weft_copy_stacks (WeftSlot *slot, const WeftMailboxSizes *sizes, WeftMailboxThread thread,
                        WeftStackPointers pointers);
