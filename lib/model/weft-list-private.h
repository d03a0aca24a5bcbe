/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

GListModel *_weft_list_new_take (GType item_type, GPtrArray *items);
void _weft_list_release_children (GListModel *children);
