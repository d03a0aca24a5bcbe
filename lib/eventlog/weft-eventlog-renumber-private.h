/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-header-private.h"

/* The families of numbers that two logs would both use. */
typedef enum
{
  WEFT_FAMILY_THREAD,
  WEFT_FAMILY_CAP,
  WEFT_FAMILY_CAPSET,
  WEFT_FAMILY_COST_CENTRE,
  WEFT_FAMILY_TIME,
  WEFT_N_FAMILIES
} WeftFamily;

typedef struct
{
  guint64 highest[WEFT_N_FAMILIES]; /* that the log uses */
  guint64 shift[WEFT_N_FAMILIES];
  GArray *places[WEFT_KIND_FRAMING]; /* by kind */
  GPtrArray *headers;                /* all of the log's */
} WeftRenumbering;

WeftRenumbering *_weft_renumbering_new (WeftEventlogHeader *first_header);
void _weft_renumbering_free (WeftRenumbering *self);
void _weft_renumbering_survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header,
                               gpointer data);
void _weft_renumbering_apply (WeftRenumbering *self, WeftRaw *raw, GByteArray *buffer);
