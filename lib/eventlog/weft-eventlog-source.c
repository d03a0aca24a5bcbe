/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-eventlog-source-private.h"
#include "weft-eventlog-text-private.h"
#include "weft-filtering-private.h"
#include "weft-packing-private.h"

#define CHUNK_SIZE (64 << 10)
/* Each may take megabytes, and is kept for its events. */
#define MAX_LATER_HEADERS 64

/* Each phase returns how many bytes it needs in the window, or one of these. */
#define GO_ON 0
#define DONE G_MAXSIZE

static gsize
skip_bad_bytes (WeftEventlogSource *self, const char *cause)
{
  self->phase = WEFT_EVENTLOG_IN_BAD_BYTES;
  self->bad_offset = self->window.offset;
  self->bad_cause = cause;
  /* What looked sound has failed at its first byte, and would be found again for ever. */
  if (self->window.offset == self->resumed_offset)
    _weft_window_consume (&self->window, 1);
  return GO_ON;
}

static gsize
report_cut (WeftEventlogSource *self, const char *cause)
{
  _weft_source_add_cut (&self->parent, self->window.offset, cause);
  return DONE;
}

static void
use_header (WeftEventlogSource *self, WeftEventlogHeader *header)
{
  GPtrArray *headers = self->headers;
  gsize size = g_bytes_get_size (header->bytes);

  if (self->keeps_restarts)
    {
      self->parent.found[self->parent.n_found++] =
          (WeftRaw){ _weft_window_data (&self->window), .size = size, .kind = WEFT_KIND_FRAMING };
      _weft_source_emit (&self->parent, self->window.chunk);
    }
  /* A log that is restarted for every client repeats the same header without end. */
  if (headers->len > 0 &&
      g_bytes_equal (header->bytes, WEFT_EVENTLOG_HEADER (headers->pdata[headers->len - 1])->bytes))
    g_object_unref (header);
  else
    {
      self->n_later_headers += headers->len > 0;
      g_ptr_array_add (headers, header);
    }
  _weft_eventlog_decoder_init (&self->decoder, headers->pdata[headers->len - 1]);
  _weft_window_consume (&self->window, size);
  self->phase = WEFT_EVENTLOG_IN_EVENTS;
}

/* Growing by powers of two keeps a long header from being copied for each read. */
static gsize
want_more (WeftWindow *window)
{
  return (gsize) 1 << g_bit_storage (_weft_window_size (window));
}

static WeftEventlogHeaderState
parse_header (WeftWindow *window, WeftEventlogHeader **header)
{
  return _weft_eventlog_header_parse (
      _weft_window_data (window), MIN (_weft_window_size (window), WEFT_EVENTLOG_MAX_HEADER_SIZE),
      header);
}

static gsize
read_later_header (WeftEventlogSource *self)
{
  WeftEventlogHeader *header = NULL;
  gsize size = _weft_window_size (&self->window);
  WeftEventlogHeaderState state = parse_header (&self->window, &header);

  if (state == WEFT_EVENTLOG_HEADER_PARTIAL && size <= WEFT_EVENTLOG_MAX_HEADER_SIZE)
    return self->at_end ? report_cut (self, _ ("the file is cut in the header of a restarted log"))
                        : want_more (&self->window);
  if (state == WEFT_EVENTLOG_HEADER_WHOLE)
    {
      use_header (self, header);
      return GO_ON;
    }
  self->n_later_headers++;
  self->resumed_offset = self->window.offset;
  return skip_bad_bytes (self, _ ("a later header is malformed"));
}

static void
pass_on (WeftEventlogSource *self, const WeftEventlogDecoder *before)
{
  WeftSource *source = &self->parent;

  _weft_eventlog_facts_observe (&self->facts, source->found, source->n_found);
  for (guint i = 0; i < self->surveyors->len; i++)
    {
      const WeftEventlogSurveyor *surveyor =
          &g_array_index (self->surveyors, WeftEventlogSurveyor, i);

      surveyor->survey (source->found, source->n_found, before->header, surveyor->data);
    }
  if (self->index == NULL)
    {
      _weft_source_emit (source, self->window.chunk);
      return;
    }
  _weft_eventlog_index_add (self->index, before, source->found, source->n_found);
  source->n_found = 0;
}

static gsize
read_events (WeftEventlogSource *self)
{
  WeftEventlogDecoder before = self->decoder;
  gsize needed;
  WeftEventlogStop stop = _weft_eventlog_decode (&self->decoder, &self->window, self->parent.found,
                                                 &self->parent.n_found, &needed);

  if (self->parent.n_found > 0)
    {
      pass_on (self, &before);
      return GO_ON;
    }
  switch (stop)
    {
    case WEFT_EVENTLOG_STOP_END_MARKER:
      _weft_window_consume (&self->window, 2);
      self->phase = WEFT_EVENTLOG_AFTER_END_MARKER;
      return GO_ON;
    case WEFT_EVENTLOG_STOP_UNDECLARED:
      if (_weft_window_size (&self->window) < WEFT_EVENTLOG_MAGIC_REACH && !self->at_end)
        return WEFT_EVENTLOG_MAGIC_REACH;
      if (_weft_eventlog_has_magic (_weft_window_data (&self->window),
                                    _weft_window_size (&self->window)))
        {
          _weft_source_add_damage (&self->parent, WEFT_ERROR_UNFINISHED, self->window.offset, "%s",
                                   _ ("a new log begins with no end marker before it, so the last "
                                      "events of the old one may be missing"));
          self->phase = WEFT_EVENTLOG_IN_HEADER;
          return GO_ON;
        }
      return skip_bad_bytes (self, _ ("an event has an id that the header does not declare"));
    case WEFT_EVENTLOG_STOP_MISFIT:
      return skip_bad_bytes (self, _ ("an event does not fit its block"));
    default:
      break;
    }

  if (!self->at_end)
    return needed;
  if (_weft_window_size (&self->window) > 0 || weft_input_get_damage (self->parent.input) != NULL ||
      (self->decoder.block_end != G_MAXUINT64 && self->window.offset < self->decoder.block_end))
    return report_cut (self, _ ("the file is cut short, and the events from here on are missing"));
  _weft_source_add_damage (&self->parent, WEFT_ERROR_UNFINISHED, self->window.offset, "%s",
                           _ ("there is no end marker: the program was killed or is still running, "
                              "and its last events are missing"));
  return DONE;
}

static gsize
read_after_end_marker (WeftEventlogSource *self)
{
  WeftInput *input = self->parent.input;
  gsize size = _weft_window_size (&self->window);

  if (size == 0 && self->at_end && weft_input_get_damage (input) != NULL)
    return report_cut (self, "");
  if (size == 0 && (self->at_end || (weft_input_can_grow (input) && !weft_input_is_ready (input))))
    return DONE;
  if (size < WEFT_EVENTLOG_MAGIC_REACH && !self->at_end)
    return WEFT_EVENTLOG_MAGIC_REACH;
  if (!_weft_eventlog_has_magic (_weft_window_data (&self->window), size))
    return skip_bad_bytes (self, _ ("what follows an end marker is not a header"));
  self->phase = WEFT_EVENTLOG_IN_HEADER;
  return GO_ON;
}

static gsize
read_bad_bytes (WeftEventlogSource *self)
{
  gboolean resumes = _weft_eventlog_find_block (self->decoder.header, &self->window, self->at_end);
  unsigned long long n_skipped = self->window.offset - self->bad_offset;

  if (!resumes && !self->at_end)
    return WEFT_EVENTLOG_PROBE_SIZE;
  if (resumes)
    _weft_source_add_damage (&self->parent, WEFT_ERROR_CORRUPT, self->bad_offset,
                             _ ("%s; bytes skipped before the next sound block: %llu"),
                             self->bad_cause, n_skipped);
  else
    _weft_source_add_damage (&self->parent, WEFT_ERROR_CORRUPT, self->bad_offset,
                             _ ("%s; bytes skipped to the end of the file: %llu"), self->bad_cause,
                             n_skipped);
  if (!resumes)
    return DONE;
  self->resumed_offset = self->window.offset;
  _weft_eventlog_decoder_init (&self->decoder, self->decoder.header);
  self->phase =
      *_weft_window_data (&self->window) == 'h' ? WEFT_EVENTLOG_IN_HEADER : WEFT_EVENTLOG_IN_EVENTS;
  return GO_ON;
}

static gboolean
advance (WeftSource *source, GCancellable *cancellable, GError **error)
{
  static gsize (*const phases[]) (WeftEventlogSource *) = { read_later_header, read_events,
                                                            read_after_end_marker, read_bad_bytes };
  WeftEventlogSource *self = (WeftEventlogSource *) source;
  gsize needed;

  if (!self->started && source->order == WEFT_ORDER_TIME && !source->follow &&
      weft_input_get_size (source->input) >= 0)
    self->index = _weft_eventlog_index_new ();
  self->started = TRUE;
  if (self->phase == WEFT_EVENTLOG_REPLAYING)
    return _weft_eventlog_index_replay (self->index, source, &self->window, cancellable, error);

  needed = phases[self->phase](self);
  if (self->n_later_headers > MAX_LATER_HEADERS)
    return _weft_refuse (source->input, WEFT_ERROR_LIMIT,
                         _ ("the header changes more often than the limit of 64 times"), error);
  if (needed == DONE)
    {
      _weft_eventlog_facts_conclude (&self->facts);
      if (source->order == WEFT_ORDER_TIME && !source->follow)
        source->start_time = _weft_eventlog_facts_get_start (&self->facts);
      self->phase = WEFT_EVENTLOG_REPLAYING;
      return self->index != NULL;
    }
  if (needed != GO_ON)
    {
      self->at_end = !_weft_source_read (source, source->input, &self->window, needed, G_MAXUINT64,
                                         cancellable, error);
      if (self->index == NULL)
        source->progress = weft_input_get_fraction (source->input);
    }
  return *error == NULL;
}

/* The events that name the process are the file's last, so only a survey finds them in time. */
/* Refuses the keys that nothing could pass if all inputs are eventlogs. */
gboolean
_weft_eventlog_check_filter (WeftFilter *filter, GError **error)
{
  return _weft_filter_refuse_key (
      filter, WEFT_FILTER_KEY_TID,
      _ ("--tid needs a perf recording; an eventlog's events have no kernel thread"), error);
}

static gboolean
begin_sifting (WeftSource *source, GError **error)
{
  g_autoptr (GPtrArray) events = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if ((source->order != WEFT_ORDER_TIME || source->follow) &&
      (_weft_filter_has (source->filter, WEFT_FILTER_KEY_PID) ||
       _weft_filter_has (source->filter, WEFT_FILTER_KEY_COMM)))
    {
      g_set_error_literal (
          error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
          _ ("for an eventlog, --pid and --comm need the whole file in time order"));
      return FALSE;
    }
  g_ptr_array_add (events, WEFT_TIME_PROFILE);
  return _weft_eventlog_check_filter (source->filter, error) &&
         _weft_filter_check_events (source->filter, events, weft_input_get_name (source->input),
                                    error);
}

static gboolean
passes (WeftSource *source, const WeftRaw *raw, GObject *header)
{
  const WeftEventlogFacts *facts = &((WeftEventlogSource *) source)->facts;

  return weft_filter_accepts_number (source->filter, WEFT_FILTER_KEY_CAP,
                                     raw->context != WEFT_EVENTLOG_NO_CAP ? raw->context : -1) &&
         _weft_filter_accepts_process (source->filter, facts->pid, facts->program, NULL) &&
         weft_filter_accepts_name (
             source->filter, WEFT_FILTER_KEY_EVENT,
             raw->kind == WEFT_EVENTLOG_KIND_PROF_SAMPLE_COST_CENTRE ? WEFT_TIME_PROFILE : NULL);
}

static void
conclude (WeftSource *source)
{
  WeftEventlogSource *self = (WeftEventlogSource *) source;

  if (self->facts.n_unknown > 0)
    _weft_source_add_notice (
        source, "unknown-records", self->facts.n_unknown, _ ("events that Weft cannot decode"),
        _ ("A newer GHC or another tool wrote them; weft dump --json shows their bytes."));
  if (source->damage != NULL && self->facts.runtime == NULL)
    _weft_source_add_notice (source, "no-startup-events", 0,
                             _ ("the start-up events are missing, so the program's name, pid and "
                                "wall clock are unknown"),
                             _ ("GHC writes them last. Let the program exit, or from GHC 9.2 on "
                                "use +RTS --eventlog-flush-interval=1."));
}

static void
summarize (WeftSource *source, GVariantDict *summary)
{
  g_variant_dict_insert_value (
      summary, "header",
      _weft_eventlog_facts_describe (&((WeftEventlogSource *) source)->facts,
                                     WEFT_EVENTLOG_HEADER (source->header)));
}

static void
surveyor_clear (gpointer data)
{
  ((WeftEventlogSurveyor *) data)->free_data (((WeftEventlogSurveyor *) data)->data);
}

static void
close_source (WeftSource *source)
{
  WeftEventlogSource *self = (WeftEventlogSource *) source;

  _weft_window_clear (&self->window);
  g_clear_pointer (&self->index, _weft_eventlog_index_free);
}

static void
clear (WeftSource *source)
{
  WeftEventlogSource *self = (WeftEventlogSource *) source;

  _weft_eventlog_facts_clear (&self->facts);
  g_array_unref (self->surveyors);
  g_ptr_array_unref (self->headers);
}

static const WeftSourceClass source_class = {
  .schema = &weft_eventlog_schema,
  .advance = advance,
  .begin_sifting = begin_sifting,
  .passes = passes,
  .conclude = conclude,
  .summarize = summarize,
  .print_prologue = _weft_eventlog_print_prologue,
  .epilogue = "\n",
  .unprinted_kind = WEFT_EVENTLOG_KIND_BLOCK_MARKER,
  .close = close_source,
  .clear = clear,
};

static gboolean
read_first_header (WeftEventlogSource *self, GCancellable *cancellable, GError **error)
{
  WeftSource *source = &self->parent;
  WeftWindow *window = &self->window;
  WeftEventlogHeader *header = NULL;
  WeftEventlogHeaderState state;

  while ((state = parse_header (window, &header)) == WEFT_EVENTLOG_HEADER_PARTIAL)
    {
      if (_weft_window_size (window) > WEFT_EVENTLOG_MAX_HEADER_SIZE)
        return _weft_refuse (source->input, WEFT_ERROR_LIMIT,
                             _ ("the header is larger than the limit of 4 MiB"), error);
      if (_weft_source_read (source, source->input, window, want_more (window), G_MAXUINT64,
                             cancellable, error))
        continue;
      if (*error != NULL)
        return FALSE;
      return _weft_refuse_cut_header (source->input, _weft_window_size (window), error);
    }
  if (state == WEFT_EVENTLOG_HEADER_INVALID)
    return _weft_refuse (source->input, WEFT_ERROR_INVALID_HEADER,
                         _ ("the header's list of event types is malformed"), error);
  source->header = g_object_ref (G_OBJECT (header));
  use_header (self, header);
  return TRUE;
}

gboolean
_weft_eventlog_source_recognizes (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) head =
      _weft_input_peek_unpacked (input, WEFT_EVENTLOG_MAGIC_REACH, cancellable, error);

  return head != NULL &&
         _weft_eventlog_has_magic (g_bytes_get_data (head, NULL), g_bytes_get_size (head));
}

WeftSource *
_weft_eventlog_source_open (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftSource) source =
      _weft_source_new (&source_class, sizeof (WeftEventlogSource), input);
  WeftEventlogSource *self = (WeftEventlogSource *) source;
  GError *failure = NULL;

  source->start_time = 0;
  source->start_is_final = TRUE;
  _weft_eventlog_facts_init (&self->facts);
  self->surveyors = g_array_new (FALSE, FALSE, sizeof (WeftEventlogSurveyor));
  g_array_set_clear_func (self->surveyors, surveyor_clear);
  self->headers = g_ptr_array_new_with_free_func (g_object_unref);
  _weft_window_init (&self->window, CHUNK_SIZE);
  if (_weft_eventlog_source_recognizes (input, cancellable, &failure) &&
      read_first_header (self, cancellable, &failure))
    return g_steal_pointer (&source);
  if (failure != NULL)
    g_propagate_error (error, failure);
  else
    _weft_refuse (input, WEFT_ERROR_UNKNOWN_FORMAT, _ ("not a GHC eventlog"), error);
  return NULL;
}
