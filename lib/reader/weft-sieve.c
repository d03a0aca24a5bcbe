/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-filtering-private.h"
#include "weft-sieve-private.h"

/* Applies a reader's filter, in the worker thread. Kind and time are the same for both formats. */

static gboolean
check_kinds (const WeftSource *source, GError **error)
{
  const WeftSchema *schema = source->klass->schema;
  g_autoptr (GPtrArray) names = g_ptr_array_new_null_terminated (schema->n_kinds, NULL, TRUE);

  for (guint i = 0; i < schema->n_kinds; i++)
    g_ptr_array_add (names, (char *) schema->kinds[i]->parent.kind);
  for (const char *const *kind = weft_filter_get_values (source->filter, WEFT_FILTER_KEY_KIND);
       kind != NULL && *kind != NULL; kind++)
    {
      g_autofree char *list = NULL;

      if (g_strv_contains ((const char *const *) names->pdata, *kind))
        continue;
      list = g_strjoinv (", ", (char **) names->pdata);
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                   _ ("%s: there is no kind “%s”; the format has %s"),
                   weft_input_get_name (source->input), *kind, list);
      return FALSE;
    }
  return TRUE;
}

/* Before the first read. A filter that cannot apply becomes the source's failure. */
void
_weft_source_set_filter (WeftSource *self, WeftFilter *filter)
{
  if (filter == NULL || weft_filter_is_empty (filter))
    return;
  self->filter = g_object_ref (filter);
  self->ended = !_weft_filter_refuse_labels (filter, &self->failure) ||
                !check_kinds (self, &self->failure) ||
                !self->klass->begin_sifting (self, &self->failure);
}

/* Takes out what does not pass. Returns whether anything is left. */
gboolean
_weft_source_sift (WeftSource *self, WeftBatch *batch)
{
  const WeftSchema *schema = self->klass->schema;
  gboolean kind_passes[WEFT_KIND_FRAMING + 1] = { 0 };
  guint n_kept = 0;
  guint64 begin;
  guint64 end;

  for (guint i = 0; i < schema->n_kinds; i++)
    kind_passes[i] = weft_filter_accepts_name (self->filter, WEFT_FILTER_KEY_KIND,
                                               schema->kinds[i]->parent.kind);
  _weft_filter_get_window (self->filter, batch->start_time, &begin, &end);
  for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
    if (self->klass->passes (self, raw, batch->header) && kind_passes[raw->kind] &&
        raw->time >= begin && raw->time < end)
      batch->records[n_kept++] = *raw;
  batch->n_records = n_kept;
  return n_kept > 0;
}
