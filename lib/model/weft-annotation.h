/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-job.h"
#include "weft-selection.h"

G_BEGIN_DECLS

#define WEFT_TYPE_ANNOTATION (weft_annotation_get_type ())

WEFT_AVAILABLE_IN_1_1
G_DECLARE_FINAL_TYPE (WeftAnnotation, weft_annotation, WEFT, ANNOTATION, GObject)

WEFT_AVAILABLE_IN_1_1
WeftAnnotation *weft_annotation_new (WeftSelection *selection, WeftFunction *function, WeftJob *job,
                                     GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_1
void weft_annotation_new_async (WeftSelection *selection, WeftFunction *function, WeftJob *job,
                                int io_priority, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data);
WEFT_AVAILABLE_IN_1_1
WeftAnnotation *weft_annotation_new_finish (GAsyncResult *result, GError **error);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_annotation_list_lines (WeftAnnotation *self);
WEFT_AVAILABLE_IN_1_1
GListModel *weft_annotation_list_instructions (WeftAnnotation *self);
WEFT_AVAILABLE_IN_1_1
GFile *weft_annotation_get_file (WeftAnnotation *self, const char *path);
WEFT_AVAILABLE_IN_1_1
const char *weft_annotation_get_text (WeftAnnotation *self, const char *path);
WEFT_AVAILABLE_IN_1_1
GPtrArray *weft_annotation_get_notices (WeftAnnotation *self);

G_END_DECLS
