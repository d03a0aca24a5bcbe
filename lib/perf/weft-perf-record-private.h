/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-header-private.h"

gsize _weft_perf_measure_payload (const WeftRaw *raw, gboolean swap);
gboolean _weft_perf_record_decode (WeftAny *any);
