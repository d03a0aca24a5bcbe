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

#define WEFT_TYPE_FRAME (weft_frame_get_type ())

/**
 * WeftFrameKind:
 * @WEFT_FRAME_KIND_USER: a function of a program or a library
 * @WEFT_FRAME_KIND_KERNEL: a function of the kernel or a module
 * @WEFT_FRAME_KIND_INLINED: a function that was inlined into the next frame towards the root
 * @WEFT_FRAME_KIND_LABEL: no code, but a heading such as `[truncated]` or `[guest]`
 * @WEFT_FRAME_KIND_ACTIVITY: a stack's root that says for whom a runtime worked: `thread LABEL`,
 *   `GC`, `GC sync` or `runtime`
 *
 * What a stack frame stands for.
 *
 * Since: 1.0
 */
typedef enum
{
  WEFT_FRAME_KIND_USER,
  WEFT_FRAME_KIND_KERNEL,
  WEFT_FRAME_KIND_INLINED,
  WEFT_FRAME_KIND_LABEL,
  WEFT_FRAME_KIND_ACTIVITY,
} WeftFrameKind;

typedef struct _WeftFrame WeftFrame;

WEFT_AVAILABLE_IN_1_0
GType weft_frame_get_type (void);
WEFT_AVAILABLE_IN_1_0
WeftFrame *weft_frame_new (WeftFrameKind kind, const char *name, const char *library,
                           const char *build_id, const char *file, guint line);
WEFT_AVAILABLE_IN_1_0
WeftFrame *weft_frame_ref (WeftFrame *self);
WEFT_AVAILABLE_IN_1_0
void weft_frame_unref (WeftFrame *self);
WEFT_AVAILABLE_IN_1_0
WeftFrameKind weft_frame_get_kind (WeftFrame *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_frame_get_name (WeftFrame *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_frame_get_library (WeftFrame *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_frame_get_build_id (WeftFrame *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_frame_get_source_file (WeftFrame *self);
WEFT_AVAILABLE_IN_1_0
guint weft_frame_get_line (WeftFrame *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftFrame, weft_frame_unref)

G_END_DECLS
