/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-disassembler-private.h"

void _weft_disassembler_init (WeftDisassemblerInterface *iface);
