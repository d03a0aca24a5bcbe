/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-sieve-private.h"

#define MAX_DAMAGE_NOTICES 20

/* Allocates a format's source, whose structure of @size bytes begins with a WeftSource. */
gpointer
_weft_source_new (const WeftSourceClass *klass, gsize size, WeftInput *input)
{
  WeftSource *self = g_malloc0 (size);

  self->klass = klass;
  self->input = g_object_ref (input);
  self->start_time = G_MAXUINT64;
  self->found = g_new (WeftRaw, WEFT_BATCH_RECORDS);
  self->sorter = _weft_sorter_new (WEFT_SORTER_BUDGET);
  self->notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
  return self;
}

/* Ends the source, and keeps only what it has learnt. The input stays open. */
void
_weft_source_close (WeftSource *self)
{
  self->ended = TRUE;
  self->releasing = FALSE;
  self->klass->close (self);
  g_clear_pointer (&self->found, g_free);
  g_clear_pointer (&self->ready, _weft_batch_free);
  g_clear_pointer (&self->sorter, _weft_sorter_free);
}

void
_weft_source_free (WeftSource *self)
{
  _weft_source_close (self);
  self->klass->clear (self);
  g_object_unref (self->input);
  g_clear_object (&self->header);
  g_clear_object (&self->filter);
  g_ptr_array_unref (self->notices);
  g_clear_error (&self->damage);
  g_clear_error (&self->failure);
  g_free (self);
}

/* Passes on the records in self->found, which lie in @chunk. */
void
_weft_source_emit (WeftSource *self, WeftChunk *chunk)
{
  gboolean is_large = self->n_found > WEFT_BATCH_RECORDS / 4 * 3;
  WeftBatch *batch;

  if (self->n_found == 0)
    return;
  /* A nearly full array changes hands. A few records are copied, since the sorter may hold many
   * such batches. */
  batch = _weft_batch_new (is_large ? WEFT_BATCH_RECORDS : self->n_found);
  if (is_large)
    {
      WeftRaw *spare = batch->records;

      batch->records = self->found;
      self->found = spare;
    }
  else
    {
      memcpy (batch->records, self->found, self->n_found * sizeof (WeftRaw));
    }
  batch->n_records = self->n_found;
  g_ptr_array_add (batch->chunks, _weft_chunk_ref (chunk));
  self->n_found = 0;
  if (self->order == WEFT_ORDER_TIME)
    _weft_sorter_add (self->sorter, batch);
  else
    self->ready = batch;
}

/* Lets the waiting records go whose time is at most @limit. */
void
_weft_source_release (WeftSource *self, guint64 limit)
{
  self->releasing = TRUE;
  self->release_limit = limit;
}

/* Reads more into @window, but not past the byte @limit. Returns FALSE at the end or on an error.
 * It may return TRUE with nothing read: a followed input first lets go of what it holds. */
gboolean
_weft_source_read (WeftSource *self, WeftInput *input, WeftWindow *window, gsize needed,
                   guint64 limit, GCancellable *cancellable, GError **error)
{
  gssize count;

  if (self->follow && !_weft_sorter_is_empty (self->sorter) && !weft_input_is_ready (input))
    {
      _weft_source_release (self, G_MAXUINT64);
      return TRUE;
    }
  count = _weft_window_read (window, input, needed, limit, cancellable, error);
  if (count == 0 && limit == G_MAXUINT64 && weft_input_can_grow (input))
    return weft_input_wait (input, cancellable, error);
  return count > 0;
}

void
_weft_source_add_notice (WeftSource *self, const char *code, guint64 count, const char *message,
                         const char *advice)
{
  g_autofree char *counted =
      count > 0 ? g_strdup_printf ("%s: %" G_GUINT64_FORMAT, message, count) : g_strdup (message);

  g_ptr_array_add (self->notices, weft_notice_new (code, count, counted, advice));
}

void
_weft_source_add_damage (WeftSource *self, WeftError code, guint64 offset, const char *format, ...)
{
  g_autofree char *cause = NULL;
  g_autofree char *message = NULL;
  va_list arguments;

  if (++self->n_damaged_places > MAX_DAMAGE_NOTICES)
    return;
  va_start (arguments, format);
  cause = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  message = g_strdup_printf (_ ("damaged at byte %llu: %s"), (unsigned long long) offset, cause);
  g_ptr_array_add (self->notices,
                   weft_notice_new_full ("damage", WEFT_SEVERITY_ERROR, 0, -1, message, NULL));
  if (self->damage != NULL)
    return;
  self->damage =
      g_error_new (WEFT_ERROR, code, "%s: %s", weft_input_get_name (self->input), message);
  self->damage_offset = offset;
}

/* Reports an end that comes too early. If unpacking failed, that is the deeper cause. */
void
_weft_source_add_cut (WeftSource *self, guint64 offset, const char *cause)
{
  const GError *unpacking = weft_input_get_damage (self->input);

  if (unpacking != NULL)
    _weft_source_add_damage (self, unpacking->code, offset, "%s", unpacking->message);
  else
    _weft_source_add_damage (self, WEFT_ERROR_TRUNCATED, offset, "%s", cause);
}

/* Sets @error for an input that cannot be read at all, and returns FALSE. */
gboolean
_weft_refuse (WeftInput *input, WeftError code, const char *cause, GError **error)
{
  g_set_error (error, WEFT_ERROR, code, "%s: %s", weft_input_get_name (input), cause);
  return FALSE;
}

gboolean
_weft_refuse_cut_header (WeftInput *input, guint64 size, GError **error)
{
  g_autofree char *cause = g_strdup_printf (
      _ ("the file is cut at byte %llu, before the end of its header, so no record can be read"),
      (unsigned long long) size);

  return _weft_refuse (input, WEFT_ERROR_INVALID_HEADER, cause, error);
}

static void
fail (WeftSource *self, GError *error)
{
  if (self->failure == NULL)
    self->failure = error;
  else
    g_error_free (error);
  self->ended = TRUE;
}

static void
advance (WeftSource *self, GCancellable *cancellable)
{
  GError *error = NULL;

  if (_weft_sorter_is_full (self->sorter))
    {
      if (self->follow)
        _weft_source_release (self, G_MAXUINT64);
      else if (!_weft_sorter_spill (self->sorter, cancellable, &error))
        fail (self, error);
      return;
    }
  if (!g_cancellable_set_error_if_cancelled (cancellable, &error) &&
      self->klass->advance (self, cancellable, &error))
    return;

  self->ended = TRUE;
  _weft_source_release (self, G_MAXUINT64);
  if (error != NULL)
    {
      fail (self, error);
      return;
    }
  if (self->n_damaged_places > MAX_DAMAGE_NOTICES)
    _weft_source_add_notice (self, "damage", self->n_damaged_places - MAX_DAMAGE_NOTICES,
                             _ ("further damaged places"), NULL);
  self->klass->conclude (self);
}

static void
label (WeftSource *self, WeftBatch *batch)
{
  for (guint i = 0; !self->start_is_final && i < batch->n_records; i++)
    {
      self->start_is_final = _weft_raw_get_covered_time (&batch->records[i]) != 0;
      if (self->start_is_final)
        self->start_time = MIN (self->start_time, batch->records[i].time);
    }
  batch->start_time = self->start_time;
  batch->header = g_object_ref (self->header);
  batch->progress = self->progress *
                    (self->order == WEFT_ORDER_TIME ? _weft_sorter_get_fraction (self->sorter) : 1);
}

/* The next batch, or NULL at the end. _weft_source_get_outcome() then says how it ended. */
WeftBatch *
_weft_source_next (WeftSource *self, GCancellable *cancellable)
{
  for (;;)
    {
      GError *error = NULL;
      WeftBatch *batch = g_steal_pointer (&self->ready);

      if (batch == NULL && self->releasing)
        batch = _weft_sorter_take (self->sorter, self->release_limit, &error);
      if (batch != NULL)
        {
          label (self, batch);
          if (self->filter == NULL || _weft_source_sift (self, batch))
            return batch;
          _weft_batch_free (batch);
          continue;
        }
      self->releasing = FALSE;
      if (error != NULL)
        fail (self, error);
      if (self->ended)
        return NULL;
      advance (self, cancellable);
    }
}

gboolean
_weft_source_get_outcome (WeftSource *self, GError **error)
{
  const GError *outcome = self->failure != NULL ? self->failure : self->damage;

  if (outcome != NULL)
    g_propagate_error (error, g_error_copy (outcome));
  return outcome == NULL;
}
