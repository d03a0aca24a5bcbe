/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-gtk-text-private.h"

/* The words and numbers that all views share. */

#define MAX_LETTERS 1000
#define REPLACEMENT 0xfffd

/* Cairo refuses a noncharacter and then draws nothing more. A direction control would turn the text
 * around it, and a line break would push it out of its row. */
static gboolean
is_harmful (gunichar letter)
{
  return g_unichar_iscntrl (letter) || (letter & 0xfffe) == 0xfffe ||
         (letter >= 0xfdd0 && letter <= 0xfdef) || (letter >= 0x2028 && letter <= 0x202e) ||
         (letter >= 0x2066 && letter <= 0x2069) || letter == 0x200e || letter == 0x200f ||
         letter == 0x061c;
}

/* Text from a recording, as one line that can stand among other text. NULL counts as empty. */
char *
_weft_gtk_dup_safe (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : "", -1);
  GString *safe = g_string_new (NULL);
  const char *next = valid;

  for (guint i = 0; *next != '\0' && i < MAX_LETTERS; next = g_utf8_next_char (next), i++)
    {
      gunichar letter = g_utf8_get_char (next);

      g_string_append_unichar (safe, is_harmful (letter) ? REPLACEMENT : letter);
    }
  if (*next != '\0')
    g_string_append (safe, "…");
  return g_string_free (safe, FALSE);
}

/* Messages begin in lower case, to follow a file's name. */
char *
_weft_gtk_dup_sentence (const char *message)
{
  g_autofree char *text = _weft_gtk_dup_safe (message);
  g_autofree char *first_word = g_strndup (text, strcspn (text, " "));
  char letter[7] = { 0 };

  if (text[0] == '\0' || strpbrk (first_word, ":./") != NULL)
    return g_steal_pointer (&text);
  g_unichar_to_utf8 (g_unichar_totitle (g_utf8_get_char (text)), letter);
  return g_strconcat (letter, g_utf8_next_char (text), NULL);
}

static int
count_decimals (double number)
{
  return number >= 99.95 ? 0 : number >= 9.995 ? 1 : 2;
}

char *
_weft_gtk_format_duration (double nanoseconds)
{
  const char *formats[] = { _ ("%.*f ns"), _ ("%.*f µs"), _ ("%.*f ms"), _ ("%.*f s") };
  double number = nanoseconds;
  guint unit = 0;

  for (; number >= 999.5 && unit + 1 < G_N_ELEMENTS (formats); unit++)
    number /= 1000;
  return g_strdup_printf (formats[unit], unit == 0 ? 0 : count_decimals (number), number);
}

/* A time from the start, with enough digits to show a difference of @precision. */
char *
_weft_gtk_format_time (guint64 nanoseconds, double precision)
{
  int digits = 0;

  for (guint64 unit = 1000000000; (double) unit > precision && digits < 9; unit /= 10)
    digits++;
  return g_strdup_printf (_ ("%.*f s"), digits, (double) nanoseconds / 1e9);
}

/* @unit is that of an event or a counter. */
char *
_weft_gtk_format_amount (const char *unit, double amount)
{
  if (g_strcmp0 (unit, "nanoseconds") == 0)
    return _weft_gtk_format_duration (amount);
  if (g_strcmp0 (unit, "bytes") == 0)
    return g_format_size ((guint64) CLAMP (amount, 0, 0x1p63));
  return g_strdup_printf ("%'.0f", amount);
}

char *
_weft_gtk_format_change (const char *unit, double change)
{
  g_autofree char *size = _weft_gtk_format_amount (unit, fabs (change));

  return g_strconcat (change > 0 ? "+" : change < 0 ? "−" : "", size, NULL);
}

char *
_weft_gtk_format_rate (const char *unit, double per_second)
{
  g_autofree char *amount = per_second < 0 ? _weft_gtk_format_change (unit, per_second)
                                           : _weft_gtk_format_amount (unit, per_second);

  /* Translators: an amount for each second, such as "12 MB/s". */
  return g_strdup_printf (_ ("%s/s"), amount);
}

char *
_weft_gtk_format_share (double share)
{
  return g_strdup_printf (_ ("%.1f%%"), 100 * share);
}

char *
_weft_gtk_format_samples (guint64 count)
{
  return g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%'lu sample", "%'lu samples", count),
                          (gulong) count);
}

/* Both are times from the start. */
char *
_weft_gtk_format_range (guint64 begin, guint64 end)
{
  g_autofree char *first = _weft_gtk_format_time (begin, (double) (end - begin) / 20);
  g_autofree char *last = _weft_gtk_format_time (end, (double) (end - begin) / 20);

  return g_strdup_printf ("%s – %s", first, last);
}

/* The first of 1, 2, 5, 10, 20 and so on that is at least @least. */
double
_weft_gtk_round_step (double least)
{
  double step = 1;

  for (guint i = 0; step < least && step < 1e18; i++)
    step *= i % 3 == 1 ? 2.5 : 2;
  return step;
}

void
_weft_gtk_append_line (GString *lines, char *text)
{
  if (lines->len > 0)
    g_string_append_c (lines, '\n');
  g_string_append (lines, text);
  g_free (text);
}
