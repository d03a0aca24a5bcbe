/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-lifetime.h"

WeftLifetime *_weft_lifetime_renumber_stacks (WeftLifetime *self, const GArray *stack_ids);
