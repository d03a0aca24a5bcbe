/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-plan-private.h"

char *_weft_find_haskell_program (const WeftPlan *plan, const char *word);
gboolean _weft_log_support_check (WeftPlan *plan);
void _weft_log_support_explain_refusals (WeftPlan *plan, GHashTable *paths);
