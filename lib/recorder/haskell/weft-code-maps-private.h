/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <linux/perf_event.h>

#include "weft-code-file-private.h"

/* Which binary each recorded process has at each address, kept up with the kernel's records. */
typedef struct
{
  GHashTable *spaces; /* by pid */
  GHashTable *files;
} WeftCodeMaps;

void _weft_code_maps_init (WeftCodeMaps *self);
void _weft_code_maps_clear (WeftCodeMaps *self);
void _weft_code_maps_apply (WeftCodeMaps *self, const struct perf_event_header *record);
const WeftSpace *_weft_code_maps_get_space (WeftCodeMaps *self, int pid);
WeftCodePlace *_weft_code_maps_find_place (const WeftSpace *space, int pid, guint64 address);
