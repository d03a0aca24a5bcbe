/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "support.h"

GBytes *specimen_of_perf_kinds (gboolean big_endian, gboolean pipe, guint part, guint n_parts);
GBytes *specimen_of_perf_run (gboolean has_clock, gboolean packed);
GBytes *specimen_of_log_kinds (guint part, guint n_parts);
GBytes *specimen_of_log_run (void);
