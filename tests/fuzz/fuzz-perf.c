/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "decoding.h"

/* The input is a perf.data file, which may be packed. */

static WeftReader *
open_reader (WeftInput *input, GError **error)
{
  return (WeftReader *) weft_perf_reader_new (input, NULL, error);
}

static void
check_header (WeftReader *reader)
{
  WeftPerfHeader *header = weft_perf_reader_get_header (WEFT_PERF_READER (reader));
  GPtrArray *events = weft_perf_header_get_events (header);
  g_auto (GStrv) features = weft_perf_header_list_features (header);

  for (char **name = features; *name != NULL; name++)
    {
      g_autoptr (GVariant) value = weft_perf_header_dup_feature (header, *name);

      g_assert_nonnull (weft_perf_header_get_feature_bytes (header, *name));
      g_assert_true (value == NULL || !g_variant_is_floating (value));
    }
  for (guint i = 0; i < events->len; i++)
    {
      g_variant_unref (weft_perf_event_describe (events->pdata[i]));
      fuzz_check_text (weft_perf_event_get_name (events->pdata[i]));
      fuzz_check_text (weft_perf_event_get_unit (events->pdata[i]));
    }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  fuzz_decoder (data, size, open_reader, check_header);
  return 0;
}
