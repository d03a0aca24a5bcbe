/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "support.h"

void log_add_header (GByteArray *out, const char *types);
void log_add_block (GByteArray *out, guint cap, guint64 begin, guint64 end, const char *events);
GBytes *log_finish (GByteArray *out);
GBytes *log_of_runs (guint n_events, guint n_caps, guint block_length);
