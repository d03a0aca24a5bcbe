/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-format-reader-private.h"

gboolean
_weft_format_reader_dump (WeftReader *self, GOutputStream *stream, WeftDumpFlags flags,
                          GCancellable *cancellable, GError **error)
{
  const WeftSourceClass *format = _weft_format_reader_get_feed (self)->source->klass;
  const WeftSchema *schema = format->schema;
  gboolean as_json = (flags & WEFT_DUMP_FLAGS_JSON) != 0;
  g_autofree WeftAny *record = g_malloc (schema->storage_size);
  g_autoptr (GString) string = g_string_new (NULL);
  g_autoptr (GError) outcome = NULL;
  WeftText text = { string, (flags & WEFT_DUMP_FLAGS_ESCAPE) != 0 };

  if (!as_json && format->print_prologue != NULL)
    format->print_prologue (_weft_format_reader_get_header (self), &text);

  for (;;)
    {
      g_autoptr (WeftBatch) batch = NULL;

      /* The next batch of a live input may be a long time coming. */
      if (!_weft_text_flush (&text, stream, cancellable, error))
        return FALSE;
      batch = _weft_format_reader_next_batch (self, cancellable, &outcome);
      if (batch == NULL)
        break;
      for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
        {
          if (!as_json && raw->kind == format->unprinted_kind)
            continue;
          _weft_any_decode (record, schema, raw, batch->header);
          (as_json ? _weft_any_print_json : schema->print) (record, &text);
          _weft_text_add (&text, "\n");
          if (!_weft_text_flush_if_full (&text, stream, cancellable, error))
            return FALSE;
        }
    }

  if (!as_json && (outcome == NULL || weft_error_is_damage (outcome)))
    _weft_text_add (&text, format->epilogue);
  if (!_weft_text_flush (&text, stream, cancellable, error))
    return FALSE;
  if (outcome == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&outcome));
  return FALSE;
}
