/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-space-private.h"

/* The maps form a treap: a search tree by address and a heap by random priorities, which keeps it
 * shallow. Copies share nodes. A change copies the shared nodes on its path, and reuses the rest.
 *
 * The static functions take over the references that they are given. */

struct _WeftMapNode
{
  WeftMap map;
  WeftMapNode *lower;
  WeftMapNode *higher;
  guint32 priority;
  guint32 n_references;
};

static WeftMapNode *
node_new (WeftMap map)
{
  WeftMapNode *node;

  if (map.start >= map.end || map.region == NULL)
    return NULL;
  node = g_new (WeftMapNode, 1);
  *node = (WeftMapNode){ .map = map, .n_references = 1 };
  /* A recording cannot foresee the node's own address, and so cannot make the tree deep. */
  node->priority = ((GPOINTER_TO_SIZE (node) ^ map.start >> 12) * 0x9e3779b97f4a7c15) >> 32;
  return node;
}

static WeftMapNode *
node_ref (WeftMapNode *node)
{
  if (node != NULL)
    node->n_references++;
  return node;
}

static void
node_unref (WeftMapNode *node)
{
  if (node == NULL || --node->n_references > 0)
    return;
  node_unref (node->lower);
  node_unref (node->higher);
  g_free (node);
}

static WeftMapNode *
unshare_node (WeftMapNode *node)
{
  WeftMapNode *copy;

  if (node->n_references == 1)
    return node;
  node->n_references--;
  copy = g_memdup2 (node, sizeof *node);
  copy->n_references = 1;
  node_ref (copy->lower);
  node_ref (copy->higher);
  return copy;
}

/* Parts the maps that start below @address from the others. */
static void
split (WeftMapNode *node, guint64 address, WeftMapNode **lower, WeftMapNode **higher)
{
  while (node != NULL)
    {
      node = unshare_node (node);
      if (node->map.start < address)
        {
          *lower = node;
          lower = &node->higher;
          node = node->higher;
        }
      else
        {
          *higher = node;
          higher = &node->lower;
          node = node->lower;
        }
    }
  *lower = *higher = NULL;
}

static WeftMapNode *
join (WeftMapNode *lower, WeftMapNode *higher)
{
  if (lower == NULL || higher == NULL)
    return lower != NULL ? lower : higher;
  if (lower->priority > higher->priority)
    {
      lower = unshare_node (lower);
      lower->higher = join (lower->higher, higher);
      return lower;
    }
  higher = unshare_node (higher);
  higher->lower = join (lower, higher->lower);
  return higher;
}

WeftSpace
_weft_space_copy (const WeftSpace *self)
{
  return (WeftSpace){ node_ref (self->root) };
}

void
_weft_space_clear (WeftSpace *self)
{
  g_clear_pointer (&self->root, node_unref);
}

const WeftMap *
_weft_space_lookup (const WeftSpace *self, guint64 address)
{
  const WeftMapNode *node = self->root;

  while (node != NULL && (address < node->map.start || address >= node->map.end))
    node = address < node->map.start ? node->lower : node->higher;
  return node != NULL ? &node->map : NULL;
}

/* Where the highest map ends, or 0. */
guint64
_weft_space_get_end (const WeftSpace *self)
{
  guint64 end = 0;

  for (const WeftMapNode *node = self->root; node != NULL; node = node->higher)
    end = node->map.end;
  return end;
}

static WeftMap
copy_map_at (const WeftSpace *self, guint64 address)
{
  const WeftMap *map = _weft_space_lookup (self, address);

  return map != NULL ? *map : (WeftMap){ 0 };
}

/* Puts @map in place of whatever it covers, and returns whether that was anything. With no region,
 * it only removes. */
gboolean
_weft_space_set (WeftSpace *self, WeftMap map)
{
  WeftMap first = copy_map_at (self, map.start);
  WeftMap last = copy_map_at (self, map.end - 1);
  WeftMapNode *lower;
  WeftMapNode *covered;
  WeftMapNode *higher;
  gboolean has_covered;

  if (map.start >= map.end)
    return FALSE;
  split (self->root, first.region != NULL ? first.start : map.start, &lower, &higher);
  split (higher, map.end, &covered, &higher);
  has_covered = covered != NULL;
  node_unref (covered);
  lower = join (lower, node_new (_weft_map_cut (first, 0, map.start)));
  higher = join (node_new (_weft_map_cut (last, map.end, G_MAXUINT64)), higher);
  self->root = join (join (lower, node_new (map)), higher);
  return has_covered;
}
