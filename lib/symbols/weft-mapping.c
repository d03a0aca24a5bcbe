/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-mapping-private.h"
#include "weft-slice-private.h"

/**
 * WeftMapping:
 *
 * A stretch of an address space, as it was when it was looked up.
 *
 * Since: 1.0
 */
G_DEFINE_BOXED_TYPE (WeftMapping, weft_mapping, weft_mapping_ref, weft_mapping_unref)

WeftMapping *
_weft_mapping_new (guint64 start, guint64 end, guint64 offset, const char *filename,
                   const char *build_id)
{
  WeftMapping *self = g_atomic_rc_box_new (WeftMapping);

  *self =
      (WeftMapping){ start, end, offset, g_utf8_make_valid (filename, -1), g_strdup (build_id) };
  return self;
}

/**
 * weft_mapping_ref: (skip)
 * @self: the mapping
 *
 * Takes a reference.
 *
 * Returns: (transfer full): @self
 *
 * Since: 1.0
 */
WeftMapping *
weft_mapping_ref (WeftMapping *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  g_free (((WeftMapping *) data)->filename);
  g_free (((WeftMapping *) data)->build_id);
}

/**
 * weft_mapping_unref: (skip)
 * @self: (transfer full): the mapping
 *
 * Releases a reference.
 *
 * Since: 1.0
 */
void
weft_mapping_unref (WeftMapping *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/**
 * weft_mapping_get_start:
 * @self: the mapping
 *
 * Gets the mapping's start.
 *
 * Returns: the first address
 *
 * Since: 1.0
 */
guint64
weft_mapping_get_start (WeftMapping *self)
{
  return self->start;
}

/**
 * weft_mapping_dup_start_hex:
 * @self: the mapping
 *
 * Formats the mapping's start.
 *
 * Returns: (transfer full): the first address as `0x…`, for languages that round large numbers
 *
 * Since: 1.0
 */
char *
weft_mapping_dup_start_hex (WeftMapping *self)
{
  return _weft_dup_hex (self->start);
}

/**
 * weft_mapping_get_length:
 * @self: the mapping
 *
 * Gets the mapping's length.
 *
 * Returns: the size in bytes
 *
 * Since: 1.0
 */
guint64
weft_mapping_get_length (WeftMapping *self)
{
  return self->end - self->start;
}

/**
 * weft_mapping_get_offset:
 * @self: the mapping
 *
 * Gets the mapping's offset.
 *
 * Returns: the offset of the first address in the file
 *
 * Since: 1.0
 */
guint64
weft_mapping_get_offset (WeftMapping *self)
{
  return self->offset;
}

/**
 * weft_mapping_get_filename:
 * @self: the mapping
 *
 * Gets what is mapped.
 *
 * Returns: the path, or a name such as `[vdso]`, as valid UTF-8
 *
 * Since: 1.0
 */
const char *
weft_mapping_get_filename (WeftMapping *self)
{
  return self->filename;
}

/**
 * weft_mapping_get_build_id:
 * @self: the mapping
 *
 * Gets the mapping's build id.
 *
 * Returns: (nullable): the file's build id, in hexadecimal
 *
 * Since: 1.0
 */
const char *
weft_mapping_get_build_id (WeftMapping *self)
{
  return self->build_id;
}
