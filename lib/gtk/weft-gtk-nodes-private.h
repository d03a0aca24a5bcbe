/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-palette-private.h"

/* What a flame graph's box stands for: a WeftCost in a call tree, or a WeftChange in a diff's. */
typedef struct _WeftGtkNode WeftGtkNode;

const char *_weft_gtk_node_get_name (WeftGtkNode *self);
guint64 _weft_gtk_node_get_key (WeftGtkNode *self);
double _weft_gtk_node_get_weight (WeftGtkNode *self);
WeftItem *_weft_gtk_node_get_item (WeftGtkNode *self);
GListModel *_weft_gtk_node_list_children (WeftGtkNode *self);
GdkRGBA _weft_gtk_node_get_colour (WeftGtkNode *self, const WeftGtkPalette *palette, guint hash);
char *_weft_gtk_node_describe (WeftGtkNode *self, const char *unit);

char *_weft_gtk_describe_change (WeftChange *change);
