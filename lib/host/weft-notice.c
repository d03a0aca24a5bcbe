/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-notice.h"

/**
 * WeftNotice:
 *
 * Something that the user should know about a recording before trusting it.
 *
 * Since: 1.0
 */
struct _WeftNotice
{
  char *code;
  guint64 count;
  char *message;
  char *advice;
};

G_DEFINE_BOXED_TYPE (WeftNotice, weft_notice, weft_notice_ref, weft_notice_unref)

/**
 * weft_notice_new:
 * @code: a name for programs, such as `lost-records`
 * @count: how many things it concerns, or 0
 * @message: a translated sentence
 * @advice: (nullable): a translated sentence on what would help
 *
 * Creates a notice.
 *
 * Returns: (transfer full): a new notice
 *
 * Since: 1.0
 */
WeftNotice *
weft_notice_new (const char *code, guint64 count, const char *message, const char *advice)
{
  WeftNotice *self;

  g_return_val_if_fail (code != NULL && message != NULL, NULL);

  self = g_atomic_rc_box_new (WeftNotice);
  *self =
      (WeftNotice){ g_strdup (code), count, g_utf8_make_valid (message, -1), g_strdup (advice) };
  return self;
}

/**
 * weft_notice_ref: (skip)
 * @self: the notice
 *
 * Takes a reference.
 *
 * Returns: (transfer full): @self
 *
 * Since: 1.0
 */
WeftNotice *
weft_notice_ref (WeftNotice *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftNotice *self = data;

  g_free (self->code);
  g_free (self->message);
  g_free (self->advice);
}

/**
 * weft_notice_unref: (skip)
 * @self: (transfer full): the notice
 *
 * Releases a reference.
 *
 * Since: 1.0
 */
void
weft_notice_unref (WeftNotice *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/**
 * weft_notice_get_code:
 * @self: the notice
 *
 * Gets the notice's code.
 *
 * Returns: the stable name of this kind of notice
 *
 * Since: 1.0
 */
const char *
weft_notice_get_code (WeftNotice *self)
{
  return self->code;
}

/**
 * weft_notice_get_count:
 * @self: the notice
 *
 * Gets the notice's count.
 *
 * Returns: how many records, samples or bytes it concerns, or 0
 *
 * Since: 1.0
 */
guint64
weft_notice_get_count (WeftNotice *self)
{
  return self->count;
}

/**
 * weft_notice_get_message:
 * @self: the notice
 *
 * Gets the notice's message.
 *
 * Returns: what happened, translated
 *
 * Since: 1.0
 */
const char *
weft_notice_get_message (WeftNotice *self)
{
  return self->message;
}

/**
 * weft_notice_get_advice:
 * @self: the notice
 *
 * Gets the notice's advice.
 *
 * Returns: (nullable): what would help, translated
 *
 * Since: 1.0
 */
const char *
weft_notice_get_advice (WeftNotice *self)
{
  return self->advice;
}
