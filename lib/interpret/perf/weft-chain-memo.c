/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-chain-memo-private.h"
#include "weft-perf-plain-private.h"

/* A slot holds only the latest chain that hashes to it, and a full memo starts afresh. Nothing
 * depends on what it happens to hold. */

#define N_SLOTS (1 << 14)
#define N_WORDS (1 << 18)
#define WORDS_PER_LINE 8

typedef struct
{
  WeftKnownChain known;
  guint8 head[sizeof ((WeftChainKey *) NULL)->head];
  guint64 rest[];
} Entry;

typedef struct
{
  guint32 hash;
  guint32 place; /* among the words; 0 if it is free */
} Slot;

struct _WeftChainMemo
{
  Slot slots[N_SLOTS];
  guint n_words;
  guint64 *words;
};

static inline guint64
mix (guint64 mixed, guint64 word)
{
  return (mixed << 11 | mixed >> 53) + word * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
}

static inline guint32
hash_key (const WeftChainKey *key)
{
  guint64 mixed = mix (key->head.leaf, (guint64) key->head.revision << 32 | key->head.root);

  for (gsize at = 0; at < key->head.size; at += 8)
    mixed = mix (mixed, _weft_load (key->rest + at, 8, FALSE));
  return ((mixed ^ mixed >> 32) * G_GUINT64_CONSTANT (0xbf58476d1ce4e5b9)) >> 32;
}

/* Two samples are seldom at one address, but often in one function. So the leaf is named first. */
void
_weft_chain_key_init (WeftChainKey *self, WeftWalker *walker, const WeftSnapshot *snapshot,
                      const WeftPerfHeader *header, const WeftRaw *raw, guint root)
{
  WeftPlainSample sample = _weft_perf_peek_sample (header, raw);
  WeftSlice chain = _weft_perf_peek_chain (header, raw);
  gboolean leaf_is_in_chain = chain.length >= 2 && sample.ip < WEFT_CONTEXT_FIRST &&
                              _weft_load (chain.data, 8, chain.swap) == WEFT_CONTEXT_USER &&
                              _weft_load (chain.data + 8, 8, chain.swap) == sample.ip;
  guint n_skipped = leaf_is_in_chain ? 2 : 0;
  guint frame;
  gboolean leaf_is_frame =
      sample.cpu_mode == WEFT_PERF_CPU_MODE_USER && (leaf_is_in_chain || chain.length == 0) &&
      _weft_walker_find_plain_frame (walker, snapshot, sample.ip, raw->time, &frame);

  *self = (WeftChainKey){ .head = { .leaf = leaf_is_frame ? frame : sample.ip,
                                    .revision = snapshot->revision,
                                    .kernel_version = snapshot->kernel_version,
                                    .root = root,
                                    .size = 8 * (chain.length - n_skipped),
                                    .event = raw->context,
                                    .cpu_mode = sample.cpu_mode,
                                    .leaf_is_frame = leaf_is_frame,
                                    .leaf_is_in_chain = leaf_is_in_chain },
                          .rest = chain.data + 8 * (gsize) n_skipped };
  self->hash = hash_key (self);
}

WeftChainMemo *
_weft_chain_memo_new (void)
{
  WeftChainMemo *self = g_new0 (WeftChainMemo, 1);

  self->n_words = 1;
  self->words = g_new (guint64, N_WORDS);
  return self;
}

void
_weft_chain_memo_free (WeftChainMemo *self)
{
  g_free (self->words);
  g_free (self);
}

/* Waits for the memory of several chains at once. */
void
_weft_chain_memo_prefetch (const WeftChainMemo *self, const WeftChainKey *keys, guint n_keys)
{
  for (guint i = 0; i < n_keys; i++)
    __builtin_prefetch (&self->slots[keys[i].hash % N_SLOTS]);
  for (guint i = 0; i < n_keys; i++)
    {
      Slot slot = self->slots[keys[i].hash % N_SLOTS];

      for (guint at = 0; at < 4 * WORDS_PER_LINE; at += WORDS_PER_LINE)
        __builtin_prefetch (self->words + (slot.place + at) % N_WORDS);
    }
}

/* The result, or NULL, is lent until the next chain is added. */
const WeftKnownChain *
_weft_chain_memo_find (const WeftChainMemo *self, const WeftChainKey *key)
{
  Slot slot = self->slots[key->hash % N_SLOTS];
  const Entry *entry = (const Entry *) (self->words + slot.place);

  return slot.place != 0 && slot.hash == key->hash &&
                 memcmp (entry->head, &key->head, sizeof key->head) == 0 &&
                 memcmp (entry->rest, key->rest, key->head.size) == 0
             ? &entry->known
             : NULL;
}

/* A record has less than 64 KiB, so any chain fits. */
void
_weft_chain_memo_add (WeftChainMemo *self, const WeftChainKey *key, const WeftKnownChain *known)
{
  guint n_words = (sizeof (Entry) + key->head.size + 7) / 8;
  Entry *entry;

  if (self->n_words + n_words > N_WORDS)
    {
      memset (self->slots, 0, sizeof self->slots);
      self->n_words = 1;
    }
  entry = (Entry *) (self->words + self->n_words);
  entry->known = *known;
  memcpy (entry->head, &key->head, sizeof key->head);
  memcpy (entry->rest, key->rest, key->head.size);
  self->slots[key->hash % N_SLOTS] = (Slot){ key->hash, self->n_words };
  self->n_words += n_words;
}
