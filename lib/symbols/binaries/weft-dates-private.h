/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-search-private.h"

/* Dates are microseconds since 1970, and times are those of a recording's records. */

typedef enum
{
  WEFT_DATE_BEFORE,
  WEFT_DATE_UNCLEAR,
  WEFT_DATE_AFTER,
} WeftDateOrder;

gint64 _weft_get_birth_date (int fd, const char *path);
gint64 _weft_search_get_latest_date (const WeftSearch *self, guint64 time);
WeftDateOrder _weft_search_compare_date (const WeftSearch *self, gint64 date, guint64 time);
