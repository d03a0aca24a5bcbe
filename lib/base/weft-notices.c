/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-notices-private.h"

/* Takes @message. */
void
_weft_job_take_notice (WeftJob *job, const char *code, guint64 count, char *message,
                       const char *advice)
{
  g_autoptr (WeftNotice) notice = weft_notice_new (code, count, message, advice);

  weft_job_add_notice (job, notice);
  g_free (message);
}

/* Where the job has several inputs, each notice says which one it is about. */
void
_weft_job_add_notices_of (WeftJob *job, WeftReader *reader)
{
  g_autoptr (GPtrArray) notices = weft_reader_dup_notices (reader);
  const char *name = weft_input_get_name (weft_reader_get_input (reader));

  for (guint i = 0; i < notices->len; i++)
    {
      WeftNotice *notice = notices->pdata[i];

      if (weft_job_get_inputs (job)->len == 1)
        weft_job_add_notice (job, notice);
      else
        _weft_job_take_notice (job, weft_notice_get_code (notice), weft_notice_get_count (notice),
                               g_strdup_printf ("%s: %s", name, weft_notice_get_message (notice)),
                               weft_notice_get_advice (notice));
    }
}

GVariant *
_weft_describe_notices (GPtrArray *notices)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));

  for (guint i = 0; i < notices->len; i++)
    {
      WeftNotice *notice = notices->pdata[i];
      GVariantDict entry = G_VARIANT_DICT_INIT (NULL);

      g_variant_dict_insert (&entry, "code", "s", weft_notice_get_code (notice));
      g_variant_dict_insert (&entry, "count", "t", weft_notice_get_count (notice));
      g_variant_dict_insert (&entry, "message", "s", weft_notice_get_message (notice));
      if (weft_notice_get_advice (notice) != NULL)
        g_variant_dict_insert (&entry, "advice", "s", weft_notice_get_advice (notice));
      g_variant_builder_add_value (&list, g_variant_dict_end (&entry));
    }
  return g_variant_builder_end (&list);
}
