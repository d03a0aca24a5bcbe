/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-mapping.h"

struct _WeftMapping
{
  guint64 start;
  guint64 end;
  guint64 offset;
  char *filename;
  char *build_id;
};

WeftMapping *_weft_mapping_new (guint64 start, guint64 end, guint64 offset, const char *filename,
                                const char *build_id);
