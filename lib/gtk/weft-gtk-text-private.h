/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

char *_weft_gtk_dup_safe (const char *text);
char *_weft_gtk_dup_sentence (const char *message);
char *_weft_gtk_format_duration (double nanoseconds);
char *_weft_gtk_format_time (guint64 nanoseconds, double precision);
char *_weft_gtk_format_amount (const char *unit, double amount);
char *_weft_gtk_format_change (const char *unit, double change);
char *_weft_gtk_format_rate (const char *unit, double per_second);
char *_weft_gtk_format_share (double share);
char *_weft_gtk_format_samples (guint64 count);
char *_weft_gtk_format_range (guint64 begin, guint64 end);
double _weft_gtk_round_step (double least);

/* Frees @text after appending it. */
void _weft_gtk_append_line (GString *lines, char *text);

static inline double
_weft_gtk_divide (double part, double whole)
{
  return whole != 0 ? part / whole : 0;
}
