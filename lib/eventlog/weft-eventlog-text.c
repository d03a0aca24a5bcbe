/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-eventlog-text-private.h"

/* The text of `ghc-events show`, which scripts parse, and which is therefore not translated. */

static void
print_slice (WeftText *text, const WeftSlice *slice)
{
  _weft_text_add_foreign (text, slice->data, slice->length);
}

/* One character of a Haskell string literal. @next is the byte after it, or 0. */
static void
print_haskell_character (WeftText *text, gunichar c, char next)
{
  static const char *const controls[] = { "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "a",
                                          "b",   "t",   "n",   "v",   "f",   "r",   "SO",  "SI",
                                          "DLE", "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB",
                                          "CAN", "EM",  "SUB", "ESC", "FS",  "GS",  "RS",  "US" };

  if (c < ' ' || c >= 0x7f || c == '"' || c == '\\')
    _weft_text_add (text, "\\");
  if (c < ' ')
    _weft_text_add (text, controls[c]);
  else if (c == 0x7f)
    _weft_text_add (text, "DEL");
  else if (c > 0x7f)
    _weft_text_add_decimal (text, c);
  else
    g_string_append_c (text->string, (char) c);
  /* An empty escape keeps the next character from lengthening this one. */
  if ((c > 0x7f && g_ascii_isdigit (next)) || (c == 0x0e && next == 'H'))
    _weft_text_add (text, "\\&");
}

static void
print_haskell_strings (WeftText *text, WeftSlice rest)
{
  WeftSlice string;

  _weft_text_add (text, "[");
  for (guint count = 0; _weft_slice_next_string (&rest, &string); count++)
    {
      g_autofree char *valid = _weft_slice_dup_text (&string);

      _weft_text_add (text, count > 0 ? ",\"" : "\"");
      for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
        print_haskell_character (text, g_utf8_get_char (at), *g_utf8_next_char (at));
      _weft_text_add (text, "\"");
    }
  _weft_text_add (text, "]");
}

static void
print_field (const WeftAny *any, const WeftPiece *piece, WeftText *text)
{
  const WeftField *field = piece->field;
  const WeftSlice *slice = &WEFT_FIELD_VALUE (WeftSlice, any, field);

  if (field->type == WEFT_FIELD_TEXT)
    {
      print_slice (text, slice);
    }
  else if (field->type == WEFT_FIELD_STRINGS)
    {
      print_haskell_strings (text, (WeftSlice){ slice->data, .length = slice->length });
    }
  else if (field->type == WEFT_FIELD_ENUM)
    {
      _weft_enum_print (field->enumeration, WEFT_FIELD_VALUE (guint64, any, field), text);
    }
  else if (field->type == WEFT_FIELD_LIST)
    {
      for (guint i = 0; i < slice->length; i++)
        {
          _weft_text_add (text, i > 0 ? ", " : "");
          _weft_text_add_decimal (text, _weft_slice_number (slice, i));
        }
    }
  else if (piece->as_bare_hex || field->type == WEFT_FIELD_HEX)
    {
      _weft_text_add (text, piece->as_bare_hex ? "" : "0x");
      _weft_text_add_hex (text, WEFT_FIELD_VALUE (guint64, any, field));
    }
  else
    {
      _weft_text_add_decimal (text, WEFT_FIELD_VALUE (guint64, any, field));
    }
}

static void
print_template (const WeftAny *any, WeftText *text)
{
  for (const WeftPiece *piece = _weft_any_get_kind (any)->template;; piece++)
    {
      _weft_text_add_len (text, piece->literal, piece->length);
      if (piece->field == NULL)
        return;
      print_field (any, piece, text);
    }
}

static void
print_description (const WeftAny *any, WeftText *text)
{
  guint id = _weft_eventlog_raw_get_id (&any->raw);
  const WeftEventlogLayout *layout =
      any->header != NULL ? _weft_eventlog_header_get_layout (any->header, id) : NULL;
  WeftSlice description;

  if (layout == NULL)
    {
      g_string_append_printf (text->string, "Unknown event type %u", id);
      return;
    }
  description = _weft_slice_of_bytes (layout->type->stored_description);
  print_slice (text, &description);
}

void
_weft_eventlog_record_print (const WeftAny *any, WeftText *text)
{
  const WeftKind *kind = _weft_any_get_kind (any);

  _weft_text_add_decimal (text, any->record.time);
  if (any->raw.context != WEFT_EVENTLOG_NO_CAP)
    {
      _weft_text_add (text, ": cap ");
      _weft_text_add_decimal (text, any->raw.context);
    }
  _weft_text_add (text, ": ");
  if (kind->print != NULL)
    kind->print (any, text);
  else if (kind->template != NULL)
    print_template (any, text);
  else
    print_description (any, text);
}

void
_weft_eventlog_print_prologue (GObject *header, WeftText *text)
{
  GPtrArray *types = WEFT_EVENTLOG_HEADER (header)->types;

  _weft_text_add (text, "Event Types:\n");
  for (guint i = 0; i < types->len; i++)
    {
      const WeftEventlogType *type = types->pdata[i];
      WeftSlice description = _weft_slice_of_bytes (type->stored_description);

      g_string_append_printf (text->string, "%u: ", type->id);
      print_slice (text, &description);
      if (type->size == WEFT_EVENTLOG_VARIABLE)
        _weft_text_add (text, " (size variable)\n");
      else
        g_string_append_printf (text->string, " (size %d)\n", type->size);
    }
  _weft_text_add (text, "\nEvents:\n");
}

void
_weft_eventlog_stop_thread_print (const WeftAny *any, WeftText *text)
{
  const WeftEventlogStopThread *self = (const WeftEventlogStopThread *) any;

  if (self->status == WEFT_EVENTLOG_STOP_STATUS_BLACK_HOLE &&
      (any->present & WEFT_EVENTLOG_STOP_THREAD_HAS_INFO))
    g_string_append_printf (text->string,
                            "stopping thread %u (blocked on black hole owned by thread %u)",
                            (guint) self->thread, (guint) self->info);
  else
    print_template (any, text);
}

void
_weft_eventlog_gc_stats_ghc_print (const WeftAny *any, WeftText *text)
{
  print_template (any, text);
  if (any->present & WEFT_EVENTLOG_GC_STATS_GHC_HAS_BALANCED_COPIED)
    g_string_append_printf (text->string, ", %" G_GUINT64_FORMAT " bytes balanced par copied",
                            ((const WeftEventlogGcStatsGhc *) any)->balanced_copied);
}

void
_weft_eventlog_user_binary_msg_print (const WeftAny *any, WeftText *text)
{
  const WeftSlice *data = &((const WeftEventlogUserBinaryMsg *) any)->data;

  _weft_text_add (text, "binary message ");
  for (gsize i = 0, step; i < data->length; i += step)
    {
      gunichar c =
          g_utf8_get_char_validated ((const char *) data->data + i, (gssize) (data->length - i));
      gboolean is_valid = c <= 0x10ffff;

      step = is_valid ? (guchar) g_utf8_skip[data->data[i]] : 1;
      if (is_valid && g_unichar_isprint (c))
        _weft_text_add_len (text, data->data + i, step);
      else
        _weft_text_add (text, ".");
    }
}

void
_weft_eventlog_perf_counter_print (const WeftAny *any, WeftText *text)
{
  const WeftEventlogPerfCounter *self = (const WeftEventlogPerfCounter *) any;

  g_string_append_printf (text->string,
                          "perf event counter %u incremented by %" G_GUINT64_FORMAT
                          " in OS thread %" G_GUINT64_FORMAT,
                          (guint) self->number, self->period + 1, self->tid);
}

void
_weft_eventlog_heap_prof_begin_print (const WeftAny *any, WeftText *text)
{
  const WeftEventlogHeapProfBegin *self = (const WeftEventlogHeapProfBegin *) any;
  const WeftSlice *filters[] = {
    &self->module_filter,      &self->closure_filter,           &self->type_filter,
    &self->cost_centre_filter, &self->cost_centre_stack_filter, &self->retainer_filter,
    &self->biography_filter
  };
  const char *heading = " filtered by ";

  print_template (any, text);
  for (guint i = 0; i < G_N_ELEMENTS (filters); i++)
    {
      if (filters[i]->length == 0)
        continue;
      _weft_text_add (text, heading);
      print_slice (text, filters[i]);
      _weft_text_add (text, ", ");
      heading = "";
    }
}

void
_weft_eventlog_heap_prof_cost_centre_print (const WeftAny *any, WeftText *text)
{
  print_template (any, text);
  if (((const WeftEventlogHeapProfCostCentre *) any)->is_caf)
    _weft_text_add (text, " CAF");
}

void
_weft_eventlog_ticky_counter_def_print (const WeftAny *any, WeftText *text)
{
  _weft_text_add (text, "ticky counter definition ");
  _weft_text_add_decimal (text, ((const WeftEventlogTickyCounterDef *) any)->id);
  print_template (any, text);
}

void
_weft_eventlog_ticky_counter_sample_print (const WeftAny *any, WeftText *text)
{
  _weft_text_add (text, "ticky counter sample ");
  _weft_text_add_decimal (text, ((const WeftEventlogTickyCounterSample *) any)->id);
  print_template (any, text);
}
