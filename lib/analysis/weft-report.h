/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include <weft-host.h>

G_BEGIN_DECLS

#define WEFT_TYPE_REPORT (weft_report_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftReport, weft_report, WEFT, REPORT, GObject)

WEFT_AVAILABLE_IN_1_0
WeftReport *weft_report_new (void);
WEFT_AVAILABLE_IN_1_0
GVariant *weft_report_dup_summary (WeftReport *self, guint limit);
WEFT_AVAILABLE_IN_1_1
WeftProfile *weft_report_get_profile (WeftReport *self);

G_END_DECLS
