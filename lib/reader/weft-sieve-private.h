/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-source-private.h"

void _weft_source_set_filter (WeftSource *self, WeftFilter *filter);
gboolean _weft_source_sift (WeftSource *self, WeftBatch *batch);
