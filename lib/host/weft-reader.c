/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-enum-types.h"
#include "weft-reader-private.h"

/**
 * WeftReader:
 *
 * Delivers the records of one recording, once each.
 *
 * Connect to the signal of each kind that you want and call [method@Weft.Reader.read_async] or
 * [method@Weft.Reader.read], or pull records with weft_reader_next_record(). A record is
 * immutable and may be kept. A kind with no handler is not decoded, and reading stays only a
 * little ahead of the handlers.
 *
 * A handler may cancel, pause, connect, disconnect or drop its reference to the reader. A
 * cancelled read loses nothing: the next one goes on where it stopped. A damaged file gives
 * every record that can be trusted, and then an error for which weft_error_is_damage()
 * holds.
 *
 * A reader lets go of its file and its buffers at the end of the input. To give them up earlier,
 * call [method@Weft.Reader.close].
 *
 * Since: 1.0
 */
typedef struct
{
  WeftInput *input;
  WeftFilter *filter;
  WeftOrder order;
  double progress;
  gboolean follow;
  gboolean paused;
  guint state; /* atomic */
} WeftReaderPrivate;

enum
{
  STATE_BUSY = 1 << 0,
  STATE_CLOSED = 1 << 1,
};

enum
{
  PROP_INPUT = 1,
  PROP_ORDER,
  PROP_FOLLOW,
  PROP_FILTER,
  PROP_PROGRESS,
  PROP_PAUSED,
  PROP_CLOSED,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (WeftReader, weft_reader, G_TYPE_OBJECT)

#define PRIVATE(self) ((WeftReaderPrivate *) weft_reader_get_instance_private (self))

static void
weft_reader_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  WeftReader *self = WEFT_READER (object);

  switch (id)
    {
    case PROP_INPUT:
      g_value_set_object (value, weft_reader_get_input (self));
      break;
    case PROP_ORDER:
      g_value_set_enum (value, weft_reader_get_order (self));
      break;
    case PROP_FOLLOW:
      g_value_set_boolean (value, weft_reader_get_follow (self));
      break;
    case PROP_FILTER:
      g_value_set_object (value, weft_reader_get_filter (self));
      break;
    case PROP_PROGRESS:
      g_value_set_double (value, weft_reader_get_progress (self));
      break;
    case PROP_PAUSED:
      g_value_set_boolean (value, weft_reader_get_paused (self));
      break;
    case PROP_CLOSED:
      g_value_set_boolean (value, weft_reader_get_closed (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_reader_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  WeftReader *self = WEFT_READER (object);
  WeftReaderPrivate *priv = PRIVATE (self);

  switch (id)
    {
    case PROP_INPUT:
      priv->input = g_value_dup_object (value);
      priv->follow = priv->input != NULL && weft_input_get_follow (priv->input);
      break;
    case PROP_ORDER:
      weft_reader_set_order (self, g_value_get_enum (value));
      break;
    case PROP_FOLLOW:
      weft_reader_set_follow (self, g_value_get_boolean (value));
      break;
    case PROP_FILTER:
      weft_reader_set_filter (self, g_value_get_object (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
    }
}

static void
weft_reader_finalize (GObject *object)
{
  g_clear_object (&PRIVATE (WEFT_READER (object))->input);
  g_clear_object (&PRIVATE (WEFT_READER (object))->filter);

  G_OBJECT_CLASS (weft_reader_parent_class)->finalize (object);
}

static gboolean
weft_reader_real_read_finish (WeftReader *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

static void
weft_reader_real_close (WeftReader *self)
{
  if (PRIVATE (self)->input != NULL)
    g_input_stream_close (G_INPUT_STREAM (PRIVATE (self)->input), NULL, NULL);
}

static void
weft_reader_class_init (WeftReaderClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  const GParamFlags common = G_PARAM_STATIC_STRINGS | G_PARAM_EXPLICIT_NOTIFY;

  object_class->get_property = weft_reader_get_property;
  object_class->set_property = weft_reader_set_property;
  object_class->finalize = weft_reader_finalize;
  klass->read_finish = weft_reader_real_read_finish;
  klass->close = weft_reader_real_close;

  /**
   * WeftReader:input:
   *
   * Where the bytes come from.
   *
   * Since: 1.0
   */
  properties[PROP_INPUT] = g_param_spec_object (
      "input", NULL, NULL, WEFT_TYPE_INPUT, G_PARAM_READWRITE | G_PARAM_CONSTRUCT_ONLY | common);

  /**
   * WeftReader:order:
   *
   * The order of delivery. It is fixed once reading has begun.
   *
   * Since: 1.0
   */
  properties[PROP_ORDER] = g_param_spec_enum ("order", NULL, NULL, WEFT_TYPE_ORDER, WEFT_ORDER_TIME,
                                              G_PARAM_READWRITE | common);

  /**
   * WeftReader:follow:
   *
   * Whether the input is still being written. The reader then waits at the end of a file, and
   * time order covers only the records that arrive together. It is fixed once reading has begun.
   *
   * Since: 1.0
   */
  properties[PROP_FOLLOW] =
      g_param_spec_boolean ("follow", NULL, NULL, FALSE, G_PARAM_READWRITE | common);

  /**
   * WeftReader:filter:
   *
   * Which records are delivered or dumped; with none, all. A record that lacks what a key chooses
   * by does not pass, and a summary counts all records. It is fixed once reading has begun.
   *
   * Since: 1.0
   */
  properties[PROP_FILTER] =
      g_param_spec_object ("filter", NULL, NULL, WEFT_TYPE_FILTER, G_PARAM_READWRITE | common);

  /**
   * WeftReader:progress:
   *
   * How much has been delivered, from 0 to 1. It stays 0 until the end if the input's size is
   * unknown. While records are emitted or pulled it is notified at least once in 50,000 of them,
   * even if it has not changed.
   *
   * Since: 1.0
   */
  properties[PROP_PROGRESS] =
      g_param_spec_double ("progress", NULL, NULL, 0, 1, 0, G_PARAM_READABLE | common);

  /**
   * WeftReader:paused:
   *
   * Whether an asynchronous read is held back.
   *
   * Since: 1.0
   */
  properties[PROP_PAUSED] =
      g_param_spec_boolean ("paused", NULL, NULL, FALSE, G_PARAM_READABLE | common);

  /**
   * WeftReader:closed:
   *
   * Whether [method@Weft.Reader.close] has been called.
   *
   * Since: 1.1
   */
  properties[PROP_CLOSED] =
      g_param_spec_boolean ("closed", NULL, NULL, FALSE, G_PARAM_READABLE | common);

  g_object_class_install_properties (object_class, N_PROPS, properties);

  /**
   * WeftReader::record:
   * @self: the reader
   * @record: a value that holds the record, as its kind's own type
   *
   * Emitted for a record of any kind, before the kind's own signal. A handler in C gets a
   * `const GValue *`, from which g_value_get_boxed() takes the record.
   *
   * Since: 1.0
   */
  g_signal_new ("record", WEFT_TYPE_READER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_VALUE);
}

static void
weft_reader_init (WeftReader *self)
{
}

/* Claims the reader for one operation. */
gboolean
_weft_reader_try_claim (WeftReader *self)
{
  return g_atomic_int_compare_and_exchange (&PRIVATE (self)->state, 0, STATE_BUSY);
}

void
_weft_reader_release (WeftReader *self)
{
  if (g_atomic_int_and (&PRIVATE (self)->state, ~STATE_BUSY) & STATE_CLOSED)
    WEFT_READER_GET_CLASS (self)->close (self);
}

/**
 * weft_reader_close:
 * @self: the reader
 *
 * Lets go of the reader's file, buffers and thread, without waiting for its last reference to go.
 * Call it when you stop before the end in a language that collects garbage. A live reader also
 * stops recording.
 *
 * An operation that is running, and every later one, fails with `G_IO_ERROR_CLOSED`. A dump or a
 * summary that is waiting for input must be cancelled as well. The header, and the records that you
 * have kept, stay valid. Closing twice does no harm.
 *
 * Since: 1.1
 */
void
weft_reader_close (WeftReader *self)
{
  guint before;

  g_return_if_fail (WEFT_IS_READER (self));

  before = g_atomic_int_or (&PRIVATE (self)->state, STATE_CLOSED);
  if (before == 0)
    WEFT_READER_GET_CLASS (self)->close (self);
  if ((before & STATE_CLOSED) == 0)
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_CLOSED]);
}

/**
 * weft_reader_get_closed:
 * @self: the reader
 *
 * Gets [property@Weft.Reader:closed].
 *
 * Returns: whether the reader has been closed
 *
 * Since: 1.1
 */
gboolean
weft_reader_get_closed (WeftReader *self)
{
  g_return_val_if_fail (WEFT_IS_READER (self), TRUE);

  return (g_atomic_int_get (&PRIVATE (self)->state) & STATE_CLOSED) != 0;
}

/**
 * weft_reader_get_input:
 * @self: the reader
 *
 * Gets [property@Weft.Reader:input].
 *
 * Returns: (transfer none) (nullable): where the bytes come from
 *
 * Since: 1.0
 */
WeftInput *
weft_reader_get_input (WeftReader *self)
{
  g_return_val_if_fail (WEFT_IS_READER (self), NULL);

  return PRIVATE (self)->input;
}

/**
 * weft_reader_get_order:
 * @self: the reader
 *
 * Gets [property@Weft.Reader:order].
 *
 * Returns: the order of delivery
 *
 * Since: 1.0
 */
WeftOrder
weft_reader_get_order (WeftReader *self)
{
  g_return_val_if_fail (WEFT_IS_READER (self), WEFT_ORDER_TIME);

  return PRIVATE (self)->order;
}

/**
 * weft_reader_set_order:
 * @self: the reader
 * @order: the order
 *
 * Chooses the order of delivery, before reading begins.
 *
 * Since: 1.0
 */
void
weft_reader_set_order (WeftReader *self, WeftOrder order)
{
  g_return_if_fail (WEFT_IS_READER (self));

  if (PRIVATE (self)->order == order)
    return;
  PRIVATE (self)->order = order;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_ORDER]);
}

/**
 * weft_reader_get_filter:
 * @self: the reader
 *
 * Gets [property@Weft.Reader:filter].
 *
 * Returns: (transfer none) (nullable): its filter
 *
 * Since: 1.0
 */
WeftFilter *
weft_reader_get_filter (WeftReader *self)
{
  g_return_val_if_fail (WEFT_IS_READER (self), NULL);

  return PRIVATE (self)->filter;
}

/**
 * weft_reader_set_filter:
 * @self: the reader
 * @filter: (nullable): a filter
 *
 * Chooses, before reading begins, which records are delivered. A filter that cannot apply to the
 * format makes the read fail with %WEFT_ERROR_INVALID_OPTION.
 *
 * Since: 1.0
 */
void
weft_reader_set_filter (WeftReader *self, WeftFilter *filter)
{
  g_return_if_fail (WEFT_IS_READER (self) && (filter == NULL || WEFT_IS_FILTER (filter)));

  if (g_set_object (&PRIVATE (self)->filter, filter))
    g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_FILTER]);
}

/**
 * weft_reader_get_follow:
 * @self: the reader
 *
 * Gets [property@Weft.Reader:follow].
 *
 * Returns: whether the input is taken to be still growing
 *
 * Since: 1.0
 */
gboolean
weft_reader_get_follow (WeftReader *self)
{
  g_return_val_if_fail (WEFT_IS_READER (self), FALSE);

  return PRIVATE (self)->follow;
}

/**
 * weft_reader_set_follow:
 * @self: the reader
 * @follow: whether to wait for more at the end of a file
 *
 * Says, before reading begins, that the input is still being written.
 *
 * Since: 1.0
 */
void
weft_reader_set_follow (WeftReader *self, gboolean follow)
{
  g_return_if_fail (WEFT_IS_READER (self));

  if (PRIVATE (self)->follow == !!follow)
    return;
  PRIVATE (self)->follow = !!follow;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_FOLLOW]);
}

/**
 * weft_reader_get_progress:
 * @self: the reader
 *
 * Gets [property@Weft.Reader:progress].
 *
 * Returns: how much has been delivered, from 0 to 1
 *
 * Since: 1.0
 */
double
weft_reader_get_progress (WeftReader *self)
{
  g_return_val_if_fail (WEFT_IS_READER (self), 0);

  return PRIVATE (self)->progress;
}

/**
 * weft_reader_report_progress:
 * @self: the reader
 * @progress: from 0 to 1
 *
 * For subclasses: sets and notifies [property@Weft.Reader:progress], which never falls.
 *
 * Since: 1.0
 */
void
weft_reader_report_progress (WeftReader *self, double progress)
{
  g_return_if_fail (WEFT_IS_READER (self));

  PRIVATE (self)->progress = CLAMP (progress, PRIVATE (self)->progress, 1);
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PROGRESS]);
}

/**
 * weft_reader_get_paused:
 * @self: the reader
 *
 * Gets [property@Weft.Reader:paused].
 *
 * Returns: whether an asynchronous read is held back
 *
 * Since: 1.0
 */
gboolean
weft_reader_get_paused (WeftReader *self)
{
  g_return_val_if_fail (WEFT_IS_READER (self), FALSE);

  return PRIVATE (self)->paused;
}

static void
set_paused (WeftReader *self, gboolean paused)
{
  g_return_if_fail (WEFT_IS_READER (self));

  if (PRIVATE (self)->paused == paused)
    return;
  PRIVATE (self)->paused = paused;
  g_object_notify_by_pspec (G_OBJECT (self), properties[PROP_PAUSED]);
}

/**
 * weft_reader_pause:
 * @self: the reader
 *
 * Holds an asynchronous read back after the present record. It can still be cancelled. The
 * blocking calls take no notice, since nothing could resume them.
 *
 * Since: 1.0
 */
void
weft_reader_pause (WeftReader *self)
{
  set_paused (self, TRUE);
}

/**
 * weft_reader_resume:
 * @self: the reader
 *
 * Lets a paused read go on.
 *
 * Since: 1.0
 */
void
weft_reader_resume (WeftReader *self)
{
  set_paused (self, FALSE);
}

/**
 * weft_reader_dup_notices: (virtual dup_notices)
 * @self: the reader
 *
 * Lists what is known of the recording's health, once it has been read to its end. Every
 * damaged place has a notice whose code is `damage`.
 *
 * Returns: (transfer container) (element-type WeftNotice): the notices
 *
 * Since: 1.0
 */
GPtrArray *
weft_reader_dup_notices (WeftReader *self)
{
  g_return_val_if_fail (WEFT_IS_READER (self), NULL);

  return WEFT_READER_GET_CLASS (self)->dup_notices (self);
}
