/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-names-private.h"

static void
string_free (gpointer string)
{
  g_string_free (string, TRUE);
}

void
_weft_names_init (WeftNames *self)
{
  self->strings = g_ptr_array_new_with_free_func (string_free);
  self->numbers = g_hash_table_new (g_str_hash, g_str_equal);
}

void
_weft_names_clear (WeftNames *self)
{
  g_hash_table_unref (self->numbers);
  g_ptr_array_unref (self->strings);
}

guint
_weft_names_intern (WeftNames *self, const char *name)
{
  gpointer number;
  GString *string;

  if (g_hash_table_lookup_extended (self->numbers, name, NULL, &number))
    return GPOINTER_TO_UINT (number);
  string = g_string_new (name);
  g_hash_table_insert (self->numbers, string->str, GUINT_TO_POINTER (self->strings->len));
  g_ptr_array_add (self->strings, string);
  return self->strings->len - 1;
}
