/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-ranges-private.h"

void
_weft_ranges_add (GString *list, gint64 first, gint64 last)
{
  g_string_append_printf (list, "%s%" G_GINT64_FORMAT, list->len > 0 ? "," : "", first);
  if (last != first)
    g_string_append_printf (list, "-%" G_GINT64_FORMAT, last);
}

/* Adds the numbers of the bits that are set among the first @n_bits of @words. */
void
_weft_ranges_add_bits (GString *list, const WeftSlice *words, guint64 n_bits)
{
  guint word_bits = 8 * words->width;
  gint64 end = (gint64) MIN (n_bits, (guint64) words->length * word_bits);
  gint64 start = 0;

  for (gint64 bit = 0; bit <= end; bit++)
    {
      if (bit < end && (_weft_slice_number (words, bit / word_bits) >> (bit % word_bits)) & 1)
        continue;
      if (start < bit)
        _weft_ranges_add (list, start, bit - 1);
      start = bit + 1;
    }
}
