/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-frame.h"

/**
 * WeftFrame:
 *
 * One named place in a call stack. Its strings are valid UTF-8. An importer sets what it knows
 * before it gives the frame to a sink, and nobody changes it after that.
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
  guint64 address;
  guint64 function_start;
  char *parameters;
  char *function_file;
  guint function_line;
  WeftFrameCategory category;
  char *package;
  char *module;
};

G_DEFINE_BOXED_TYPE (WeftFrame, weft_frame, weft_frame_ref, weft_frame_unref)

static char *
dup_valid (const char *text)
{
  return text != NULL ? g_utf8_make_valid (text, -1) : NULL;
}

static void
replace (char **field, const char *text)
{
  char *copy = dup_valid (text);

  g_free (*field);
  *field = copy;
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
  *self = (WeftFrame){ .kind = kind,
                       .line = line,
                       .name = dup_valid (name),
                       .library = dup_valid (library),
                       .build_id = dup_valid (build_id),
                       .file = dup_valid (file) };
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
  g_free (self->parameters);
  g_free (self->function_file);
  g_free (self->package);
  g_free (self->module);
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

/**
 * weft_frame_set_address:
 * @self: the frame
 * @address: the address
 *
 * Says at which instruction the frame is. In a caller, that is within the call.
 *
 * Since: 1.1
 */
void
weft_frame_set_address (WeftFrame *self, guint64 address)
{
  self->address = address;
}

/**
 * weft_frame_get_address:
 * @self: the frame
 *
 * Gets the address of the instruction, as a disassembler shows it for the binary. Importers find it
 * only with the job's option `addresses`.
 *
 * Returns: the address, or 0
 *
 * Since: 1.1
 */
guint64
weft_frame_get_address (WeftFrame *self)
{
  return self->address;
}

/**
 * weft_frame_set_function:
 * @self: the frame
 * @start: the address in the binary at which the function begins, or 0 for one that is inlined or
 *   that a JIT compiled
 * @parameters: (nullable): what follows the name in its signature, such as `(int) const`
 * @file: (nullable): the source file that defines it
 * @line: the line of the definition, or 0
 *
 * Tells the frame's function from others of the same name in the same binary. Frames belong to one
 * function if they agree in all of this.
 *
 * Since: 1.1
 */
void
weft_frame_set_function (WeftFrame *self, guint64 start, const char *parameters, const char *file,
                         guint line)
{
  self->function_start = start;
  self->function_line = line;
  replace (&self->parameters, parameters);
  replace (&self->function_file, file);
}

/**
 * weft_frame_get_function_start:
 * @self: the frame
 *
 * Gets the address in the binary at which the frame's function begins.
 *
 * Returns: the address, or 0
 *
 * Since: 1.1
 */
guint64
weft_frame_get_function_start (WeftFrame *self)
{
  return self->function_start;
}

/**
 * weft_frame_get_parameters:
 * @self: the frame
 *
 * Gets what follows the name in the signature of the frame's function.
 *
 * Returns: (nullable): a text such as `(int) const`
 *
 * Since: 1.1
 */
const char *
weft_frame_get_parameters (WeftFrame *self)
{
  return self->parameters;
}

/**
 * weft_frame_get_function_file:
 * @self: the frame
 *
 * Gets the source file that defines the frame's function.
 *
 * Returns: (nullable): the file
 *
 * Since: 1.1
 */
const char *
weft_frame_get_function_file (WeftFrame *self)
{
  return self->function_file;
}

/**
 * weft_frame_get_function_line:
 * @self: the frame
 *
 * Gets the line at which the frame's function is defined.
 *
 * Returns: the line, or 0
 *
 * Since: 1.1
 */
guint
weft_frame_get_function_line (WeftFrame *self)
{
  return self->function_line;
}

/**
 * weft_frame_set_category:
 * @self: the frame
 * @category: the category
 *
 * Says what sort of code the frame is in.
 *
 * Since: 1.1
 */
void
weft_frame_set_category (WeftFrame *self, WeftFrameCategory category)
{
  self->category = category;
}

/**
 * weft_frame_get_category:
 * @self: the frame
 *
 * Gets what sort of code the frame is in.
 *
 * Returns: the category
 *
 * Since: 1.1
 */
WeftFrameCategory
weft_frame_get_category (WeftFrame *self)
{
  return self->category;
}

/**
 * weft_frame_set_module:
 * @self: the frame
 * @package: (nullable): the package, such as `containers`
 * @module: (nullable): the module, such as `Data.Map.Internal`
 *
 * Says where the function belongs, in a language that has modules.
 *
 * Since: 1.1
 */
void
weft_frame_set_module (WeftFrame *self, const char *package, const char *module)
{
  replace (&self->package, package);
  replace (&self->module, module);
}

/**
 * weft_frame_get_package:
 * @self: the frame
 *
 * Gets the package of the frame's function.
 *
 * Returns: (nullable): the package
 *
 * Since: 1.1
 */
const char *
weft_frame_get_package (WeftFrame *self)
{
  return self->package;
}

/**
 * weft_frame_get_module:
 * @self: the frame
 *
 * Gets the module of the frame's function.
 *
 * Returns: (nullable): the module
 *
 * Since: 1.1
 */
const char *
weft_frame_get_module (WeftFrame *self)
{
  return self->module;
}
