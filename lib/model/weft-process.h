/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-item.h"

G_BEGIN_DECLS

#define WEFT_TYPE_PROCESS (weft_process_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftProcess, weft_process, WEFT, PROCESS, WeftItem)

WEFT_AVAILABLE_IN_1_1
int weft_process_get_pid (WeftProcess *self);

G_END_DECLS
