/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"
#include <glib-object.h>

G_BEGIN_DECLS

#define WEFT_TYPE_NOTICE (weft_notice_get_type ())

/**
 * WeftSeverity:
 * @WEFT_SEVERITY_MINOR: it concerns less than 1% of the samples
 * @WEFT_SEVERITY_INFO: it says how the result was made, and nothing is wrong
 * @WEFT_SEVERITY_WARNING: a part of the result is missing, or may mislead
 * @WEFT_SEVERITY_ERROR: the input is damaged, or has nothing to show
 *
 * How much a notice matters. A greater value matters more.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_SEVERITY_MINOR,
  WEFT_SEVERITY_INFO,
  WEFT_SEVERITY_WARNING,
  WEFT_SEVERITY_ERROR,
} WeftSeverity;

typedef struct _WeftNotice WeftNotice;

WEFT_AVAILABLE_IN_1_0
GType weft_notice_get_type (void);
WEFT_AVAILABLE_IN_1_0
WeftNotice *weft_notice_new (const char *code, guint64 count, const char *message,
                             const char *advice);
WEFT_AVAILABLE_IN_1_1
WeftNotice *weft_notice_new_full (const char *code, WeftSeverity severity, guint64 count,
                                  double share, const char *message, const char *advice);
WEFT_AVAILABLE_IN_1_0
WeftNotice *weft_notice_ref (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
void weft_notice_unref (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_notice_get_code (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_notice_get_count (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_notice_get_message (WeftNotice *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_notice_get_advice (WeftNotice *self);
WEFT_AVAILABLE_IN_1_1
WeftSeverity weft_notice_get_severity (WeftNotice *self);
WEFT_AVAILABLE_IN_1_1
double weft_notice_get_share (WeftNotice *self);
WEFT_AVAILABLE_IN_1_1
GPtrArray *weft_notice_fold (WeftNotice *const *notices, gsize n_notices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftNotice, weft_notice_unref)

G_END_DECLS
