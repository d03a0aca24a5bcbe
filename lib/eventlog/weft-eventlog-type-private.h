/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-records-private.h"
#include "weft-eventlog-type.h"

#define WEFT_EVENTLOG_VARIABLE (-1)

struct _WeftEventlogType
{
  guint id;
  int size;
  GBytes *stored_description;
  char *description;
};

WeftEventlogType *_weft_eventlog_type_new (guint id, int size, const WeftSlice *description);
