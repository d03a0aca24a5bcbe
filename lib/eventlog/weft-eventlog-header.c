/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-eventlog-header-private.h"

#define TAG_SIZE 4

/**
 * WeftEventlogHeader:
 *
 * The types of event that an eventlog declares. A header never changes.
 *
 * Since: 1.0
 */
G_DEFINE_FINAL_TYPE (WeftEventlogHeader, weft_eventlog_header, G_TYPE_OBJECT)

static void
weft_eventlog_header_finalize (GObject *object)
{
  WeftEventlogHeader *self = WEFT_EVENTLOG_HEADER (object);

  g_clear_pointer (&self->bytes, g_bytes_unref);
  g_ptr_array_unref (self->types);
  g_free (self->layouts);

  G_OBJECT_CLASS (weft_eventlog_header_parent_class)->finalize (object);
}

static void
weft_eventlog_header_class_init (WeftEventlogHeaderClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_eventlog_header_finalize;
}

static void
weft_eventlog_header_init (WeftEventlogHeader *self)
{
  self->types = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_eventlog_type_unref);
}

static int
get_declared_size (WeftEventlogHeader *self, const WeftKind *kind)
{
  const WeftEventlogLayout *layout = _weft_eventlog_header_get_layout (self, kind->id);

  return layout != NULL ? layout->type->size : G_MININT;
}

/* GHC 6.12 declares 8 bytes for each thread id that has 4, and nothing for the startup event. */
static int
correct_size_of_ghc_6 (const WeftEventlogType *type, const WeftKind *kind)
{
  if (kind == &weft_eventlog_startup_kind)
    return kind->size;
  return type->id <= (guint) weft_eventlog_create_spark_thread_kind.id &&
                 _weft_kind_find_field (kind, "thread") != NULL && type->size >= 8
             ? type->size - 4
             : type->size;
}

static void
build_layouts (WeftEventlogHeader *self)
{
  gboolean is_ghc_6;
  gboolean is_ghc_782;

  /* A header may declare nothing, and C has no arithmetic on a null pointer. */
  self->n_layouts = 1;
  for (guint i = 0; i < self->types->len; i++)
    self->n_layouts = MAX (self->n_layouts, ((WeftEventlogType *) self->types->pdata[i])->id + 1);
  self->layouts = g_new0 (WeftEventlogLayout, self->n_layouts);
  for (guint i = 0; i < self->types->len; i++)
    self->layouts[((WeftEventlogType *) self->types->pdata[i])->id].type = self->types->pdata[i];

  /* No capability sets: a future runtime with wider ids is not to be taken for 6.12. */
  is_ghc_6 = get_declared_size (self, &weft_eventlog_create_thread_kind) == 8 &&
             get_declared_size (self, &weft_eventlog_capset_create_kind) == G_MININT;
  is_ghc_782 = get_declared_size (self, &weft_eventlog_user_marker_kind) != G_MININT &&
               get_declared_size (self, &weft_eventlog_hack_bug_t9003_kind) == G_MININT;

  for (WeftEventlogLayout *layout = self->layouts; layout < self->layouts + self->n_layouts;
       layout++)
    {
      const WeftKind *kind;

      if (layout->type == NULL)
        continue;
      layout->kind = _weft_eventlog_kind_for_id (layout->type->id);
      /* Early Mercury used an id that GHC later gave to an event of fixed size. */
      if (layout->type->size == WEFT_EVENTLOG_VARIABLE &&
          weft_eventlog_schema.kinds[layout->kind]->size != WEFT_EVENTLOG_VARIABLE)
        layout->kind = WEFT_EVENTLOG_KIND_UNKNOWN;
      kind = weft_eventlog_schema.kinds[layout->kind];
      layout->flags =
          is_ghc_782 && kind == &weft_eventlog_stop_thread_kind ? WEFT_EVENTLOG_RAW_GHC_782 : 0;
      if (layout->type->size == WEFT_EVENTLOG_VARIABLE)
        layout->flags |= WEFT_EVENTLOG_RAW_VARIABLE;
      else
        layout->size = is_ghc_6 ? correct_size_of_ghc_6 (layout->type, kind) : layout->type->size;
      layout->needs_care = kind == &weft_eventlog_block_marker_kind ||
                           layout->size < kind->least_size ||
                           (kind->size == WEFT_EVENTLOG_VARIABLE && kind->least_size > 0);
    }
}

static gboolean
take_tag (WeftCursor *cursor, const char *tag)
{
  if (_weft_cursor_left (cursor) >= TAG_SIZE && memcmp (cursor->at, tag, TAG_SIZE) != 0)
    return FALSE;
  return _weft_cursor_take (cursor, TAG_SIZE, 1) != NULL;
}

/* GHC 9.0 writes a block marker before the header when logging is restarted. */
static gboolean
take_magic (WeftCursor *cursor)
{
  WeftCursor peek = *cursor;

  if (_weft_cursor_u16 (&peek) == weft_eventlog_block_marker_kind.id)
    _weft_cursor_take (cursor, WEFT_EVENTLOG_MARKER_SIZE, 1);
  return take_tag (cursor, "hdrb");
}

gboolean
_weft_eventlog_has_magic (const guint8 *data, gsize size)
{
  WeftCursor cursor = _weft_cursor (data, size, WEFT_SWAP_FOR_BIG_ENDIAN);

  return take_magic (&cursor);
}

/* Steps over the header, and adds its types to @types if that is given. */
static gboolean
take_header (WeftCursor *cursor, GPtrArray *types)
{
  if (!take_magic (cursor) || !take_tag (cursor, "hetb"))
    return FALSE;
  while (take_tag (cursor, "etb"))
    {
      guint id = _weft_cursor_u16 (cursor);
      guint size = _weft_cursor_u16 (cursor);
      WeftSlice description = _weft_cursor_slice (cursor, _weft_cursor_u32 (cursor), 1);

      _weft_cursor_take (cursor, _weft_cursor_u32 (cursor), 1);
      if (!take_tag (cursor, "ete") || id == WEFT_EVENTLOG_END_MARKER)
        return FALSE;
      if (types != NULL)
        g_ptr_array_add (types, _weft_eventlog_type_new (
                                    id, size == G_MAXUINT16 ? WEFT_EVENTLOG_VARIABLE : (int) size,
                                    &description));
    }
  return take_tag (cursor, "hete") && take_tag (cursor, "hdre") && take_tag (cursor, "datb");
}

/* Parses the header at @data. If it is whole, @header receives it. */
WeftEventlogHeaderState
_weft_eventlog_header_parse (const guint8 *data, gsize size, WeftEventlogHeader **header)
{
  WeftCursor cursor = _weft_cursor (data, size, WEFT_SWAP_FOR_BIG_ENDIAN);
  WeftCursor trial = cursor;

  if (!take_header (&trial, NULL))
    return trial.overrun ? WEFT_EVENTLOG_HEADER_PARTIAL : WEFT_EVENTLOG_HEADER_INVALID;
  *header = g_object_new (WEFT_TYPE_EVENTLOG_HEADER, NULL);
  take_header (&cursor, (*header)->types);
  (*header)->bytes = g_bytes_new (data, cursor.at - data);
  build_layouts (*header);
  return WEFT_EVENTLOG_HEADER_WHOLE;
}

static void
append_tags (GByteArray *out, const char *tags, guint count)
{
  g_byte_array_append (out, (const guint8 *) tags, count * TAG_SIZE);
}

/**
 * weft_eventlog_header_new:
 * @types: (array length=n_types): the types to declare
 * @n_types: how many
 *
 * Makes a header for [class@Weft.EventlogWriter].
 *
 * Returns: (transfer full): a new header
 *
 * Since: 1.0
 */
WeftEventlogHeader *
weft_eventlog_header_new (WeftEventlogType *const *types, gsize n_types)
{
  g_autoptr (GByteArray) out = g_byte_array_new ();
  WeftEventlogHeader *self = NULL;

  append_tags (out, "hdrbhetb", 2);
  for (gsize i = 0; i < n_types; i++)
    {
      WeftSlice description = _weft_slice_of_bytes (types[i]->stored_description);

      append_tags (out, "etb", 1);
      _weft_append_big_endian (out, types[i]->id, 2);
      _weft_append_big_endian (out, types[i]->size, 2);
      _weft_append_big_endian (out, description.length, 4);
      g_byte_array_append (out, description.data, description.length);
      _weft_append_big_endian (out, 0, 4);
      append_tags (out, "ete", 1);
    }
  append_tags (out, "hetehdredatb", 3);
  _weft_eventlog_header_parse (out->data, out->len, &self);
  return self;
}

WeftEventlogType *
_weft_eventlog_type_new_for_kind (const WeftKind *kind)
{
  return weft_eventlog_type_new (kind->id, kind->size, kind->description);
}

/**
 * weft_eventlog_header_new_default:
 *
 * Creates the header of a present-day log.
 *
 * Returns: (transfer full): a header that declares every kind that Weft knows, in its newest
 *   layout
 *
 * Since: 1.0
 */
WeftEventlogHeader *
weft_eventlog_header_new_default (void)
{
  g_autoptr (GPtrArray) types =
      g_ptr_array_new_with_free_func ((GDestroyNotify) weft_eventlog_type_unref);

  for (guint i = 0; i < WEFT_EVENTLOG_KIND_UNKNOWN; i++)
    g_ptr_array_add (types, _weft_eventlog_type_new_for_kind (weft_eventlog_schema.kinds[i]));
  return weft_eventlog_header_new ((WeftEventlogType **) types->pdata, types->len);
}

/**
 * weft_eventlog_header_get_types:
 * @self: the header
 *
 * Lists the declared types of event.
 *
 * Returns: (transfer none) (element-type WeftEventlogType): the types, in the header's order
 *
 * Since: 1.0
 */
GPtrArray *
weft_eventlog_header_get_types (WeftEventlogHeader *self)
{
  g_return_val_if_fail (WEFT_IS_EVENTLOG_HEADER (self), NULL);

  return self->types;
}
