/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-exporters-private.h"
#include "weft-pool-private.h"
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
} Symbol;

/* The symbols that one thread has seen used. */
typedef struct
{
  GHashTable *entries; /* a set, by their beginnings */
  guint *last_users;   /* by symbol: a process's id plus one */
} Uses;

struct _WeftSyscapSymbols
{
  GArray *symbols;
  Uses uses[WEFT_MAX_WORKERS];
  GString *strings;
  GHashTable *string_offsets;
};

WeftSyscapSymbols *
_weft_syscap_symbols_new (void)
{
  WeftSyscapSymbols *self = g_new0 (WeftSyscapSymbols, 1);

  self->symbols = g_array_new (FALSE, FALSE, sizeof (Symbol));
  self->strings = g_string_new (NULL);
  self->string_offsets = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
_weft_syscap_symbols_free (WeftSyscapSymbols *self)
{
  g_array_unref (self->symbols);
  for (guint i = 0; i < WEFT_MAX_WORKERS; i++)
    {
      g_clear_pointer (&self->uses[i].entries, g_hash_table_unref);
      g_free (self->uses[i].last_users);
    }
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
note_use (const WeftSyscapSymbols *self, Uses *uses, guint number, guint64 begin, guint32 pid)
{
  const Symbol *symbol = &g_array_index (self->symbols, Symbol, number);
  Entry entry = {
    .begin = begin, .end = begin + LENGTH, .pid = pid, .name = symbol->name, .tag = symbol->tag
  };

  if (!g_hash_table_contains (uses->entries, &entry))
    g_hash_table_add (uses->entries, g_memdup2 (&entry, sizeof entry));
}

/* Puts an address for each of the symbols' @numbers at @addresses. All symbols must have been
 * added. Several workers may ask at once. */
void
_weft_syscap_symbols_locate (WeftSyscapSymbols *self, guint worker, WeftSyscapProcess process,
                             const guint *numbers, guint n_numbers, guint8 *addresses)
{
  guint64 first = FIRST_ADDRESS + (guint64) STRIDE * process.id * self->symbols->len;
  Uses *uses = &self->uses[worker];
  guint *last_users;

  if (G_UNLIKELY (uses->entries == NULL))
    *uses = (Uses){ g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL),
                    g_new0 (guint, self->symbols->len) };
  last_users = uses->last_users;
  for (gsize i = 0; i < n_numbers; i++)
    {
      guint64 begin = first + (guint64) STRIDE * numbers[i];
      guint64 address = begin + LENGTH / 2;

      if (G_UNLIKELY (last_users[numbers[i]] != process.id + 1))
        {
          note_use (self, uses, numbers[i], begin, process.pid);
          last_users[numbers[i]] = process.id + 1;
        }
      memcpy (addresses + i * sizeof address, &address, sizeof address);
    }
}

static int
compare_entries (gconstpointer first, gconstpointer second)
{
  const Entry *a = first;
  const Entry *b = second;

  return a->pid != b->pid ? (a->pid > b->pid) * 2 - 1 : _weft_compare_u64 (&a->begin, &b->begin);
}

static GArray *
list_entries (const WeftSyscapSymbols *self)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (g_int64_hash, g_int64_equal);
  GArray *entries = g_array_new (TRUE, TRUE, sizeof (Entry));
  GHashTableIter iter;
  gpointer entry;

  for (const Uses *uses = self->uses; uses < self->uses + WEFT_MAX_WORKERS; uses++)
    if (uses->entries != NULL)
      for (g_hash_table_iter_init (&iter, uses->entries);
           g_hash_table_iter_next (&iter, &entry, NULL);)
        if (g_hash_table_add (seen, entry))
          g_array_append_vals (entries, entry, 1);
  g_array_sort (entries, compare_entries);
  return entries;
}

/* The entries by pid and address, an empty one, and the strings. */
GBytes *
_weft_syscap_symbols_finish (WeftSyscapSymbols *self)
{
  g_autoptr (GArray) entries = list_entries (self);
  gsize table_size = (entries->len + 1) * sizeof (Entry);
  GByteArray *file = g_byte_array_sized_new (table_size + self->strings->len);

  for (guint i = 0; i < entries->len; i++)
    {
      g_array_index (entries, Entry, i).name += table_size;
      g_array_index (entries, Entry, i).tag += table_size;
    }
  g_byte_array_append (file, (const guint8 *) entries->data, table_size);
  g_byte_array_append (file, (const guint8 *) self->strings->str, self->strings->len);
  return g_byte_array_free_to_bytes (file);
}
