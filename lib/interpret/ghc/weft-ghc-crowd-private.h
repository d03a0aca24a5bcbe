/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-lives-private.h"
#include "weft-ghc-waits-private.h"

/* The threads that have no label and stand out in nothing. A sink that only adds up gets them as
 * one lifetime, since a program may have millions, and a lifetime costs more than its events. */
typedef struct _WeftGhcCrowd WeftGhcCrowd;

WeftGhcCrowd *_weft_ghc_crowd_new (void);
void _weft_ghc_crowd_free (WeftGhcCrowd *self);
gboolean _weft_ghc_crowd_admit (WeftGhcCrowd *self, guint64 length, const WeftGhcTimes *times,
                                const WeftGhcWaits *waits);
WeftLifetime *_weft_ghc_crowd_describe (const WeftGhcCrowd *self);
