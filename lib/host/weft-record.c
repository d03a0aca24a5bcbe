/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-record.h"

/**
 * weft_record_init: (skip)
 * @self: the start of a new record
 * @klass: its kind, which must outlive it
 * @time: its time in nanoseconds, or 0
 *
 * For a reader's author: sets a record up, with one reference.
 *
 * Since: 1.0
 */
void
weft_record_init (WeftRecord *self, const WeftRecordClass *klass, guint64 time)
{
  *self = (WeftRecord){ klass, time };
  g_atomic_ref_count_init (&self->ref_count);
}

/**
 * weft_record_get_gtype: (skip)
 * @self: the record
 *
 * Tells which type the record may be cast to.
 *
 * Returns: its kind's boxed type, such as `WEFT_TYPE_PERF_SAMPLE`
 *
 * Since: 1.0
 */
GType
weft_record_get_gtype (WeftRecord *self)
{
  return self->klass->get_type ();
}

/**
 * weft_record_ref: (skip)
 * @self: the record
 *
 * Takes a reference.
 *
 * Returns: (transfer full): @self
 *
 * Since: 1.0
 */
WeftRecord *
weft_record_ref (WeftRecord *self)
{
  g_atomic_ref_count_inc (&self->ref_count);
  return self;
}

/**
 * weft_record_unref: (skip)
 * @self: (transfer full): the record
 *
 * Releases a reference.
 *
 * Since: 1.0
 */
void
weft_record_unref (WeftRecord *self)
{
  if (g_atomic_ref_count_dec (&self->ref_count))
    self->klass->free (self);
}

/**
 * weft_record_get_kind: (skip)
 * @self: the record
 *
 * Gets the record's kind.
 *
 * Returns: the kind's name, as used for its signal and in JSON
 *
 * Since: 1.0
 */
const char *
weft_record_get_kind (WeftRecord *self)
{
  return self->klass->kind;
}

/**
 * weft_record_get_time: (skip)
 * @self: the record
 *
 * Gets the record's time.
 *
 * Returns: the time in nanoseconds, as in the file; 0 if the record has none
 *
 * Since: 1.0
 */
guint64
weft_record_get_time (WeftRecord *self)
{
  return self->time;
}

/**
 * weft_record_to_string: (skip)
 * @self: the record
 *
 * Formats the record for people.
 *
 * Returns: (transfer full): the record as `weft dump` prints it, in valid UTF-8
 *
 * Since: 1.0
 */
char *
weft_record_to_string (WeftRecord *self)
{
  return self->klass->to_string (self);
}

/**
 * weft_record_to_json: (skip)
 * @self: the record
 *
 * Formats the record for programs.
 *
 * Returns: (transfer full): the record as one JSON object
 *
 * Since: 1.0
 */
char *
weft_record_to_json (WeftRecord *self)
{
  return self->klass->to_json (self);
}

/**
 * weft_record_lookup: (skip)
 * @self: the record
 * @field: the field's name
 * @value: (out caller-allocates): an unset value
 *
 * Reads a field by its JSON name. Numbers arrive as `guint64` or `gint64`, flags as
 * `gboolean`, text as a string, and bytes as `GBytes`. Lists need the kind's own getters.
 *
 * Returns: whether the record has the field and @value was set
 *
 * Since: 1.0
 */
gboolean
weft_record_lookup (WeftRecord *self, const char *field, GValue *value)
{
  g_return_val_if_fail (field != NULL && value != NULL, FALSE);

  return self->klass->lookup (self, field, value);
}
