/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-input.h"

void _weft_input_refuse (WeftInput *input, const char *otherwise, GCancellable *cancellable,
                         GError **error);
