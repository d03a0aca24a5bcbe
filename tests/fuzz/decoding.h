/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "fuzz.h"

typedef WeftReader *(*OpenFunc) (WeftInput *input, GError **error);

void fuzz_decoder (const guint8 *data, gsize size, OpenFunc open_reader,
                   void (*check_header) (WeftReader *reader));
