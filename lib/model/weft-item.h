/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"
#include <glib-object.h>

G_BEGIN_DECLS

#define WEFT_TYPE_ITEM (weft_item_get_type ())
#define WEFT_ITEM(object) (G_TYPE_CHECK_INSTANCE_CAST ((object), WEFT_TYPE_ITEM, WeftItem))
#define WEFT_IS_ITEM(object) (G_TYPE_CHECK_INSTANCE_TYPE ((object), WEFT_TYPE_ITEM))

typedef struct _WeftItem WeftItem;
typedef struct _WeftItemClass WeftItemClass;

/**
 * WeftItemClass:
 *
 * The class of [class@Weft.Item]. Only Weft derives from it.
 *
 * Since: 1.1
 */
struct _WeftItemClass
{
  /*< private >*/
  GObjectClass parent_class;
};

WEFT_AVAILABLE_IN_1_1
GType weft_item_get_type (void);
WEFT_AVAILABLE_IN_1_1
guint weft_item_get_id (WeftItem *self);
WEFT_AVAILABLE_IN_1_1
const char *weft_item_get_name (WeftItem *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftItem, g_object_unref)

G_END_DECLS
