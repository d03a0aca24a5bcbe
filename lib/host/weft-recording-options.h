/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"

#include <gio/gio.h>

G_BEGIN_DECLS

#define WEFT_TYPE_RECORDING_OPTIONS (weft_recording_options_get_type ())

/**
 * WeftStackMethod:
 * @WEFT_STACK_METHOD_FRAME_POINTER: the kernel follows frame pointers
 * @WEFT_STACK_METHOD_DWARF: each sample has a copy of the stack, to be unwound later
 * @WEFT_STACK_METHOD_NONE: samples have no call stacks
 * @WEFT_STACK_METHOD_HASKELL: the stack of the Haskell thread is read at each sample, with the C
 *   frames above it; only on x86-64. Since: 1.1
 *
 * How a recording gets its call stacks.
 *
 * Since: 1.0
 */
typedef enum
{
  WEFT_STACK_METHOD_FRAME_POINTER,
  WEFT_STACK_METHOD_DWARF,
  WEFT_STACK_METHOD_NONE,
  WEFT_STACK_METHOD_HASKELL,
} WeftStackMethod;

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftRecordingOptions, weft_recording_options, WEFT, RECORDING_OPTIONS,
                      GObject)

WEFT_AVAILABLE_IN_1_0
WeftRecordingOptions *weft_recording_options_new (void);
WEFT_AVAILABLE_IN_1_0
void weft_recording_options_set_command (WeftRecordingOptions *self, const char *const *command);
WEFT_AVAILABLE_IN_1_0
const char *const *weft_recording_options_get_command (WeftRecordingOptions *self);
WEFT_AVAILABLE_IN_1_0
void weft_recording_options_set_environment (WeftRecordingOptions *self,
                                             const char *const *environment);
WEFT_AVAILABLE_IN_1_0
const char *const *weft_recording_options_get_environment (WeftRecordingOptions *self);
WEFT_AVAILABLE_IN_1_0
void weft_recording_options_add_pid (WeftRecordingOptions *self, int pid);
WEFT_AVAILABLE_IN_1_0
const int *weft_recording_options_get_pids (WeftRecordingOptions *self, gsize *n_pids);

G_END_DECLS
