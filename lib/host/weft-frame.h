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

/**
 * WeftFrameCategory:
 * @WEFT_FRAME_CATEGORY_NATIVE: machine code from a binary, or code of which nothing is known
 * @WEFT_FRAME_CATEGORY_HASKELL: Haskell code, or the activity of a Haskell thread
 * @WEFT_FRAME_CATEGORY_JIT: code that was compiled while the program ran
 * @WEFT_FRAME_CATEGORY_GC: the activity of a garbage collector, or the wait for it to begin
 * @WEFT_FRAME_CATEGORY_RUNTIME: another activity of a language's runtime
 *
 * What sort of code a frame is in.
 *
 * Since: 1.1
 */
typedef enum
{
  WEFT_FRAME_CATEGORY_NATIVE,
  WEFT_FRAME_CATEGORY_HASKELL,
  WEFT_FRAME_CATEGORY_JIT,
  WEFT_FRAME_CATEGORY_GC,
  WEFT_FRAME_CATEGORY_RUNTIME,
} WeftFrameCategory;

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

WEFT_AVAILABLE_IN_1_1
void weft_frame_set_address (WeftFrame *self, guint64 address);
WEFT_AVAILABLE_IN_1_1
guint64 weft_frame_get_address (WeftFrame *self);
WEFT_AVAILABLE_IN_1_1
void weft_frame_set_function (WeftFrame *self, guint64 start, const char *parameters,
                              const char *file, guint line);
WEFT_AVAILABLE_IN_1_1
guint64 weft_frame_get_function_start (WeftFrame *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_frame_get_parameters (WeftFrame *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_frame_get_function_file (WeftFrame *self);
WEFT_AVAILABLE_IN_1_1
guint weft_frame_get_function_line (WeftFrame *self);
WEFT_AVAILABLE_IN_1_1
void weft_frame_set_category (WeftFrame *self, WeftFrameCategory category);
WEFT_AVAILABLE_IN_1_1
WeftFrameCategory weft_frame_get_category (WeftFrame *self);
WEFT_AVAILABLE_IN_1_1
void weft_frame_set_module (WeftFrame *self, const char *package, const char *module);
WEFT_AVAILABLE_IN_1_1
const char *weft_frame_get_package (WeftFrame *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_frame_get_module (WeftFrame *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftFrame, weft_frame_unref)

G_END_DECLS
