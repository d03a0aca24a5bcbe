/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <sys/stat.h>

#include "weft-input.h"

/* Object data under this key is dropped when the input is closed. */
#define WEFT_INPUT_BACKING "weft-backing"

gboolean _weft_input_has_left_start (WeftInput *self);
gboolean _weft_input_is_file (WeftInput *self, const struct stat *file);
