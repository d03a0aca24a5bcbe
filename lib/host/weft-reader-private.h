/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-reader.h"

gboolean _weft_reader_try_claim (WeftReader *self);
void _weft_reader_release (WeftReader *self);
