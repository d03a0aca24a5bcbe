/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-binary-private.h"

typedef enum
{
  WEFT_REGION_FILE,
  WEFT_REGION_ANONYMOUS,
  WEFT_REGION_MODULE,
  WEFT_REGION_KERNEL_SYMBOL, /* such as a BPF program; its path is its name */
} WeftRegionKind;

/* What is mapped. Regions are interned, so each binary is read once for all processes. */
typedef struct
{
  WeftRegionKind kind;
  char *path;
  WeftBinary *binary;
  GHashTable *sites; /* by offset */
  guint64 n_unnamed; /* samples */
} WeftRegion;

typedef struct
{
  guint64 start;
  guint64 end;
  guint64 offset;
  WeftRegion *region;
} WeftMap;

/* An address space. A fork shares its parent's until one of them changes it. */
typedef struct
{
  GArray *maps; /* sorted, and never overlapping */
  guint n_owners;
  guint32 version; /* unique among all spaces; changes when an address loses its meaning */
} WeftSpace;

WeftSpace *_weft_space_new (guint32 *clock);
WeftSpace *_weft_space_share (WeftSpace *self);
void _weft_space_release (WeftSpace *self);
const WeftMap *_weft_space_lookup (const WeftSpace *self, guint64 address);
void _weft_space_set (WeftSpace **space, WeftMap map, guint32 *clock);
