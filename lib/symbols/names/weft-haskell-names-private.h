/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-sites-private.h"

/* What can be said of Haskell code beyond its symbol. Each string may be NULL. */
typedef struct
{
  char *name;
  char *package;
  char *module;
  gboolean is_foreign;     /* it is not Haskell after all */
  gboolean is_unnamed;     /* the name is at most its module's */
  gboolean is_bookkeeping; /* as a frame */
} WeftHaskellCode;

void _weft_haskell_code_init (WeftHaskellCode *self, WeftRegion *region, guint64 offset,
                              guint64 address, WeftDetail detail, WeftScope *scope);
void _weft_haskell_code_clear (WeftHaskellCode *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeftHaskellCode, _weft_haskell_code_clear)
