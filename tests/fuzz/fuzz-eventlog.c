/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "decoding.h"

/* The input is an eventlog, which may be packed. */

static WeftReader *
open_reader (WeftInput *input, GError **error)
{
  return (WeftReader *) weft_eventlog_reader_new (input, NULL, error);
}

static void
check_header (WeftReader *reader)
{
  GPtrArray *types = weft_eventlog_header_get_types (
      weft_eventlog_reader_get_header (WEFT_EVENTLOG_READER (reader)));

  for (guint i = 0; i < types->len; i++)
    fuzz_check_text (weft_eventlog_type_get_description (types->pdata[i]));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  fuzz_decoder (data, size, open_reader, check_header);
  return 0;
}
