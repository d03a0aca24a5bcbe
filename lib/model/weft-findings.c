/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-arrays-private.h"
#include "weft-findings-private.h"

#define MAX_FINDINGS 3

typedef struct
{
  double weight;
  WeftNotice *notice;
} Finding;

static void (*const rules[]) (WeftFindings *self) = {
  _weft_find_slow_spans,  _weft_find_leak,  _weft_find_poor_sparks,
  _weft_find_black_holes, _weft_find_stall, _weft_find_costly_gc,
};

/* @weight says how much it matters, from 0 to 1. A likely cause weighs more than its effects. */
void
_weft_findings_add (WeftFindings *self, const char *code, double weight, const char *advice,
                    const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_array_append_vals (self->found,
                       &(Finding){ weight, weft_notice_new (code, 0, message, advice) }, 1);
}

/* Takes @text, which then lasts as long as the rules run. */
const char *
_weft_findings_keep (WeftFindings *self, char *text)
{
  g_ptr_array_add (self->texts, text);
  return text;
}

const char *
_weft_findings_say_time (WeftFindings *self, double nanoseconds)
{
  static const char *const units[] = { "ns", "µs", "ms", "s" };
  guint unit = 0;

  for (; nanoseconds >= 1000 && unit + 1 < G_N_ELEMENTS (units); unit++)
    nanoseconds /= 1000;
  return _weft_findings_keep (
      self, g_strdup_printf ("%.*f %s", unit == 0 ? 0 : (nanoseconds < 100) + (nanoseconds < 10),
                             nanoseconds, units[unit]));
}

const char *
_weft_findings_say_size (WeftFindings *self, double bytes)
{
  g_autofree char *size = g_format_size ((guint64) CLAMP (bytes, 0, 0x1p63));
  GString *plain = g_string_new (size);

  g_string_replace (plain, "\u00a0", " ", 0);
  return _weft_findings_keep (self, g_string_free (plain, FALSE));
}

/* The foreign function that Haskell code has called in @stack, or else the program's innermost. It
 * is NULL if the stack does not tell. */
const char *
_weft_findings_name_place (WeftFindings *self, int stack)
{
  g_autoptr (GListModel) functions = _weft_profile_list_stack (self->selection->profile, stack);
  WeftFunction *place = _weft_profile_find_own_function (self->selection->profile, stack);

  for (guint i = 0; i + 1 < g_list_model_get_n_items (functions); i++)
    {
      g_autoptr (WeftFunction) callee = g_list_model_get_item (functions, i);
      g_autoptr (WeftFunction) caller = g_list_model_get_item (functions, i + 1);

      if (caller == place && weft_function_get_kind (callee) == WEFT_FRAME_KIND_USER &&
          weft_frame_get_category (caller->frame) == WEFT_FRAME_CATEGORY_HASKELL)
        return callee->item.name;
    }
  return place != NULL ? place->item.name : NULL;
}

/* For advice on a foreign function of which the recording has no stack. */
const char *
_weft_findings_add_how_to_name_sleep (WeftFindings *self, const char *advice)
{
  return _weft_findings_keep (
      self, g_strjoin (" ", advice,
                       _ ("As root, weft record --off-cpu --eventlog names the function."), NULL));
}

static void
finding_clear (gpointer data)
{
  weft_notice_unref (((Finding *) data)->notice);
}

static int
compare_findings (gconstpointer a, gconstpointer b)
{
  const Finding *first = a;
  const Finding *second = b;

  return (first->weight < second->weight) - (first->weight > second->weight);
}

/**
 * weft_selection_dup_findings:
 * @self: the selection
 *
 * Says what stands out in a Haskell program's run, such as a leak or wasted sparks. Each finding's
 * message gives the evidence, and its advice says what to try. A healthy run has none.
 *
 * Returns: (transfer full) (element-type WeftNotice): at most three, the weightiest first
 *
 * Since: 1.1
 */
GPtrArray *
weft_selection_dup_findings (WeftSelection *self)
{
  g_autoptr (GArray) found = _weft_array_new (sizeof (Finding), finding_clear);
  g_autoptr (GPtrArray) texts = g_ptr_array_new_with_free_func (g_free);
  WeftFindings findings = { .selection = self, .found = found, .texts = texts };
  GPtrArray *notices;

  g_return_val_if_fail (WEFT_IS_SELECTION (self), NULL);

  findings.elapsed = weft_selection_measure (self, WEFT_FIGURE_ELAPSED);
  for (guint i = 0; i < G_N_ELEMENTS (rules); i++)
    rules[i](&findings);
  g_array_sort (found, compare_findings);
  notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
  for (guint i = 0; i < MIN (found->len, MAX_FINDINGS); i++)
    g_ptr_array_add (notices, weft_notice_ref (g_array_index (found, Finding, i).notice));
  return notices;
}
