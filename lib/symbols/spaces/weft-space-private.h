/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

typedef struct _WeftRegion WeftRegion;

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset;
  WeftRegion *region;
} WeftMap;

typedef struct _WeftMapNode WeftMapNode;

/* An address space: maps that never overlap. All zero, it is empty.
 *
 * A copy takes constant time, and no change to one is seen in another. Any thread may look an
 * address up in a copy, but one thread must do all copying, changing and clearing. */
typedef struct
{
  WeftMapNode *root;
} WeftSpace;

WeftSpace _weft_space_copy (const WeftSpace *self);
void _weft_space_clear (WeftSpace *self);
const WeftMap *_weft_space_lookup (const WeftSpace *self, guint64 address);
guint64 _weft_space_get_end (const WeftSpace *self);
gboolean _weft_space_set (WeftSpace *self, WeftMap map);

/* The part of a map from @start to @end, which may be empty. */
static inline WeftMap
_weft_map_cut (WeftMap map, guint64 start, guint64 end)
{
  start = MAX (start, map.start);
  map.offset += start - map.start;
  map.start = start;
  map.end = MIN (end, map.end);
  return map;
}
