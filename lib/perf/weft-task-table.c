/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-task-table-private.h"

/* @clear_value may be NULL. */
void
_weft_task_table_init (WeftTaskTable *self, gsize value_size, GDestroyNotify clear_value)
{
  *self = (WeftTaskTable){ g_ptr_array_new (), value_size, clear_value };
}

static void
free_entry (WeftTaskTable *self, WeftTaskEntry *entry)
{
  if (entry != NULL && self->clear_value != NULL)
    self->clear_value (entry->value);
  g_free (entry);
}

void
_weft_task_table_clear (WeftTaskTable *self)
{
  for (guint i = 0; self->entries != NULL && i < self->entries->len; i++)
    free_entry (self, self->entries->pdata[i]);
  g_clear_pointer (&self->entries, g_ptr_array_unref);
}

/* What _weft_task_table_get() does for a task that it has not met. */
gpointer
_weft_task_table_add (WeftTaskTable *self, WeftTaskKey key)
{
  WeftTaskEntry *entry = g_malloc0 (sizeof *entry + self->value_size);

  if (key.slot >= self->entries->len)
    g_ptr_array_set_size (self->entries, (int) key.slot + 1);
  free_entry (self, self->entries->pdata[key.slot]);
  self->entries->pdata[key.slot] = entry;
  entry->serial = key.serial;
  return entry->value;
}
