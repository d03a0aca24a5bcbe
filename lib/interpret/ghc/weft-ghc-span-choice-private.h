/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-ghc-attribution-private.h"

/* Which samples lie inside the spans that the filter and the job's option `slower-than` choose. */
typedef struct _WeftGhcSpanChoice WeftGhcSpanChoice;

WeftGhcSpanChoice *_weft_ghc_span_choice_new (WeftGhcProgram *program);
gboolean _weft_ghc_span_choice_start (WeftGhcSpanChoice *self, GError **error);
void _weft_ghc_span_choice_create_thread (WeftGhcSpanChoice *self, const WeftGhcRun *creator,
                                          guint64 time, guint32 thread);
void _weft_ghc_span_choice_end_thread (WeftGhcSpanChoice *self, guint32 thread);
gboolean _weft_ghc_span_choice_holds (WeftGhcSpanChoice *self, WeftGhcActivity activity,
                                      guint64 time);
