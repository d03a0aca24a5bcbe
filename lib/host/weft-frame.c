/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-frame.h"

/**
 * WeftFrame:
 *
 * One named place in a call stack. Its strings are valid UTF-8.
 *
 * Since: 1.0
 */
struct _WeftFrame
{
  WeftFrameKind kind;
  guint line;
  char *name;
  char *library;
  char *build_id;
  char *file;
};

G_DEFINE_BOXED_TYPE (WeftFrame, weft_frame, weft_frame_ref, weft_frame_unref)

static char *
dup_valid (const char *text)
{
  return text != NULL ? g_utf8_make_valid (text, -1) : NULL;
}

/**
 * weft_frame_new:
 * @kind: what the frame stands for
 * @name: the function's name
 * @library: (nullable): the path of the binary that holds it
 * @build_id: (nullable): that binary's build id, in hexadecimal
 * @file: (nullable): the source file
 * @line: the line in @file, or 0
 *
 * Creates a frame.
 *
 * Returns: (transfer full): a new frame
 *
 * Since: 1.0
 */
WeftFrame *
weft_frame_new (WeftFrameKind kind, const char *name, const char *library, const char *build_id,
                const char *file, guint line)
{
  WeftFrame *self;

  g_return_val_if_fail (name != NULL, NULL);

  self = g_atomic_rc_box_new (WeftFrame);
  *self = (WeftFrame){
    kind, line, dup_valid (name), dup_valid (library), dup_valid (build_id), dup_valid (file)
  };
  return self;
}

/**
 * weft_frame_ref: (skip)
 * @self: the frame
 *
 * Takes a reference.
 *
 * Returns: (transfer full): @self
 *
 * Since: 1.0
 */
WeftFrame *
weft_frame_ref (WeftFrame *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftFrame *self = data;

  g_free (self->name);
  g_free (self->library);
  g_free (self->build_id);
  g_free (self->file);
}

/**
 * weft_frame_unref: (skip)
 * @self: (transfer full): the frame
 *
 * Releases a reference.
 *
 * Since: 1.0
 */
void
weft_frame_unref (WeftFrame *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/**
 * weft_frame_get_kind:
 * @self: the frame
 *
 * Gets the frame's kind.
 *
 * Returns: what the frame stands for
 *
 * Since: 1.0
 */
WeftFrameKind
weft_frame_get_kind (WeftFrame *self)
{
  return self->kind;
}

/**
 * weft_frame_get_name:
 * @self: the frame
 *
 * Gets the frame's name.
 *
 * Returns: the function's name, or `library+0xoffset` where it has none
 *
 * Since: 1.0
 */
const char *
weft_frame_get_name (WeftFrame *self)
{
  return self->name;
}

/**
 * weft_frame_get_library:
 * @self: the frame
 *
 * Gets the frame's library.
 *
 * Returns: (nullable): the path of the binary, as the recording gives it
 *
 * Since: 1.0
 */
const char *
weft_frame_get_library (WeftFrame *self)
{
  return self->library;
}

/**
 * weft_frame_get_build_id:
 * @self: the frame
 *
 * Gets the frame's build id.
 *
 * Returns: (nullable): the binary's build id, in hexadecimal
 *
 * Since: 1.0
 */
const char *
weft_frame_get_build_id (WeftFrame *self)
{
  return self->build_id;
}

/**
 * weft_frame_get_source_file:
 * @self: the frame
 *
 * Gets where the code was written.
 *
 * Returns: (nullable): the source file
 *
 * Since: 1.0
 */
const char *
weft_frame_get_source_file (WeftFrame *self)
{
  return self->file;
}

/**
 * weft_frame_get_line:
 * @self: the frame
 *
 * Gets the frame's line.
 *
 * Returns: the line in the source file, or 0
 *
 * Since: 1.0
 */
guint
weft_frame_get_line (WeftFrame *self)
{
  return self->line;
}
