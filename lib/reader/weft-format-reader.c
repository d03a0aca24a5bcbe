/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-format-reader-private.h"

/* The clock is cheap, but not against stepping over a record. */
#define SKIPS_PER_CLOCK_CHECK 256
#define MAX_RECORDS_PER_SLICE 20000
#define QUICK_MICROSECONDS 20
#define MAX_STRIDE 8

/**
 * WeftFormatReader:
 *
 * What Weft's own readers share: a worker thread that finds and orders the records, and their
 * delivery. It adds nothing to the interface of [class@Weft.Reader].
 *
 * Since: 1.0
 */
typedef struct
{
  WeftFeed *feed;
  const WeftSchema *schema;
  GPtrArray *headers;   /* all that were handed out stay valid; the last is the newest */
  WeftHeaderHold *hold; /* of the batch's header */
  gboolean paused;      /* as last notified */
  int closed;           /* the same, and atomic */
  guint64 latest_time;  /* among the records of a followed input so far */
  guint64 n_late;
  WeftBatch *batch;
  guint next;      /* in the batch */
  GSource *wakeup; /* of the asynchronous read */
  gulong cancel_handler;
} WeftFormatReaderPrivate;

typedef enum
{
  SLICE_OVER,
  SLICE_STARVED,
  SLICE_ENDED,
  SLICE_INTERRUPTED
} SliceResult;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (WeftFormatReader, weft_format_reader, WEFT_TYPE_READER)

#define PRIVATE(self)                                                                              \
  ((WeftFormatReaderPrivate *) weft_format_reader_get_instance_private (                           \
      (WeftFormatReader *) (self)))

static guint record_signal;

/* Bindings make an empty reader at a slip of the pen. */
static gboolean
check_open (WeftReader *self, GError **error)
{
  if (PRIVATE (self)->feed == NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_INITIALIZED,
                         _ ("the reader has no recording; get one from Weft.Reader.open"));
  return PRIVATE (self)->feed != NULL;
}

static gboolean
set_error_if_stopped (WeftReader *self, GCancellable *cancellable, GError **error)
{
  if (!weft_reader_get_closed (self))
    return g_cancellable_set_error_if_cancelled (cancellable, error);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_CLOSED, _ ("The reader is closed"));
  return TRUE;
}

static WeftFormatReaderPrivate *
start (WeftReader *self)
{
  _weft_feed_start (PRIVATE (self)->feed, weft_reader_get_order (self),
                    weft_reader_get_follow (self), weft_reader_get_filter (self));
  return PRIVATE (self);
}

static gboolean
has_record (WeftFormatReaderPrivate *priv)
{
  return priv->batch != NULL && priv->next < priv->batch->n_records;
}

/* A followed input is sorted only as far as it has arrived. */
static void
count_late_records (WeftFormatReaderPrivate *priv, const WeftBatch *batch)
{
  for (const WeftRaw *raw = batch->records; raw < batch->records + batch->n_records; raw++)
    {
      priv->n_late += raw->time != 0 && raw->time < priv->latest_time;
      priv->latest_time = MAX (priv->latest_time, raw->time);
    }
}

static void
note_batch (WeftFormatReaderPrivate *priv, WeftBatch *batch)
{
  if (batch == NULL)
    return;
  if (batch->header != priv->headers->pdata[priv->headers->len - 1])
    g_ptr_array_add (priv->headers, g_object_ref (batch->header));
  if (priv->feed->source->follow && priv->feed->source->order == WEFT_ORDER_TIME)
    count_late_records (priv, batch);
}

static gboolean
set_batch (WeftFormatReaderPrivate *priv, WeftBatch *batch)
{
  g_clear_pointer (&priv->batch, _weft_batch_free);
  priv->batch = batch;
  priv->next = 0;
  g_clear_pointer (&priv->hold, _weft_header_hold_release);
  if (batch != NULL)
    priv->hold = _weft_header_hold_new (batch->header);
  note_batch (priv, batch);
  return batch != NULL;
}

static void
report_progress (WeftReader *self)
{
  WeftFormatReaderPrivate *priv = PRIVATE (self);

  if (priv->feed->ended)
    weft_reader_report_progress (self, 1);
  else if (priv->batch != NULL)
    weft_reader_report_progress (self, priv->batch->progress);
}

static WeftRecord *
make_record (WeftFormatReaderPrivate *priv, const WeftRaw *raw)
{
  return _weft_any_new (priv->schema, raw, priv->hold, priv->batch->start_time);
}

static void
emit (WeftReader *self, const WeftRaw *raw, gboolean to_all)
{
  WeftFormatReaderPrivate *priv = PRIVATE (self);
  g_autoptr (WeftRecord) record = make_record (priv, raw);

  if (to_all)
    {
      g_auto (GValue) value = G_VALUE_INIT;

      g_value_set_boxed (g_value_init (&value, record->klass->get_type ()), record);
      g_signal_emit (self, record_signal, 0, &value);
    }
  g_signal_emit (self, priv->schema->signals[raw->kind], 0, record);
}

/* Asking GObject for listeners takes a lock. Only a handler can add one during a slice, so
 * "nobody listens" holds until the next emission; and emitting to nobody is harmless, so
 * "somebody listens" may stand for the whole slice. */
typedef struct
{
  guint emission;
  gboolean listens;
} Answer;

static inline gboolean
has_listener (WeftReader *self, guint signal, Answer *answer, guint emission)
{
  if (!answer->listens && answer->emission != emission)
    *answer = (Answer){ emission, g_signal_has_handler_pending (self, signal, 0, TRUE) };
  return answer->listens;
}

/* Reading the clock costs time too, so while emissions are quick it is read only for
 * every few. */
typedef struct
{
  gint64 deadline;
  gint64 last_reading;
  guint stride;
  guint countdown;
} Pace;

static inline gboolean
is_time_up (Pace *pace)
{
  gint64 now;

  if (--pace->countdown > 0)
    return FALSE;
  now = g_get_monotonic_time ();
  pace->stride =
      now - pace->last_reading < QUICK_MICROSECONDS ? MIN (pace->stride + 1, MAX_STRIDE) : 1;
  pace->countdown = pace->stride;
  pace->last_reading = now;
  return now >= pace->deadline;
}

static SliceResult
emit_slice (WeftReader *self, gboolean can_pause, GCancellable *cancellable)
{
  WeftFormatReaderPrivate *priv = PRIVATE (self);
  gint64 deadline = g_get_monotonic_time () + WEFT_SLICE_MICROSECONDS;
  Answer answers[WEFT_KIND_FRAMING] = { 0 };
  Answer for_all = { 0 };
  guint emission = 1;
  gboolean must_check = TRUE;
  Pace pace = { deadline, deadline - WEFT_SLICE_MICROSECONDS, 1, 2 };

  for (guint count = 1; emission <= MAX_RECORDS_PER_SLICE; count++)
    {
      const WeftRaw *raw;
      gboolean to_all;

      if (must_check || count % SKIPS_PER_CLOCK_CHECK == 0)
        {
          if (g_cancellable_is_cancelled (cancellable) || g_atomic_int_get (&priv->closed) ||
              (can_pause && priv->paused))
            return SLICE_INTERRUPTED;
          if (is_time_up (&pace))
            break;
        }
      if (!has_record (priv) && !set_batch (priv, _weft_feed_poll (priv->feed)))
        return priv->feed->ended ? SLICE_ENDED : SLICE_STARVED;

      raw = &priv->batch->records[priv->next++];
      to_all = has_listener (self, record_signal, &for_all, emission);
      must_check = to_all || has_listener (self, priv->schema->signals[raw->kind],
                                           &answers[raw->kind], emission);
      if (must_check)
        {
          _weft_batch_prefetch (priv->batch, raw);
          emit (self, raw, to_all);
          emission++;
        }
    }
  return SLICE_OVER;
}

static gboolean
weft_format_reader_read (WeftReader *self, GCancellable *cancellable, GError **error)
{
  WeftFeed *feed = check_open (self, error) ? start (self)->feed : NULL;

  while (feed != NULL)
    {
      SliceResult result = emit_slice (self, FALSE, cancellable);

      report_progress (self);
      if (set_error_if_stopped (self, cancellable, error))
        return FALSE;
      if (result == SLICE_ENDED)
        return _weft_source_get_outcome (feed->source, error);
      if (result == SLICE_STARVED)
        _weft_channel_wait (feed->channel, cancellable);
    }
  return FALSE;
}

static gboolean
deliver (gpointer task)
{
  WeftReader *self = g_task_get_source_object (task);
  WeftFormatReaderPrivate *priv = PRIVATE (self);
  GCancellable *cancellable = g_task_get_cancellable (task);
  gboolean was_paused = weft_reader_get_paused (self);
  SliceResult result = emit_slice (self, TRUE, cancellable);
  GError *error = NULL;

  if (!was_paused)
    report_progress (self);
  if (!set_error_if_stopped (self, cancellable, &error))
    {
      if (weft_reader_get_paused (self))
        g_source_set_ready_time (priv->wakeup, -1);
      if (result != SLICE_ENDED)
        return G_SOURCE_CONTINUE;
      _weft_source_get_outcome (priv->feed->source, &error);
    }

  g_cancellable_disconnect (cancellable, priv->cancel_handler);
  priv->wakeup = NULL;
  _weft_channel_detach (priv->feed->channel);
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
  return G_SOURCE_REMOVE;
}

static gboolean
stay (GSource *source, GSourceFunc callback, gpointer user_data)
{
  return G_SOURCE_CONTINUE;
}

static void
make_ready (GCancellable *cancellable, gpointer source)
{
  g_source_set_ready_time (source, 0);
}

/* A child source, because the parent puts itself to sleep. GLib 2.74's own cancellable source leaks
 * if another thread cancels while it is freed. */
static void
wake_on_cancel (WeftFormatReaderPrivate *priv, GCancellable *cancellable)
{
  static GSourceFuncs funcs = { .dispatch = stay };
  GSource *child = g_source_new (&funcs, sizeof (GSource));

  g_source_add_child_source (priv->wakeup, child);
  priv->cancel_handler = g_cancellable_connect (cancellable, G_CALLBACK (make_ready), child,
                                                (GDestroyNotify) g_source_unref);
}

static void
weft_format_reader_read_async (WeftReader *self, int io_priority, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  WeftFormatReaderPrivate *priv = PRIVATE (self);
  GError *error = NULL;
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);

  g_task_set_source_tag (task, weft_format_reader_read_async);
  g_task_set_priority (task, io_priority);
  if (!check_open (self, &error))
    {
      g_task_return_error (task, error);
      return;
    }
  start (self);
  priv->wakeup = _weft_channel_attach (priv->feed->channel, task, deliver);
  if (cancellable != NULL)
    wake_on_cancel (priv, cancellable);
}

static WeftRecord *
weft_format_reader_next_record (WeftReader *self, GCancellable *cancellable, GError **error)
{
  WeftFormatReaderPrivate *priv = check_open (self, error) ? start (self) : NULL;

  if (priv == NULL || g_cancellable_set_error_if_cancelled (cancellable, error))
    return NULL;
  if (!has_record (priv))
    {
      gboolean goes_on = set_batch (priv, _weft_feed_next (priv->feed, cancellable, error));

      report_progress (self);
      if (!goes_on)
        return NULL;
    }
  return make_record (priv, &priv->batch->records[priv->next++]);
}

static GPtrArray *
weft_format_reader_dup_notices (WeftReader *self)
{
  WeftFormatReaderPrivate *priv = PRIVATE (self);
  GPtrArray *notices = priv->feed != NULL && priv->feed->ended
                           ? g_ptr_array_copy (priv->feed->source->notices,
                                               (GCopyFunc) (GCallback) weft_notice_ref, NULL)
                           : g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);

  if (priv->n_late > 0)
    {
      g_autofree char *message = g_strdup_printf (
          "%s: %" G_GUINT64_FORMAT, _ ("records that arrived too late to be put in time order"),
          priv->n_late);

      g_ptr_array_add (
          notices, weft_notice_new ("late-records", priv->n_late, message,
                                    _ ("For the exact order, read the file when it is finished.")));
    }
  return notices;
}

static void
weft_format_reader_close (WeftReader *self)
{
  WeftFormatReaderPrivate *priv = PRIVATE (self);

  set_batch (priv, NULL);
  if (priv->feed != NULL)
    _weft_feed_close (priv->feed);
}

static GVariant *
weft_format_reader_summarize (WeftReader *self, GCancellable *cancellable, GError **error)
{
  return check_open (self, error) ? _weft_format_reader_summarize (self, cancellable, error) : NULL;
}

static gboolean
weft_format_reader_dump (WeftReader *self, GOutputStream *stream, WeftDumpFlags flags,
                         GCancellable *cancellable, GError **error)
{
  return check_open (self, error) &&
         _weft_format_reader_dump (self, stream, flags, cancellable, error);
}

static void
weft_format_reader_notify (GObject *object, GParamSpec *pspec)
{
  WeftFormatReaderPrivate *priv = PRIVATE (object);

  if (g_str_equal (pspec->name, "paused"))
    priv->paused = weft_reader_get_paused (WEFT_READER (object));
  else if (g_str_equal (pspec->name, "closed"))
    g_atomic_int_set (&priv->closed, TRUE);
  else
    return;
  if (priv->wakeup != NULL)
    g_source_set_ready_time (priv->wakeup, 0);
}

static void
weft_format_reader_finalize (GObject *object)
{
  WeftFormatReaderPrivate *priv = PRIVATE (object);

  g_clear_pointer (&priv->batch, _weft_batch_free);
  g_clear_pointer (&priv->hold, _weft_header_hold_release);
  g_clear_pointer (&priv->feed, _weft_feed_free);
  g_ptr_array_unref (priv->headers);

  G_OBJECT_CLASS (weft_format_reader_parent_class)->finalize (object);
}

static void
weft_format_reader_class_init (WeftFormatReaderClass *klass)
{
  WeftReaderClass *reader_class = WEFT_READER_CLASS (klass);

  G_OBJECT_CLASS (klass)->notify = weft_format_reader_notify;
  G_OBJECT_CLASS (klass)->finalize = weft_format_reader_finalize;
  reader_class->read = weft_format_reader_read;
  reader_class->read_async = weft_format_reader_read_async;
  reader_class->next_record = weft_format_reader_next_record;
  reader_class->summarize = weft_format_reader_summarize;
  reader_class->dump = weft_format_reader_dump;
  reader_class->dup_notices = weft_format_reader_dup_notices;
  reader_class->close = weft_format_reader_close;
  record_signal = g_signal_lookup ("record", WEFT_TYPE_READER);
}

static void
weft_format_reader_init (WeftFormatReader *self)
{
  PRIVATE (self)->headers = g_ptr_array_new_with_free_func (g_object_unref);
}

/* For a subclass's class_init. */
void
_weft_format_reader_add_signals (GType type, const WeftSchema *schema)
{
  for (guint i = 0; i < schema->n_kinds; i++)
    {
      const WeftRecordClass *kind = &schema->kinds[i]->parent;

      schema->signals[i] = g_signal_new (kind->kind, type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                         G_TYPE_NONE, 1, kind->get_type ());
    }
}

/* Takes @source, which may be NULL after a failure to open it. */
gpointer
_weft_format_reader_new (GType type, WeftSource *source)
{
  WeftFormatReader *self;

  if (source == NULL)
    return NULL;
  self = g_object_new (type, "input", source->input, NULL);
  PRIVATE (self)->schema = source->klass->schema;
  PRIVATE (self)->feed = _weft_feed_new (source);
  g_ptr_array_add (PRIVATE (self)->headers, g_object_ref (source->header));
  return self;
}

WeftFeed *
_weft_format_reader_get_feed (WeftReader *self)
{
  return PRIVATE (self)->feed;
}

gpointer
_weft_format_reader_get_header (WeftReader *self)
{
  GPtrArray *headers = PRIVATE (self)->headers;

  return headers->len > 0 ? headers->pdata[headers->len - 1] : NULL;
}

/* The records that have not been delivered yet, a batch at a time. */
WeftBatch *
_weft_format_reader_next_batch (WeftReader *self, GCancellable *cancellable, GError **error)
{
  WeftFormatReaderPrivate *priv = PRIVATE (self)->feed->started ? PRIVATE (self) : start (self);
  WeftBatch *batch;

  if (weft_reader_get_closed (self) && set_error_if_stopped (self, cancellable, error))
    return NULL;
  if (has_record (priv))
    {
      batch = g_steal_pointer (&priv->batch);
      batch->n_records -= priv->next;
      memmove (batch->records, batch->records + priv->next, batch->n_records * sizeof (WeftRaw));
      return batch;
    }
  batch = _weft_feed_next (priv->feed, cancellable, error);
  note_batch (priv, batch);
  return batch;
}
