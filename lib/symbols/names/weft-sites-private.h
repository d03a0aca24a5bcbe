/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-frame-table-private.h"
#include "weft-info-tables-private.h"
#include "weft-jit-private.h"
#include "weft-kernel-private.h"
#include "weft-site-table-private.h"
#include "weft-space-private.h"
#include "weft-unwind-private.h"

/* At most 8 bits. */
typedef enum
{
  WEFT_SITE_UNNAMED = 1 << 0,
  WEFT_SITE_UNMAPPED = 1 << 1,
  WEFT_SITE_HASKELL = 1 << 2,      /* its callers are not on the C stack */
  WEFT_SITE_NEAR_HASKELL = 1 << 3, /* in a Haskell program's binary */
  WEFT_SITE_INLINED = 1 << 4,      /* its frames are not just one */
  WEFT_SITE_SIGRETURN = 1 << 5,
  WEFT_SITE_PYTHON_STUB = 1 << 6,
  WEFT_SITE_BOOKKEEPING = 1 << 7, /* GHC's update, apply and catch frames, unless they are wanted */
} WeftSiteFlags;

/* All that is known about one place in the code. Only its rule changes, once. */
struct _WeftSite
{
  guint64 key;
  WeftRegion *region; /* NULL in the kernel proper, and where nothing is mapped */
  const char *name;   /* of its outermost frame */
  const WeftRule *rule;
  int has_tried_rule; /* atomic */
  guint16 flags;
  guint16 n_frames;
  guint frames[]; /* innermost first */
};

typedef enum
{
  WEFT_REGION_FILE,
  WEFT_REGION_ANONYMOUS,
  WEFT_REGION_MODULE,
  WEFT_REGION_KERNEL_SYMBOL, /* such as a BPF program; its path is its name */
} WeftRegionKind;

/* The distinct rules of a binary. They have a lock of their own, so that one worker can read call
 * frame information while another reads names. */
typedef struct
{
  GMutex lock; /* also for the binary's .eh_frame */
  GHashTable *rules;
} WeftRuleTable;

/* What is mapped. Regions are interned, so each binary is read once for all processes. */
struct _WeftRegion
{
  WeftRegionKind kind;
  char *path;
  WeftRuleTable rules;
  GMutex lock; /* for what follows */
  WeftBinary *binary;
  WeftSiteTable sites;   /* by offset in a file, and elsewhere by frame */
  GHashTable *functions; /* by the address of a symbol's text */
  GHashTable *helpers;   /* the symbols of the Haskell functions that they serve, by address */
  WeftInfoTables info_tables;
};

/* Turns addresses into sites, for any number of threads. */
typedef struct
{
  WeftDetail detail;
  gboolean shows_bookkeeping;
  WeftKernel *kernel;
  WeftFrameTable *frames;
  GMutex lock;         /* for what follows */
  WeftSiteTable sites; /* that have no region, by frame */
} WeftNamer;

WeftRegion *_weft_region_new (WeftRegionKind kind, const char *path);
void _weft_region_free (WeftRegion *self);
void _weft_region_offer_info_tables (WeftRegion *self, WeftInfoTables tables);

void _weft_namer_init (WeftNamer *self, WeftKernel *kernel, WeftFrameTable *frames);
void _weft_namer_clear (WeftNamer *self);
WeftSite *_weft_namer_find_in_file (WeftNamer *self, WeftRegion *region, guint64 offset);
WeftSite *_weft_namer_find_in_kernel (WeftNamer *self, const WeftMap *map, guint64 address);
WeftSite *_weft_namer_find_generated (WeftNamer *self, WeftRegion *region, const char *name);
WeftSite *_weft_namer_find_unmapped (WeftNamer *self);

void _weft_rule_table_init (WeftRuleTable *self);
void _weft_rule_table_clear (WeftRuleTable *self);
gboolean _weft_region_follows_vsyscall (WeftRegion *self, guint64 offset);
const WeftRule *_weft_site_load_rule (WeftSite *self, const WeftThreadState *state);

WeftSite *_weft_region_add_site (WeftRegion *self, guint64 key, WeftSiteFlags flags,
                                 guint n_frames);
void _weft_namer_set_frame (WeftNamer *self, WeftSite *site, guint index, WeftFrame *frame);
char *_weft_dup_offset_name (const char *path, guint64 offset);
void _weft_function_free (gpointer function);

/* How to unwind from the site, or NULL. */
static inline const WeftRule *
_weft_site_get_rule (WeftSite *self, const WeftThreadState *state)
{
  return G_LIKELY (g_atomic_int_get (&self->has_tried_rule)) ? self->rule
                                                             : _weft_site_load_rule (self, state);
}
