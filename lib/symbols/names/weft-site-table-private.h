/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

typedef struct _WeftSite WeftSite;

/* Holds sites by a key. A large program has 100,000 of them, so none is allocated
 * by itself, and a lookup reads none but the one that it finds. All zero, it is empty. */
typedef struct
{
  struct
  {
    guint64 key;
    WeftSite *site; /* NULL if the slot is free */
  } * slots;
  guint n_bits;
  gsize n_sites;
  GSList *pages; /* the newest first */
  gsize page_size;
  gsize page_used;
} WeftSiteTable;

void _weft_site_table_clear (WeftSiteTable *self);
WeftSite *_weft_site_table_find (const WeftSiteTable *self, guint64 key);
WeftSite *_weft_site_table_add (WeftSiteTable *self, guint64 key, gsize size);
