/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-frame-table-private.h"

guint
_weft_frame_hash_function (gconstpointer key)
{
  WeftFrame *frame = (WeftFrame *) key;

  return g_str_hash (weft_frame_get_name (frame)) + (guint) weft_frame_get_function_start (frame);
}

/* Whether two frames are in one function. */
gboolean
_weft_frame_equal_function (gconstpointer first, gconstpointer second)
{
  WeftFrame *a = (WeftFrame *) first;
  WeftFrame *b = (WeftFrame *) second;

  return weft_frame_get_function_start (a) == weft_frame_get_function_start (b) &&
         weft_frame_get_function_line (a) == weft_frame_get_function_line (b) &&
         g_str_equal (weft_frame_get_name (a), weft_frame_get_name (b)) &&
         g_strcmp0 (weft_frame_get_library (a), weft_frame_get_library (b)) == 0 &&
         g_strcmp0 (weft_frame_get_build_id (a), weft_frame_get_build_id (b)) == 0 &&
         g_strcmp0 (weft_frame_get_parameters (a), weft_frame_get_parameters (b)) == 0 &&
         g_strcmp0 (weft_frame_get_function_file (a), weft_frame_get_function_file (b)) == 0;
}

static guint
frame_hash (gconstpointer key)
{
  WeftFrame *frame = (WeftFrame *) key;

  return _weft_frame_hash_function (frame) + weft_frame_get_line (frame) +
         (guint) weft_frame_get_address (frame) * 0x9e3779b1;
}

static gboolean
frame_equal (gconstpointer first, gconstpointer second)
{
  WeftFrame *a = (WeftFrame *) first;
  WeftFrame *b = (WeftFrame *) second;

  return weft_frame_get_kind (a) == weft_frame_get_kind (b) &&
         weft_frame_get_line (a) == weft_frame_get_line (b) &&
         weft_frame_get_address (a) == weft_frame_get_address (b) &&
         weft_frame_get_category (a) == weft_frame_get_category (b) &&
         _weft_frame_equal_function (a, b) &&
         g_strcmp0 (weft_frame_get_source_file (a), weft_frame_get_source_file (b)) == 0;
}

void
_weft_frame_table_init (WeftFrameTable *self)
{
  g_mutex_init (&self->lock);
  self->frames = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_frame_unref);
  self->ids = g_hash_table_new (frame_hash, frame_equal);
}

void
_weft_frame_table_clear (WeftFrameTable *self)
{
  g_mutex_clear (&self->lock);
  g_clear_pointer (&self->ids, g_hash_table_unref);
  g_clear_pointer (&self->frames, g_ptr_array_unref);
}

/* Takes @frame, and returns its number. */
guint
_weft_frame_table_take (WeftFrameTable *self, WeftFrame *frame)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gpointer id;

  if (g_hash_table_lookup_extended (self->ids, frame, NULL, &id))
    {
      weft_frame_unref (frame);
      return GPOINTER_TO_UINT (id);
    }
  g_hash_table_insert (self->ids, frame, GUINT_TO_POINTER (self->frames->len));
  g_ptr_array_add (self->frames, frame);
  return self->frames->len - 1;
}

guint
_weft_frame_table_add_label (WeftFrameTable *self, const char *label)
{
  return _weft_frame_table_take (
      self, weft_frame_new (WEFT_FRAME_KIND_LABEL, label, NULL, NULL, NULL, 0));
}

WeftFrame *
_weft_frame_table_get (WeftFrameTable *self, guint number)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->frames->pdata[number];
}
