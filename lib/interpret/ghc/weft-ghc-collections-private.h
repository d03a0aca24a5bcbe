/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-holdups-private.h"

/* Collections, and the wait for all capabilities to stop that comes before each. */
typedef struct _WeftGhcCollections WeftGhcCollections;

/* From the request for a collection to its end. */
typedef struct
{
  gboolean is_on;
  gboolean is_syncing; /* its leader still waits for the others */
  gboolean is_idle;    /* the program had nothing to do */
  guint leader;        /* a capability */
  guint64 start;
  guint64 last_end; /* of the pause before */
} WeftGhcPause;

WeftGhcCollections *_weft_ghc_collections_new (WeftGhcProgram *program, WeftGhcHoldups *holdups);
void _weft_ghc_collections_free (WeftGhcCollections *self);
const WeftGhcPause *_weft_ghc_collections_get_pause (const WeftGhcCollections *self);
gboolean _weft_ghc_collections_is_collecting (WeftGhcCollections *self, guint cap);
gboolean _weft_ghc_collections_takes_part (WeftGhcCollections *self, guint cap);

void _weft_ghc_collections_request (WeftGhcCollections *self, guint cap, guint64 time,
                                    gboolean is_idle);
void _weft_ghc_collections_start (WeftGhcCollections *self, guint cap, guint64 time);
void _weft_ghc_collections_end (WeftGhcCollections *self, guint cap, guint64 time);
void _weft_ghc_collections_add_stats (WeftGhcCollections *self,
                                      const WeftEventlogGcStatsGhc *stats);
void _weft_ghc_collections_finish (WeftGhcCollections *self, guint64 time);
