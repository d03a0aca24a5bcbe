/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "log-builder.h"

/* Makes eventlogs from the format's description, with none of Weft's code. */

/* @types are "ID=SIZE", apart by spaces, with 65535 for a variable size. NULL gives the usual. */
void
log_add_header (GByteArray *out, const char *types)
{
  g_auto (GStrv) words =
      g_strsplit (types != NULL ? types : "0=4 1=4 2=10 18=14 19=65535 58=65535 59=0", " ", -1);

  pack (out, TRUE, "t:hdrbhetb");
  for (char **word = words; *word != NULL; word++)
    pack (out, TRUE, "z:etb 2:%.*s 2:%s 4:4 t:Type 4:2 t:xx z:ete", (int) strcspn (*word, "="),
          *word, strchr (*word, '=') + 1);
  pack (out, TRUE, "t:hetehdredatb");
}

/* @events are in pack()'s words. */
void
log_add_block (GByteArray *out, guint cap, guint64 begin, guint64 end, const char *events)
{
  g_autoptr (GByteArray) content = g_byte_array_new ();

  pack (content, TRUE, "%s", events);
  pack (out, TRUE, "2:18 8:%lu 4:%u 8:%lu 2:%u", begin, 24 + content->len, end, cap);
  g_byte_array_append (out, content->data, content->len);
}

/* Adds the end marker, and takes @out. */
GBytes *
log_finish (GByteArray *out)
{
  pack (out, TRUE, "2:0xffff");
  return g_byte_array_free_to_bytes (out);
}

/* A log of run-thread events for the threads 0, 1, 2… at the times 1, 2, 3…, dealt out to the
 * capabilities in turn. Blocks overlap in time, and some events change places within theirs. */
GBytes *
log_of_runs (guint n_events, guint n_caps, guint block_length)
{
  GByteArray *out = g_byte_array_new ();

  log_add_header (out, NULL);
  for (guint first = 0; first < n_events; first += n_caps * block_length)
    for (guint cap = n_caps; cap-- > 0;)
      {
        pack (out, TRUE, "2:18 8:%u 4:%u 8:%u 2:%u", first, 24 + 14 * block_length,
              first + n_caps * block_length, cap);
        for (guint i = 0; i < block_length; i++)
          {
            guint thread = first + cap + n_caps * (i % 10 >= 8 ? i ^ 1 : i);
            struct __attribute__ ((packed))
            {
              guint16 id;
              guint64 time;
              guint32 thread;
            } event = { GUINT16_TO_BE (1), GUINT64_TO_BE (thread + 1), GUINT32_TO_BE (thread) };

            g_byte_array_append (out, (const guint8 *) &event, sizeof event);
          }
      }
  return log_finish (out);
}
