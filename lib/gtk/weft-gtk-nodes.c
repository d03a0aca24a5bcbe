/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-gtk-nodes-private.h"
#include "weft-gtk-view-private.h"

const char *
_weft_gtk_node_get_name (WeftGtkNode *self)
{
  return WEFT_IS_COST (self) ? _weft_gtk_get_cost_name (WEFT_COST (self))
                             : weft_change_get_name (WEFT_CHANGE (self));
}

static const char *
get_library (WeftGtkNode *self)
{
  const char *library = WEFT_IS_COST (self) ? weft_cost_get_library (WEFT_COST (self))
                                            : weft_change_get_library (WEFT_CHANGE (self));

  return library != NULL ? library : "";
}

/* Tells it from its siblings. */
guint64
_weft_gtk_node_get_key (WeftGtkNode *self)
{
  return WEFT_IS_COST (self) ? _weft_gtk_get_cost_key (WEFT_COST (self))
                             : (guint64) g_str_hash (get_library (self)) << 32 |
                                   g_str_hash (_weft_gtk_node_get_name (self));
}

/* A change weighs as much as both its sides, so what has vanished has a box too. */
double
_weft_gtk_node_get_weight (WeftGtkNode *self)
{
  return WEFT_IS_COST (self) ? (double) weft_cost_get_total (WEFT_COST (self))
                             : weft_change_get_before (WEFT_CHANGE (self)) +
                                   weft_change_get_after (WEFT_CHANGE (self));
}

/* NULL for the root, and for what has vanished. */
WeftItem *
_weft_gtk_node_get_item (WeftGtkNode *self)
{
  return WEFT_IS_COST (self) ? weft_cost_get_item (WEFT_COST (self))
                             : (WeftItem *) weft_change_get_function (WEFT_CHANGE (self));
}

/* The heaviest first. They live as long as @self. */
GListModel *
_weft_gtk_node_list_children (WeftGtkNode *self)
{
  return WEFT_IS_COST (self) ? weft_cost_list_children (WEFT_COST (self))
                             : weft_change_list_children (WEFT_CHANGE (self));
}

GdkRGBA
_weft_gtk_node_get_colour (WeftGtkNode *self, const WeftGtkPalette *palette, guint hash)
{
  WeftItem *item = _weft_gtk_node_get_item (self);

  if (WEFT_IS_CHANGE (self) && weft_change_is_significant (WEFT_CHANGE (self)))
    return _weft_gtk_palette_get_change (palette, weft_change_get_delta (WEFT_CHANGE (self)) /
                                                      _weft_gtk_node_get_weight (self));
  return _weft_gtk_palette_get_function (palette,
                                         WEFT_IS_COST (self) && WEFT_IS_FUNCTION (item)
                                             ? weft_function_get_kind (WEFT_FUNCTION (item))
                                             : WEFT_FRAME_KIND_LABEL,
                                         hash);
}

/* Such as "111 ms → 222 ms, +100.0%". */
char *
_weft_gtk_describe_change (WeftChange *change)
{
  const char *unit = weft_change_get_unit (change);
  double before = weft_change_get_before (change);
  double after = weft_change_get_after (change);
  g_autofree char *old = _weft_gtk_format_amount (unit, before);
  g_autofree char *new = _weft_gtk_format_amount (unit, after);
  g_autofree char *share =
      _weft_gtk_format_share (fabs (_weft_gtk_divide (after - before, before)));
  g_autofree char *growth = before == 0  ? g_strdup (_ ("new"))
                            : after == 0 ? g_strdup (_ ("gone"))
                                         : g_strconcat (after < before ? "−" : "+", share, NULL);

  return g_strdup_printf (weft_change_is_significant (change) ? "%s → %s, %s"
                                                              : _ ("%s → %s, %s, no finding"),
                          old, new, growth);
}

static char *
describe_cost (WeftCost *cost, const char *unit)
{
  g_autofree char *total = _weft_gtk_format_amount (unit, (double) weft_cost_get_total (cost));
  g_autofree char *own = _weft_gtk_format_amount (unit, (double) weft_cost_get_self (cost));
  g_autofree char *share = _weft_gtk_format_share (weft_cost_get_total_share (cost));

  return g_strdup_printf (_ ("Total %s (%s), self %s"), total, share, own);
}

/* For a tooltip. @unit is that of a cost. */
char *
_weft_gtk_node_describe (WeftGtkNode *self, const char *unit)
{
  g_autofree char *name = _weft_gtk_dup_safe (_weft_gtk_node_get_name (self));
  GString *text = g_string_new (name);

  _weft_gtk_append_line (text, WEFT_IS_COST (self)
                                   ? describe_cost (WEFT_COST (self), unit)
                                   : _weft_gtk_describe_change (WEFT_CHANGE (self)));
  if (*get_library (self) != '\0')
    _weft_gtk_append_line (text, _weft_gtk_dup_safe (get_library (self)));
  return g_string_free (text, FALSE);
}
