/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-notice.h"

#define LEAST_SHARE_THAT_MATTERS 0.01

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
  WeftSeverity severity;
  guint64 count;
  double share;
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
 * Creates a notice whose severity is %WEFT_SEVERITY_WARNING.
 *
 * Returns: (transfer full): a new notice
 *
 * Since: 1.0
 */
WeftNotice *
weft_notice_new (const char *code, guint64 count, const char *message, const char *advice)
{
  return weft_notice_new_full (code, WEFT_SEVERITY_WARNING, count, -1, message, advice);
}

/**
 * weft_notice_new_full:
 * @code: a name for programs, such as `lost-records`
 * @severity: how much it matters
 * @count: how many things it concerns, or 0
 * @share: the share of the samples that it concerns, from 0 to 1, or -1 if it is not about samples
 * @message: a translated sentence
 * @advice: (nullable): a translated sentence on what would help
 *
 * Creates a notice. A warning about less than 1% of the samples becomes %WEFT_SEVERITY_MINOR.
 *
 * Returns: (transfer full): a new notice
 *
 * Since: 1.1
 */
WeftNotice *
weft_notice_new_full (const char *code, WeftSeverity severity, guint64 count, double share,
                      const char *message, const char *advice)
{
  gboolean is_small = share >= 0 && share < LEAST_SHARE_THAT_MATTERS;
  WeftNotice *self;

  g_return_val_if_fail (code != NULL && message != NULL, NULL);
  g_return_val_if_fail (severity <= WEFT_SEVERITY_ERROR, NULL);

  self = g_atomic_rc_box_new (WeftNotice);
  *self = (WeftNotice){
    .code = g_strdup (code),
    .severity = severity == WEFT_SEVERITY_WARNING && is_small ? WEFT_SEVERITY_MINOR : severity,
    .count = count,
    .share = share >= 0 ? MIN (share, 1) : -1,
    .message = g_utf8_make_valid (message, -1),
    .advice = advice != NULL ? g_utf8_make_valid (advice, -1) : NULL,
  };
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

/**
 * weft_notice_get_severity:
 * @self: the notice
 *
 * Gets the notice's severity.
 *
 * Returns: how much it matters
 *
 * Since: 1.1
 */
WeftSeverity
weft_notice_get_severity (WeftNotice *self)
{
  return self->severity;
}

/**
 * weft_notice_get_share:
 * @self: the notice
 *
 * Gets the share of the samples that the notice concerns.
 *
 * Returns: a number from 0 to 1, or -1 if the notice is not about samples
 *
 * Since: 1.1
 */
double
weft_notice_get_share (WeftNotice *self)
{
  return self->share;
}

static int
compare_by_weight (gconstpointer a, gconstpointer b)
{
  const WeftNotice *first = *(WeftNotice *const *) a;
  const WeftNotice *second = *(WeftNotice *const *) b;

  if (first->severity != second->severity)
    return (int) second->severity - (int) first->severity;
  return (first->share < second->share) - (first->share > second->share);
}

static WeftNotice *
count_minor_notices (guint count)
{
  g_autofree char *message = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%u minor notice, about less than 1%% of the samples",
                   "%u minor notices, each about less than 1%% of the samples", count),
      count);

  return weft_notice_new_full ("minor-notices", WEFT_SEVERITY_MINOR, count, -1, message, NULL);
}

static void
drop_repeated_advice (GPtrArray *notices)
{
  g_autoptr (GHashTable) given = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < notices->len; i++)
    {
      WeftNotice *notice = notices->pdata[i];

      if (notice->advice == NULL)
        continue;
      if (!g_hash_table_contains (given, notice->advice))
        {
          g_hash_table_add (given, notice->advice);
          continue;
        }
      notices->pdata[i] = weft_notice_new_full (notice->code, notice->severity, notice->count,
                                                notice->share, notice->message, NULL);
      weft_notice_unref (notice);
    }
}

/**
 * weft_notice_fold:
 * @notices: (array length=n_notices): a job's or a reader's notices
 * @n_notices: how many there are
 *
 * Arranges notices for a person to read. Those that matter most come first, and each piece of
 * advice is given once. The minor ones are replaced by a last notice that counts them. Its code is
 * `minor-notices`.
 *
 * Returns: (transfer container) (element-type WeftNotice): the notices to show
 *
 * Since: 1.1
 */
GPtrArray *
weft_notice_fold (WeftNotice *const *notices, gsize n_notices)
{
  GPtrArray *shown = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);

  for (gsize i = 0; i < n_notices; i++)
    if (notices[i]->severity != WEFT_SEVERITY_MINOR)
      g_ptr_array_add (shown, weft_notice_ref (notices[i]));
  g_ptr_array_sort (shown, compare_by_weight);
  drop_repeated_advice (shown);
  if (shown->len < n_notices)
    g_ptr_array_add (shown, count_minor_notices (n_notices - shown->len));
  return shown;
}
