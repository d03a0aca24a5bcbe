/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-header-private.h"
#include "weft-info-tables-private.h"

/* Names that events refer to, gathered before the first event is interpreted. */
typedef struct _WeftGhcNames WeftGhcNames;

typedef struct
{
  WeftFrame *frame;
  const char *location; /* or NULL */
} WeftGhcCostCentre;

#define WEFT_GHC_NUMBERED_NAME_SIZE sizeof "thread 4294967295"

const char *_weft_ghc_name_by_number (guint32 thread, char buffer[WEFT_GHC_NUMBERED_NAME_SIZE]);

WeftGhcNames *_weft_ghc_names_new (void);
void _weft_ghc_names_free (WeftGhcNames *self);
void _weft_ghc_names_survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header,
                             gpointer data);

void _weft_ghc_names_set_label (WeftGhcNames *self, const WeftEventlogThreadLabel *event);
void _weft_ghc_names_set_default_label (WeftGhcNames *self, guint32 thread, const char *label);
void _weft_ghc_names_forget_thread (WeftGhcNames *self, guint32 thread);
const char *_weft_ghc_names_get_label (const WeftGhcNames *self, guint32 thread);
const char *_weft_ghc_names_get_thread (WeftGhcNames *self, guint32 thread);
gboolean _weft_ghc_names_is_runtime_thread (const WeftGhcNames *self, guint32 thread);
guint _weft_ghc_names_get_version (const WeftGhcNames *self);

const WeftGhcCostCentre *_weft_ghc_names_get_cost_centre (WeftGhcNames *self, guint id);
const WeftGhcInfoTable *_weft_ghc_names_find_info_table (const WeftGhcNames *self, guint64 address);
