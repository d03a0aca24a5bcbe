/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-annotation.h"
#include "weft-cost-private.h"

struct _WeftAnnotation
{
  GObject parent_instance;

  GPtrArray *lines;        /* of WeftCost */
  GPtrArray *instructions; /* the same */
  GHashTable *sources;     /* by the recorded path */
  GPtrArray *notices;
};

GArray *_weft_list_addresses (WeftSelection *selection, WeftFunction *function,
                              gboolean only_leaves);
void _weft_annotation_add_up (WeftAnnotation *self, WeftSelection *selection,
                              WeftFunction *function, GArray *instructions);
