/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#define VIEWER_ROOT 0
#define VIEWER_NONE G_MAXUINT

typedef struct
{
  char *name;
  char *library;
  WeftFrameKind kind;
  guint id;
  guint rank; /* in the alphabet */
} ViewerFunction;

/* A function at one place in the tree. Its parent has a lower number. */
typedef struct
{
  guint parent;
  guint function;
  guint first_child; /* 0 for none */
  guint next_sibling;
  gboolean is_recursive; /* its function is among its callers */
} ViewerNode;

typedef struct
{
  guint function;
  guint64 self;
  guint64 total;
} ViewerCost;

/* All of a recording's stacks, and the weight that the selected samples give them. */
typedef struct
{
  GPtrArray *functions;
  GArray *nodes;
  GHashTable *function_ids; /* these two only until it is finished */
  GHashTable *edges;

  guint64 *self; /* by node */
  guint64 *total;
} ViewerTree;

ViewerTree *viewer_tree_new (void);
void viewer_tree_free (ViewerTree *self);
guint viewer_tree_add_function (ViewerTree *self, const char *name, const char *library,
                                WeftFrameKind kind);
guint viewer_tree_add_child (ViewerTree *self, guint parent, guint function);
void viewer_tree_finish (ViewerTree *self);
void viewer_tree_add_up (ViewerTree *self);
GArray *viewer_tree_list_functions (const ViewerTree *self);
GArray *viewer_tree_list_callers (const ViewerTree *self, guint function);
GArray *viewer_tree_list_callees (const ViewerTree *self, guint function);

static inline const ViewerNode *
viewer_tree_get_node (const ViewerTree *self, guint id)
{
  return &g_array_index (self->nodes, ViewerNode, id);
}

static inline const ViewerFunction *
viewer_tree_get_function (const ViewerTree *self, guint id)
{
  return self->functions->pdata[id];
}
