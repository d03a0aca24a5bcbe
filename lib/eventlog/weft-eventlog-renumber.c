/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-eventlog-encoder-private.h"
#include "weft-eventlog-renumber-private.h"

/* Numbers are changed in the payload's bytes, so that whatever else it holds stays as it is. They
 * all lie before the first field of varying size, and the schema's names tell their family. */

#define STOP_INFO_OFFSET 6

typedef struct
{
  WeftFamily family;
  guint offset;
  guint width;
  gboolean is_list;
} Place;

static WeftFamily
get_family (const WeftKind *kind, const WeftField *field)
{
  if (g_str_equal (field->name, "thread") || g_str_equal (field->name, "sender_thread"))
    return WEFT_FAMILY_THREAD;
  if (g_str_has_suffix (field->name, "_cap") || g_str_equal (field->name, "n_caps"))
    return WEFT_FAMILY_CAP;
  if (g_str_equal (field->name, "capset"))
    return WEFT_FAMILY_CAPSET;
  if (g_str_equal (field->name, "stack") ||
      (kind == &weft_eventlog_heap_prof_cost_centre_kind && g_str_equal (field->name, "id")))
    return WEFT_FAMILY_COST_CENTRE;
  return g_str_equal (field->name, "sample_time") ? WEFT_FAMILY_TIME : WEFT_N_FAMILIES;
}

static GArray *
list_places (const WeftKind *kind)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (Place));
  guint offset = 0;

  for (const WeftField *field = kind->fields + kind->n_inherited;
       field < kind->fields + kind->n_fields; field++)
    {
      gboolean is_list = field->wire == WEFT_WIRE_COUNTED;
      Place place = { get_family (kind, field), offset, is_list ? field->element : field->size,
                      is_list };

      if (place.family != WEFT_N_FAMILIES)
        g_array_append_val (places, place);
      if (field->wire != WEFT_WIRE_FIXED)
        break;
      offset += field->size;
    }
  return places;
}

WeftRenumbering *
_weft_renumbering_new (WeftEventlogHeader *first_header)
{
  WeftRenumbering *self = g_new0 (WeftRenumbering, 1);

  for (guint i = 0; i < weft_eventlog_schema.n_kinds; i++)
    self->places[i] = list_places (weft_eventlog_schema.kinds[i]);
  self->headers = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_add (self->headers, g_object_ref (first_header));
  return self;
}

void
_weft_renumbering_free (WeftRenumbering *self)
{
  for (guint i = 0; i < weft_eventlog_schema.n_kinds; i++)
    g_array_unref (self->places[i]);
  g_ptr_array_unref (self->headers);
  g_free (self);
}

/* Notes the number at @offset, or with @copy shifts it there. */
static inline void
visit_number (WeftRenumbering *self, const WeftRaw *raw, gsize offset, guint width,
              WeftFamily family, guint8 *copy)
{
  guint64 number = _weft_load (raw->data + offset, width, WEFT_SWAP_FOR_BIG_ENDIAN);

  if (family == WEFT_FAMILY_CAP && number >= WEFT_EVENTLOG_NO_CAP)
    return;
  /* The startup event holds a count, which is one more than the highest capability. */
  if (copy != NULL)
    _weft_eventlog_store (copy + offset, width, number + self->shift[family]);
  else
    self->highest[family] = MAX (self->highest[family],
                                 number - (raw->kind == WEFT_EVENTLOG_KIND_STARTUP && number > 0));
}

static void
visit (WeftRenumbering *self, const WeftRaw *raw, guint8 *copy)
{
  GArray *places = self->places[raw->kind];
  gsize start = _weft_eventlog_raw_get_payload (raw).at - raw->data;

  for (guint i = 0; i < places->len; i++)
    {
      const Place *place = &g_array_index (places, Place, i);
      gsize offset = start + place->offset + place->is_list;

      for (guint left = place->is_list ? raw->data[offset - 1] : 1; left > 0;
           left--, offset += place->width)
        visit_number (self, raw, offset, place->width, place->family, copy);
    }
  if (raw->kind == WEFT_EVENTLOG_KIND_STOP_THREAD && copy != NULL)
    {
      WeftEventlogStopThread stop;

      _weft_any_decode (&stop.common.any, &weft_eventlog_schema, raw, NULL);
      if (stop.status == WEFT_EVENTLOG_STOP_STATUS_BLACK_HOLE && stop.info != 0)
        visit_number (self, raw, start + STOP_INFO_OFFSET, 4, WEFT_FAMILY_THREAD, copy);
    }
}

/* A WeftEventlogSurvey that finds the highest numbers. */
void
_weft_renumbering_survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header,
                          gpointer data)
{
  WeftRenumbering *self = data;

  if (header != self->headers->pdata[self->headers->len - 1])
    g_ptr_array_add (self->headers, g_object_ref (header));
  for (guint i = 0; i < n_records; i++)
    visit (self, &records[i], NULL);
}

/* Shifts @raw's numbers, in a copy of its bytes that lies in @buffer. */
void
_weft_renumbering_apply (WeftRenumbering *self, WeftRaw *raw, GByteArray *buffer)
{
  g_byte_array_append (g_byte_array_set_size (buffer, 0), raw->data, raw->size);
  visit (self, raw, buffer->data);
  raw->data = buffer->data;
  raw->time += self->shift[WEFT_FAMILY_TIME];
  if (raw->context != WEFT_EVENTLOG_NO_CAP)
    raw->context += self->shift[WEFT_FAMILY_CAP];
}
