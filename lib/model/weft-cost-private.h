/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-selection-private.h"

typedef struct _WeftCallTree WeftCallTree;

typedef struct
{
  guint64 self;
  guint64 total;
  guint64 self_samples;
  guint64 total_samples;
} WeftAmounts;

struct _WeftCost
{
  GObject parent_instance;

  WeftItem *item;
  char *name;       /* NULL where the item has it */
  WeftFrame *frame; /* for the library, the line and the address; may be NULL */
  gboolean has_line;
  gboolean has_address;
  WeftAmounts amounts;
  guint64 whole;
  GListModel *children;

  /* A node of a call tree finds its children when they are first asked for. */
  WeftCallTree *tree;
  guint first_path;
  guint n_paths;
  guint depth;
};

WeftCost *_weft_cost_new (WeftSelection *selection, gpointer item, const WeftAmounts *amounts);
GPtrArray *_weft_costs_new (WeftSelection *selection, const GPtrArray *items,
                            const WeftAmounts *amounts);
WeftAmounts *_weft_selection_add_up (WeftSelection *self, const guint *keys, guint n_keys);
GListModel *_weft_costs_take_by_self (GPtrArray *costs);
GListModel *_weft_costs_take_by_total (GPtrArray *costs);

GListModel *_weft_call_tree_list_children (WeftCost *node);
void _weft_call_tree_unref (WeftCallTree *self);

static inline void
_weft_amounts_add (WeftAmounts *self, gboolean is_self, guint64 count, guint64 period)
{
  self->total += period;
  self->total_samples += count;
  self->self += is_self ? period : 0;
  self->self_samples += is_self ? count : 0;
}
