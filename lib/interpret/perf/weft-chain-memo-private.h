/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-naming-private.h"
#include "weft-shared-stacks-private.h"

/* Remembers what the latest call chains turned out to be. Most samples repeat a recent one's
 * callers, and comparing the whole chain is several times as fast as naming its addresses. */
typedef struct _WeftChainMemo WeftChainMemo;

/* All that a plain sample's stack depends on. */
typedef struct
{
  struct
  {
    guint64 leaf; /* its frame if that says all, and else its address */
    guint32 revision;
    guint32 kernel_version;
    guint32 root;
    guint32 size; /* of the rest */
    guint32 event;
    guint16 cpu_mode;
    guint8 leaf_is_frame;
    guint8 leaf_is_in_chain;
  } head;
  const guint8 *rest; /* of the chain, where it lies in the record */
  guint32 hash;
} WeftChainKey;

typedef struct
{
  WeftSharedStack stack;
  WeftStackVerdict verdict;
} WeftKnownChain;

void _weft_chain_key_init (WeftChainKey *self, WeftWalker *walker, const WeftSnapshot *snapshot,
                           const WeftPerfHeader *header, const WeftRaw *raw, guint root);

WeftChainMemo *_weft_chain_memo_new (void);
void _weft_chain_memo_free (WeftChainMemo *self);
void _weft_chain_memo_prefetch (const WeftChainMemo *self, const WeftChainKey *keys, guint n_keys);
const WeftKnownChain *_weft_chain_memo_find (const WeftChainMemo *self, const WeftChainKey *key);
void _weft_chain_memo_add (WeftChainMemo *self, const WeftChainKey *key,
                           const WeftKnownChain *known);
