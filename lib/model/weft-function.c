/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-items-private.h"

/**
 * WeftFunction:
 *
 * A function: a binary and the start of its code, or for inlined code its definition. A heading in
 * a stack, such as a process or `[truncated]`, is one too.
 *
 * No two functions of one library have the same name. Those that would are told apart by their
 * parameters, as in `work(int)`, else by their source file, as in `helper (a.c)`, else by their
 * address. So the functions of two builds can be matched by library and name.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftFunction, weft_function, WEFT_TYPE_ITEM)

static void
weft_function_finalize (GObject *object)
{
  WeftFunction *self = WEFT_FUNCTION (object);

  g_clear_pointer (&self->frame, weft_frame_unref);

  G_OBJECT_CLASS (weft_function_parent_class)->finalize (object);
}

static void
weft_function_class_init (WeftFunctionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_function_finalize;
}

static void
weft_function_init (WeftFunction *self)
{
}

/**
 * weft_function_get_kind:
 * @self: the function
 *
 * Gets what the function stands for. It is %WEFT_FRAME_KIND_INLINED only if it was never seen by
 * itself.
 *
 * Returns: the kind
 *
 * Since: 1.1
 */
WeftFrameKind
weft_function_get_kind (WeftFunction *self)
{
  g_return_val_if_fail (WEFT_IS_FUNCTION (self) && self->frame != NULL, 0);

  return weft_frame_get_kind (self->frame);
}

/**
 * weft_function_get_library:
 * @self: the function
 *
 * Gets the binary that holds the function.
 *
 * Returns: (nullable): its path, as the recording gives it
 *
 * Since: 1.1
 */
const char *
weft_function_get_library (WeftFunction *self)
{
  g_return_val_if_fail (WEFT_IS_FUNCTION (self) && self->frame != NULL, NULL);

  return weft_frame_get_library (self->frame);
}

/**
 * weft_function_get_frame:
 * @self: the function
 *
 * Gets one of the function's frames, which has its plain name, its definition, its category and its
 * module.
 *
 * Returns: (transfer none): the frame
 *
 * Since: 1.1
 */
WeftFrame *
weft_function_get_frame (WeftFunction *self)
{
  g_return_val_if_fail (WEFT_IS_FUNCTION (self) && self->frame != NULL, NULL);

  return self->frame;
}
