/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

/* The memory that the recorder shares with the library that it preloads into a program. That
 * library's signal handler fills a free slot with each sample, and the recorder frees it again. */

/* Its value is the path of that memory. */
#define WEFT_MAILBOX_VARIABLE "WEFT_MAILBOX"
#define WEFT_MAILBOX_SIGNAL SIGURG
#define WEFT_MAILBOX_N_SLOTS 256
#define WEFT_MAILBOX_N_THREADS 1024
#define WEFT_MAILBOX_N_REGISTERS 17

enum
{
  WEFT_SLOT_FREE,
  WEFT_SLOT_FILLING,
  WEFT_SLOT_FULL,
};

/* A piece of the program's memory. Its length is a multiple of 8. */
typedef struct
{
  uint64_t address;
  uint64_t length;
  uint64_t words[];
} WeftSlotPiece;

typedef struct
{
  int32_t tid;
  uint32_t cpu;
  uint64_t time;
  uint64_t registers[WEFT_MAILBOX_N_REGISTERS]; /* in the order of WEFT_SAMPLED_REGISTERS */
  uint64_t n_bytes;                             /* of the pieces that follow */
  uint64_t pieces[];
} WeftSlot;

/* What the recorder has learnt about a thread. Either may be 0. */
typedef struct
{
  uint64_t incall_slot;
  uint64_t c_stack_end;
} WeftMailboxThread;

typedef struct
{
  uint64_t slot_size;
  uint64_t c_stack_size;       /* how much of the C stack is usually copied */
  uint64_t max_c_stack_size;   /* and how much if it is known to be deep */
  uint64_t haskell_stack_size; /* the most that is copied of one */
} WeftMailboxSizes;

typedef struct
{
  WeftMailboxSizes sizes;
  atomic_int wants_signal_back; /* the program has a use for it */
  atomic_int is_signal_free;    /* the recorder sends no more */
  atomic_int states[WEFT_MAILBOX_N_SLOTS];
  WeftMailboxThread threads[WEFT_MAILBOX_N_THREADS]; /* by the descriptor of their event */
  uint64_t slots[];
} WeftMailbox;

static inline size_t
_weft_mailbox_measure (uint64_t slot_size)
{
  return sizeof (WeftMailbox) + WEFT_MAILBOX_N_SLOTS * slot_size;
}

static inline WeftSlot *
_weft_mailbox_get_slot (WeftMailbox *self, uint64_t slot_size, unsigned index)
{
  return (WeftSlot *) (self->slots + index * slot_size / sizeof self->slots[0]);
}
