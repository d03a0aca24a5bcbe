/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* Stands for one thread or process. A slot goes to another once its task is forgotten, and a serial
 * number never does. */
typedef struct
{
  guint slot;
  guint64 serial;
} WeftTaskKey;

typedef struct
{
  guint64 serial;
  guint64 value[];
} WeftTaskEntry;

/* What one user of WeftTasks knows about each thread, or about each process. A value is all zero
 * at first. It keeps its address, and is cleared some time after its task has been forgotten. */
typedef struct
{
  GPtrArray *entries; /* by slot */
  gsize value_size;
  GDestroyNotify clear_value;
} WeftTaskTable;

void _weft_task_table_init (WeftTaskTable *self, gsize value_size, GDestroyNotify clear_value);
void _weft_task_table_clear (WeftTaskTable *self);
gpointer _weft_task_table_add (WeftTaskTable *self, WeftTaskKey key);

static inline gpointer
_weft_task_table_get (WeftTaskTable *self, WeftTaskKey key)
{
  WeftTaskEntry *entry = key.slot < self->entries->len ? self->entries->pdata[key.slot] : NULL;

  return G_LIKELY (entry != NULL && entry->serial == key.serial) ? entry->value
                                                                 : _weft_task_table_add (self, key);
}
