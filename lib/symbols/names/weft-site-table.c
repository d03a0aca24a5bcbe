/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-site-table-private.h"

#define FIRST_BITS 4
#define MIN_PAGE_SIZE 256
#define MAX_PAGE_SIZE (1 << 16)

void
_weft_site_table_clear (WeftSiteTable *self)
{
  g_clear_pointer (&self->slots, g_free);
  g_clear_slist (&self->pages, g_free);
}

/* The slot that has @key, or else the free one that it would get. */
static gsize
find_slot (const WeftSiteTable *self, guint64 key)
{
  gsize at = key * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) >> (64 - self->n_bits);

  while (self->slots[at].site != NULL && self->slots[at].key != key)
    at = (at + 1) & (((gsize) 1 << self->n_bits) - 1);
  return at;
}

WeftSite *
_weft_site_table_find (const WeftSiteTable *self, guint64 key)
{
  return self->slots != NULL ? self->slots[find_slot (self, key)].site : NULL;
}

static void
grow (WeftSiteTable *self)
{
  WeftSiteTable old = *self;

  self->n_bits = MAX (old.n_bits + 1, FIRST_BITS);
  self->slots = g_malloc0_n ((gsize) 1 << self->n_bits, sizeof *self->slots);
  for (gsize at = 0; old.slots != NULL && at < (gsize) 1 << old.n_bits; at++)
    if (old.slots[at].site != NULL)
      self->slots[find_slot (self, old.slots[at].key)] = old.slots[at];
  g_free (old.slots);
}

static gpointer
allocate (WeftSiteTable *self, gsize size)
{
  size = (size + sizeof (guint64) - 1) / sizeof (guint64) * sizeof (guint64);
  if (self->page_used + size > self->page_size)
    {
      self->page_size = MAX (CLAMP (2 * self->page_size, MIN_PAGE_SIZE, MAX_PAGE_SIZE), size);
      self->pages = g_slist_prepend (self->pages, g_malloc0 (self->page_size));
      self->page_used = 0;
    }
  self->page_used += size;
  return (guint8 *) self->pages->data + self->page_used - size;
}

/* Returns @size bytes of zeros, for the site of a @key that is new. */
WeftSite *
_weft_site_table_add (WeftSiteTable *self, guint64 key, gsize size)
{
  gsize at;

  if (++self->n_sites > ((gsize) 3 << self->n_bits) / 4)
    grow (self);
  at = find_slot (self, key);
  self->slots[at].key = key;
  return self->slots[at].site = allocate (self, size);
}
