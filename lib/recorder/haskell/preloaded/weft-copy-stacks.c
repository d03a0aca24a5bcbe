/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <stdbool.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include "weft-copy-stacks-private.h"
#include "weft-stg-layout-private.h"

/* Copies what may be a thread's Haskell stack, by the outline in weft-bpf-program.c. It runs in a
 * signal handler. Any word may be junk, so memory is read only through the kernel. */

/* What the runtime reserves. */
#define HEAP_SIZE (UINT64_C (1) << 40)

typedef struct
{
  WeftSlot *slot;
  const WeftMailboxSizes *sizes;
} Copier;

typedef struct
{
  uint64_t saved_sp;
  uint64_t end;
} Chunk;

/* It tells where the heap is, if the usual place was taken. */
static _Atomic uint64_t latest_chunk;

static inline uint64_t
least (uint64_t a, uint64_t b)
{
  return a < b ? a : b;
}

/* Returns how many bytes could be read. A sanitizer would intercept the C library's function. */
size_t
_weft_read_own_memory (void *buffer, uint64_t address, size_t length)
{
  long count = syscall (SYS_process_vm_readv, getpid (), &(struct iovec){ buffer, length }, 1UL,
                        &(struct iovec){ (void *) (uintptr_t) address, length }, 1UL, 0UL);

  return count > 0 ? (size_t) count : 0;
}

/* Returns NULL if there is no room, or nothing to read. */
static const WeftSlotPiece *
copy (Copier *self, uint64_t address, uint64_t length)
{
  uint64_t used = sizeof (WeftSlot) + self->slot->n_bytes + sizeof (WeftSlotPiece);
  WeftSlotPiece *piece =
      (WeftSlotPiece *) (self->slot->pieces + self->slot->n_bytes / WEFT_STG_WORD);

  if (address == 0 || used >= self->sizes->slot_size)
    return NULL;
  length =
      _weft_read_own_memory (piece->words, address, least (length, self->sizes->slot_size - used));
  piece->address = address;
  piece->length = length - length % WEFT_STG_WORD;
  if (piece->length == 0)
    return NULL;
  self->slot->n_bytes += sizeof *piece + piece->length;
  return piece;
}

/* Copies @length bytes, and returns the pointer at @offset among them, or 0. */
static uint64_t
follow (Copier *self, uint64_t address, unsigned offset, unsigned length)
{
  const WeftSlotPiece *piece = copy (self, address, length);

  return piece != NULL && piece->length == length ? piece->words[offset / WEFT_STG_WORD] : 0;
}

/* Whether @address looks like a chunk, with a saved Sp that points into itself. */
static bool
open_chunk (uint64_t address, Chunk *chunk)
{
  uint64_t head[WEFT_STG_STACK_WORDS / WEFT_STG_WORD];
  uint64_t start = address + WEFT_STG_STACK_WORDS;
  uint64_t size;

  if (address <= UINT32_MAX || address % WEFT_STG_WORD != 0 ||
      _weft_read_own_memory (head, address, sizeof head) != sizeof head)
    return false;
  size = (head[WEFT_STG_STACK_N_WORDS / WEFT_STG_WORD] & UINT32_MAX) * WEFT_STG_WORD;
  *chunk = (Chunk){ head[WEFT_STG_STACK_SP / WEFT_STG_WORD], start + size };
  return size <= WEFT_STG_MAX_CHUNK_SIZE && chunk->saved_sp - start < size;
}

/* Copies the chunk at @address and those that it leads to. @sp is what may be Sp, or 0 for the
 * saved one. Returns whether there was a chunk. */
static bool
copy_stack (Copier *self, uint64_t address, uint64_t sp)
{
  uint64_t left = self->sizes->haskell_stack_size;
  bool has_chunk = false;
  Chunk chunk;

  for (; left > 0 && open_chunk (address, &chunk); sp = 0)
    {
      uint64_t start = sp != 0 ? sp - sp % WEFT_STG_WORD : chunk.saved_sp;
      const WeftSlotPiece *piece;

      /* C code has saved Sp too, so it may be anywhere in the chunk. */
      if (start <= address || start >= chunk.end)
        {
          start = chunk.end - least (chunk.end - address, WEFT_STG_USUAL_CHUNK_SIZE);
          left += WEFT_STG_USUAL_CHUNK_SIZE;
        }
      has_chunk = true;
      copy (self, address, WEFT_STG_STACK_WORDS);
      piece = copy (self, start, least (chunk.end - start, left));
      if (piece == NULL || piece->length < chunk.end - start)
        break;
      left -= piece->length;
      /* The last word of an underflow frame is the next chunk. That of a stop frame is none. */
      address = piece->words[piece->length / WEFT_STG_WORD - 1];
    }
  return has_chunk;
}

static void
copy_suspended_stack (Copier *self, uint64_t incall_slot)
{
  uint64_t incall = follow (self, incall_slot, 0, WEFT_STG_WORD);
  uint64_t thread =
      follow (self, incall, WEFT_STG_INCALL_SUSPENDED_TSO, WEFT_STG_INCALL_TASK + WEFT_STG_WORD);

  copy_stack (self, follow (self, thread, WEFT_STG_TSO_STACK, WEFT_STG_TSO_STACK + WEFT_STG_WORD),
              0);
}

/* The outermost C frames are the likeliest to have saved SpLim. */
static void
copy_saved_stacks (Copier *self, const WeftSlotPiece *c_stack, uint64_t sp)
{
  uint64_t n_words = c_stack->length / WEFT_STG_WORD;
  unsigned n_found = 0;

  for (uint64_t i = 1;
       i <= least (n_words, WEFT_STG_N_SEARCHED_WORDS) && n_found < WEFT_STG_N_CANDIDATES; i++)
    {
      uint64_t address = c_stack->words[n_words - i] - WEFT_STG_STACK_SP_LIM;

      if (_weft_stg_may_be_in_heap (address) || address - latest_chunk + HEAP_SIZE < 2 * HEAP_SIZE)
        n_found += copy_stack (self, address, sp);
    }
}

void
_weft_copy_stacks (WeftSlot *slot, const WeftMailboxSizes *sizes, WeftMailboxThread thread,
                   WeftStackPointers pointers)
{
  Copier self = { slot, sizes };
  uint64_t depth = thread.c_stack_end - pointers.c_sp;
  uint64_t sp = pointers.sp | 1; /* never 0 */
  uint64_t chunk = pointers.sp_lim - WEFT_STG_STACK_SP_LIM;
  const WeftSlotPiece *c_stack;

  slot->n_bytes = 0;
  c_stack =
      copy (&self, pointers.c_sp,
            depth > sizes->c_stack_size && depth <= sizes->max_c_stack_size ? depth
                                                                            : sizes->c_stack_size);
  copy_suspended_stack (&self, thread.incall_slot);
  if (copy_stack (&self, chunk, sp))
    latest_chunk = chunk;
  else if (c_stack != NULL)
    copy_saved_stacks (&self, c_stack, sp);
}
