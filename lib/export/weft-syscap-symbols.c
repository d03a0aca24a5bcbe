/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-exporters-private.h"
#include "weft-syscap-symbols-private.h"

/* Sysprof's versions disagree on whether a range includes its end, so ranges never touch. */
#define FIRST_ADDRESS 0x10000
#define STRIDE 16
#define LENGTH 8

/* The layout of the file "__symbols__". */
typedef struct
{
  guint64 begin;
  guint64 end;
  guint32 pid;
  guint32 name;
  guint32 tag;
  guint32 padding;
} Entry;

typedef struct
{
  guint32 name;
  guint32 tag;
  guint32 pid;
  guint32 entry; /* plus one; the last that was used, for that pid */
} Symbol;

struct _WeftSyscapSymbols
{
  GArray *symbols;
  GArray *entries;
  GHashTable *entry_numbers; /* by pid and symbol */
  GString *strings;
  GHashTable *string_offsets;
};

WeftSyscapSymbols *
_weft_syscap_symbols_new (void)
{
  WeftSyscapSymbols *self = g_new (WeftSyscapSymbols, 1);

  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  self->entries = g_array_new (TRUE, TRUE, sizeof (Entry));
  self->entry_numbers = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->strings = g_string_new (NULL);
  self->string_offsets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
_weft_syscap_symbols_free (WeftSyscapSymbols *self)
{
  g_array_unref (self->symbols);
  g_array_unref (self->entries);
  g_hash_table_unref (self->entry_numbers);
  g_string_free (self->strings, TRUE);
  g_hash_table_unref (self->string_offsets);
  g_free (self);
}

static guint32
intern (WeftSyscapSymbols *self, const char *text)
{
  guint32 offset = self->strings->len;
  gpointer known;

  if (g_hash_table_lookup_extended (self->string_offsets, text, NULL, &known))
    return GPOINTER_TO_UINT (known);
  g_hash_table_insert (self->string_offsets, g_strdup (text), GUINT_TO_POINTER (offset));
  g_string_append_len (self->strings, text, (gssize) strlen (text) + 1);
  return offset;
}

/* Returns the symbol's number. */
guint
_weft_syscap_symbols_add (WeftSyscapSymbols *self, const char *name, const char *tag)
{
  /* Sysprof takes a name that begins in one of these ways for a process or a divider. A space of
   * no width is put first. */
  g_autofree char *plain = g_strconcat (
      name[0] == '[' || g_str_has_prefix (name, "- -") ? "\xe2\x80\x8b" : "", name, NULL);
  Symbol symbol = { intern (self, plain), intern (self, tag) };

  return g_array_append_val (self->symbols, symbol)->len - 1;
}

static void
find_entry (WeftSyscapSymbols *self, guint number, guint32 pid)
{
  Symbol *symbol = &g_array_index (self->symbols, Symbol, number);
  /* GLib 2.74 hashes only the low half. */
  guint64 key = (guint64) pid << 32 | (guint32) (number + pid * 0x9e3779b1);
  guint64 begin = FIRST_ADDRESS + (guint64) STRIDE * self->entries->len;

  symbol->pid = pid;
  symbol->entry = GPOINTER_TO_UINT (g_hash_table_lookup (self->entry_numbers, &key));
  if (symbol->entry != 0)
    return;
  symbol->entry =
      g_array_append_vals (self->entries,
                           &(Entry){ begin, begin + LENGTH, pid, symbol->name, symbol->tag }, 1)
          ->len;
  g_hash_table_insert (self->entry_numbers, g_memdup2 (&key, sizeof key),
                       GUINT_TO_POINTER (symbol->entry));
}

/* @numbers is an array of symbols' numbers. */
void
_weft_syscap_symbols_get_addresses (WeftSyscapSymbols *self, const GArray *numbers, guint32 pid,
                                    guint64 *addresses)
{
  const Symbol *symbols = (const Symbol *) (gpointer) self->symbols->data;
  const guint *number = _weft_array_begin (numbers);

  for (const guint *end = number + numbers->len; number < end; number++)
    {
      if (G_UNLIKELY (symbols[*number].entry == 0 || symbols[*number].pid != pid))
        find_entry (self, *number, pid);
      *addresses++ = FIRST_ADDRESS + (guint64) STRIDE * (symbols[*number].entry - 1) + LENGTH / 2;
    }
}

static int
compare_pids (gconstpointer a, gconstpointer b)
{
  return (((const Entry *) a)->pid > ((const Entry *) b)->pid) -
         (((const Entry *) a)->pid < ((const Entry *) b)->pid);
}

/* The entries by pid and address, an empty one, and the strings. Nothing may be added after. */
GBytes *
_weft_syscap_symbols_finish (WeftSyscapSymbols *self)
{
  gsize table_size = (self->entries->len + 1) * sizeof (Entry);
  GByteArray *file = g_byte_array_sized_new (table_size + self->strings->len);

  g_array_sort (self->entries, compare_pids);
  for (guint i = 0; i < self->entries->len; i++)
    {
      g_array_index (self->entries, Entry, i).name += table_size;
      g_array_index (self->entries, Entry, i).tag += table_size;
    }
  g_byte_array_append (file, (const guint8 *) self->entries->data, table_size);
  g_byte_array_append (file, (const guint8 *) self->strings->str, self->strings->len);
  return g_byte_array_free_to_bytes (file);
}
