/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-program-private.h"

/* The heap profile, as a counter for each band. */
typedef struct _WeftGhcCensuses WeftGhcCensuses;

WeftGhcCensuses *_weft_ghc_censuses_new (WeftGhcProgram *program);
void _weft_ghc_censuses_free (WeftGhcCensuses *self);
void _weft_ghc_censuses_follow (WeftGhcCensuses *self, const WeftEventlogStorage *record);
void _weft_ghc_censuses_finish (WeftGhcCensuses *self);
