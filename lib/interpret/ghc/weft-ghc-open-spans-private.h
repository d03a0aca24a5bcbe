/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-slice-private.h"

/* Pairs each message "START x" with its "STOP x". */
typedef struct _WeftGhcOpenSpans WeftGhcOpenSpans;

typedef enum
{
  WEFT_GHC_MARK_NONE,
  WEFT_GHC_MARK_START,
  WEFT_GHC_MARK_STOP
} WeftGhcMark;

/* What the caller keeps of a span begins with this. */
typedef struct _WeftGhcBeginning
{
  guint64 time;
  guint32 thread;

  /*< private >*/
  GQueue *namesakes;
  GList link;                      /* among those */
  struct _WeftGhcBeginning *outer; /* the one of them that its thread began before, or NULL */
} WeftGhcBeginning;

typedef void (*WeftGhcBeginningFunc) (gpointer data, const char *name, WeftGhcBeginning *beginning);

WeftGhcMark _weft_ghc_parse_mark (const WeftSlice *message, char **name);
const char *_weft_ghc_skip_subscript (const char *name);

WeftGhcOpenSpans *_weft_ghc_open_spans_new (GDestroyNotify free_beginning);
void _weft_ghc_open_spans_free (WeftGhcOpenSpans *self);
gboolean _weft_ghc_open_spans_is_full (const WeftGhcOpenSpans *self);
void _weft_ghc_open_spans_begin (WeftGhcOpenSpans *self, const char *name,
                                 WeftGhcBeginning *beginning);
WeftGhcBeginning *_weft_ghc_open_spans_end (WeftGhcOpenSpans *self, const char *name,
                                            guint32 thread);
void _weft_ghc_open_spans_foreach (WeftGhcOpenSpans *self, WeftGhcBeginningFunc func,
                                   gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftGhcOpenSpans, _weft_ghc_open_spans_free)
