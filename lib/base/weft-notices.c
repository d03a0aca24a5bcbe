/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-notices-private.h"

/* Adds a warning, and takes @message. */
void
_weft_job_take_notice (WeftJob *job, const char *code, guint64 count, char *message,
                       const char *advice)
{
  g_autoptr (WeftNotice) notice = weft_notice_new (code, count, message, advice);

  weft_job_add_notice (job, notice);
  g_free (message);
}

/* Says how the result was made, where nothing is wrong. Takes @message. */
void
_weft_job_take_info (WeftJob *job, const char *code, char *message, const char *advice)
{
  g_autoptr (WeftNotice) notice =
      weft_notice_new_full (code, WEFT_SEVERITY_INFO, 0, -1, message, advice);

  weft_job_add_notice (job, notice);
  g_free (message);
}

/* A warning about @count of @total samples, which reads "@what: 12 (3.4%)". */
WeftNotice *
_weft_notice_new_for_samples (const char *code, guint64 count, guint64 total, const char *what,
                              const char *advice)
{
  double share = (double) count / (double) MAX (total, 1);
  g_autofree char *message =
      g_strdup_printf ("%s: %" G_GUINT64_FORMAT " (%.1f%%)", what, count, 100 * share);

  return weft_notice_new_full (code, WEFT_SEVERITY_WARNING, count, share, message, advice);
}

/* Adds such a warning, unless @count is 0. */
void
_weft_job_add_sample_notice (WeftJob *job, const char *code, guint64 count, guint64 total,
                             const char *what, const char *advice)
{
  g_autoptr (WeftNotice) notice = _weft_notice_new_for_samples (code, count, total, what, advice);

  if (count > 0)
    weft_job_add_notice (job, notice);
}

static WeftNotice *
prefix_notice (WeftNotice *notice, const char *prefix)
{
  g_autofree char *message = g_strdup_printf ("%s: %s", prefix, weft_notice_get_message (notice));

  return weft_notice_new_full (weft_notice_get_code (notice), weft_notice_get_severity (notice),
                               weft_notice_get_count (notice), weft_notice_get_share (notice),
                               message, weft_notice_get_advice (notice));
}

/* Where there are several inputs, each notice says which one it is about. An archive is one input
 * of the job, but names its recordings apart if it has several. */
void
_weft_job_add_notices_about (WeftJob *job, WeftInput *input, GPtrArray *notices)
{
  GPtrArray *inputs = weft_job_get_inputs (job);
  const char *name = weft_input_get_name (input);
  gboolean is_alone =
      inputs->len == 1 && g_str_equal (name, weft_input_get_name (inputs->pdata[0]));

  for (guint i = 0; i < notices->len; i++)
    {
      g_autoptr (WeftNotice) notice =
          is_alone ? weft_notice_ref (notices->pdata[i]) : prefix_notice (notices->pdata[i], name);

      weft_job_add_notice (job, notice);
    }
}

void
_weft_job_add_notices_of (WeftJob *job, WeftReader *reader)
{
  g_autoptr (GPtrArray) notices = weft_reader_dup_notices (reader);

  _weft_job_add_notices_about (job, weft_reader_get_input (reader), notices);
}

GVariant *
_weft_describe_notices (GPtrArray *notices)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  g_autoptr (GEnumClass) severities = g_type_class_ref (WEFT_TYPE_SEVERITY);

  for (guint i = 0; i < notices->len; i++)
    {
      WeftNotice *notice = notices->pdata[i];
      GVariantDict entry = G_VARIANT_DICT_INIT (NULL);

      g_variant_dict_insert (&entry, "code", "s", weft_notice_get_code (notice));
      g_variant_dict_insert (
          &entry, "severity", "s",
          g_enum_get_value (severities, weft_notice_get_severity (notice))->value_nick);
      if (weft_notice_get_share (notice) >= 0)
        g_variant_dict_insert (&entry, "share", "d", weft_notice_get_share (notice));
      g_variant_dict_insert (&entry, "count", "t", weft_notice_get_count (notice));
      g_variant_dict_insert (&entry, "message", "s", weft_notice_get_message (notice));
      if (weft_notice_get_advice (notice) != NULL)
        g_variant_dict_insert (&entry, "advice", "s", weft_notice_get_advice (notice));
      g_variant_builder_add_value (&list, g_variant_dict_end (&entry));
    }
  return g_variant_builder_end (&list);
}
