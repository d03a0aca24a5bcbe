/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>
#include <string.h>

/* Builds output. A dump prints tens of millions of numbers, and printf would be most of it. */
typedef struct
{
  GString *string;
  gboolean escape; /* whether text from the recording must be made safe for a terminal */
} WeftText;

/* Lengthens the text, and returns the new bytes for the caller to fill. */
static inline char *
_weft_text_extend (WeftText *self, gsize length)
{
  GString *string = self->string;
  gsize old = string->len;

  if (G_UNLIKELY (old + length >= string->allocated_len))
    g_string_set_size (string, old + length);
  string->len = old + length;
  string->str[string->len] = '\0';
  return string->str + old;
}

static inline void
_weft_text_add_len (WeftText *self, gconstpointer data, gsize length)
{
  memcpy (_weft_text_extend (self, length), data, length);
}

static inline void
_weft_text_add (WeftText *self, const char *literal)
{
  _weft_text_add_len (self, literal, strlen (literal));
}

void _weft_text_add_decimal (WeftText *self, guint64 number);
void _weft_text_add_signed (WeftText *self, gint64 number);
void _weft_text_add_hex (WeftText *self, guint64 number);
void _weft_text_add_digest (WeftText *self, const guint8 *data, gsize length);
void _weft_text_add_foreign (WeftText *self, const guint8 *data, gsize length);
gboolean _weft_text_flush (WeftText *self, GOutputStream *stream, GCancellable *cancellable,
                           GError **error);
gboolean _weft_text_flush_if_full (WeftText *self, GOutputStream *stream, GCancellable *cancellable,
                                   GError **error);
char *_weft_dup_printable (const char *text);
