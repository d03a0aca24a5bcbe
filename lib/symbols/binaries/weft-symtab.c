/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <string.h>

#include "weft-arrays-private.h"
#include "weft-symtab-private.h"

/* A function may hold a few smaller symbols. */
#define MAX_NESTING 8

WeftSymtab *
_weft_symtab_new (void)
{
  WeftSymtab *self = g_new0 (WeftSymtab, 1);

  self->symbols = g_array_new (FALSE, FALSE, sizeof (WeftSymbol));
  self->names = g_string_chunk_new (1 << 16);
  return self;
}

void
_weft_symtab_free (WeftSymtab *self)
{
  g_array_unref (self->symbols);
  g_string_chunk_free (self->names);
  g_free (self);
}

void
_weft_symtab_add (WeftSymtab *self, WeftSymbol symbol)
{
  symbol.name = g_string_chunk_insert (self->names, symbol.name);
  g_array_append_val (self->symbols, symbol);
}

static gboolean
is_public (const WeftSymbol *symbol)
{
  return symbol->binding != STB_LOCAL && !symbol->is_obsolete;
}

/* Of several names for one function, people know the public and least decorated one. That is often
 * weak, as write() is, and shorter than its twin, as open() is beside open64(). Among private names
 * the longest says most. */
static gboolean
is_better (const WeftSymbol *a, const WeftSymbol *b)
{
  gsize a_underscores = strspn (a->name, "_");
  gsize b_underscores = strspn (b->name, "_");

  if (a->size_is_guessed != b->size_is_guessed)
    return b->size_is_guessed;
  if (is_public (a) != is_public (b))
    return is_public (a);
  if (a_underscores != b_underscores)
    return a_underscores < b_underscores;
  if ((a->binding == STB_WEAK) != (b->binding == STB_WEAK))
    return b->binding == STB_WEAK;
  /* glibc gives most functions such a name, for its own calls. */
  if (g_str_has_prefix (a->name, "__GI_") != g_str_has_prefix (b->name, "__GI_"))
    return g_str_has_prefix (b->name, "__GI_");
  if (strlen (a->name) == strlen (b->name))
    return is_public (a) && strcmp (a->name, b->name) < 0;
  return is_public (a) ? strlen (a->name) < strlen (b->name) : strlen (a->name) > strlen (b->name);
}

/* Keeps one symbol for each address: the best, or with @last_wins the one added last. A guessed
 * size is an upper bound, which the next symbol may lower. */
void
_weft_symtab_finish (WeftSymtab *self, gboolean last_wins)
{
  WeftSymbol *symbols = (WeftSymbol *) (gpointer) self->symbols->data;
  gboolean is_sorted = TRUE;
  guint count = 0;

  for (guint i = 1; i < self->symbols->len && is_sorted; i++)
    is_sorted = symbols[i - 1].start <= symbols[i].start;
  if (!is_sorted)
    g_array_sort (self->symbols, _weft_compare_u64);
  for (guint i = 0; i < self->symbols->len; i++)
    {
      WeftSymbol *kept = count > 0 ? &symbols[count - 1] : NULL;

      if (kept != NULL && kept->start == symbols[i].start)
        {
          if (last_wins || is_better (&symbols[i], kept))
            *kept = symbols[i];
          continue;
        }
      if (kept != NULL && kept->size_is_guessed)
        kept->size = MIN (kept->size, symbols[i].start - kept->start);
      symbols[count++] = symbols[i];
    }
  g_array_set_size (self->symbols, count);
}

/* Adds the symbols of @other to a finished table, without sorting all of it again. */
void
_weft_symtab_merge (WeftSymtab *self, WeftSymtab *other)
{
  guint n_own = self->symbols->len;
  WeftSymbol *symbols;

  _weft_symtab_finish (other, FALSE);
  g_array_set_size (self->symbols, n_own + other->symbols->len);
  symbols = _weft_array_begin (self->symbols);
  for (guint n_other = other->symbols->len; n_other > 0; n_other--)
    {
      WeftSymbol added = g_array_index (other->symbols, WeftSymbol, n_other - 1);

      for (; n_own > 0 && symbols[n_own - 1].start > added.start; n_own--)
        symbols[n_own + n_other - 1] = symbols[n_own - 1];
      added.name = g_string_chunk_insert (self->names, added.name);
      symbols[n_own + n_other - 1] = added;
    }
  _weft_symtab_finish (self, FALSE);
}

/* How many of the @array's elements, which begin with a guint64 and are sorted by it, begin at or
 * before @address. */
guint
_weft_count_up_to (GArray *array, guint64 address)
{
  gsize width = g_array_get_element_size (array);
  guint low = 0;

  for (guint high = array->len; low < high;)
    {
      guint middle = low + (high - low) / 2;

      if (*(const guint64 *) (gconstpointer) (array->data + middle * width) <= address)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const WeftSymbol *
_weft_symtab_lookup (const WeftSymtab *self, guint64 address)
{
  guint end = _weft_count_up_to (self->symbols, address);

  for (guint i = end; i > 0 && end - i < MAX_NESTING; i--)
    {
      const WeftSymbol *symbol = &g_array_index (self->symbols, WeftSymbol, i - 1);

      if (address - symbol->start < symbol->size && (i == end || !symbol->size_is_guessed))
        return symbol;
    }
  return NULL;
}
