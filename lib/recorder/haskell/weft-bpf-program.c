/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <bpf/bpf.h>
#include <unistd.h>

#include "weft-bpf-assembler-private.h"
#include "weft-bpf-program-private.h"
#include "weft-haskell-unwinder-private.h"

/* The program that the kernel runs at each sample. It only copies memory that may be the thread's
 * Haskell stack. Whether it is, the unwinder decides later. In outline:
 *
 *   if Haskell code has called C code that needs much stack: copy those frames
 *   if the thread is in a safe foreign call: copy the stack of its suspended Haskell thread
 *   else if r15 is a stack's SpLim:          copy that stack
 *   else:                                    C code has saved r15 somewhere, or this is not
 * Haskell; copy each stack whose SpLim is on the C stack
 *
 * Memory is read page by page, since a read that meets an absent page gives nothing at all. */

#define PAGE 4096
#define MAX_THREADS 4096

/* In the kernel's struct pt_regs. */
#define SAVED_R15 0
#define SAVED_RBP 32
#define SAVED_RSP 152

/* Each processor's working memory. The verifier does not follow values that are kept here, which
 * saves it from trying each loop with each of them. */
typedef struct
{
  guint64 rbp;
  guint64 c_stack_end;
  guint64 n_candidates;
  guint64 candidates[WEFT_STG_N_CANDIDATES];
  guint64 cursor; /* in the chunk that is being copied */
  guint64 end;
  guint64 address; /* with the data, a WeftBpfPiece */
  guint8 data[3 * PAGE];
} Scratch;

#define AT(field) ((int) offsetof (Scratch, field))

/* Each routine is called with the first two in R1 and R2. */
#define CONTEXT R6
#define SCRATCH R7
#define BEGIN_ROUTINE(label) LABEL (label), MOVE (CONTEXT, R1), MOVE (SCRATCH, R2)
#define CALL_ROUTINE(label) MOVE (R1, CONTEXT), MOVE (R2, SCRATCH), CALL (label)

enum
{
  NOT_SUSPENDED = 1,
  NEXT_C_PAGE,
  C_STACK_COPIED,
  C_STACK_DONE,
  NEXT_WORD,
  SKIP_WORD,
  COPY_CANDIDATES,
  NEXT_CANDIDATE,
  DONE,
  COPY_STACK,
  NEXT_CHUNK,
  HAS_CURSOR,
  IS_OUTSIDE,
  NEXT_PAGE,
  HAS_LENGTH,
  END_OF_CHUNK,
  STACK_DONE,
  OPEN_CHUNK,
  IS_NO_CHUNK,
  COPY,
  COPY_DONE,
  SEND,
};

/* clang-format off */

/* Reads the page at R9, plus @index pages, into the same place of the data. */
#define READ_PAGE(index)                                                                           \
  SET_SUM (R1, SCRATCH, AT (data) + (index) * PAGE),                                               \
  SET (R2, PAGE),                                                                                  \
  SET_SUM (R3, R9, (index) * PAGE),                                                                \
  CALL_KERNEL (probe_read_user)

/* Copies up to the pointer at @offset from R3, and leaves that pointer in R3. */
#define FOLLOW(offset, length)                                                                     \
  SET (R4, length),                                                                                \
  CALL_ROUTINE (COPY),                                                                             \
  LOAD (R3, SCRATCH, AT (data) + (offset)),                                                        \
  IF_NUMBER (R3, EQ, 0, NOT_SUSPENDED)

/* The kernel itself copies @c_stack_size bytes of the C stack. Returns the program's descriptor, or a
 * negative number. */
int
_weft_bpf_program_load (const WeftBpfMaps *maps, guint max_frames, guint c_stack_size)
{
  int max_pieces = (int) (3 + max_frames * WEFT_STG_BYTES_PER_FRAME / PAGE);
  struct bpf_insn program[] = {
    MOVE (CONTEXT, R1),
    STORE_NUMBER (R10, -8, 0),
    SET_MAP (R1, maps->scratch),
    SET_SUM (R2, R10, -8),
    CALL_KERNEL (map_lookup_elem),
    IF_NUMBER (R0, EQ, 0, DONE),
    MOVE (SCRATCH, R0),

    /* Announce the thread. */
    CALL_KERNEL (get_current_pid_tgid),
    STORE (R10, -8, R0),
    STORE (SCRATCH, AT (data), R0),
    STORE_NUMBER (SCRATCH, AT (address), 0),
    SET (R3, sizeof (guint64)),
    CALL_ROUTINE (SEND),

    /* Follow task->incall->suspended_tso->stackobj. */
    STORE_NUMBER (SCRATCH, AT (c_stack_end), 0),
    SET_MAP (R1, maps->threads),
    SET_SUM (R2, R10, -8),
    CALL_KERNEL (map_lookup_elem),
    IF_NUMBER (R0, EQ, 0, NOT_SUSPENDED),
    LOAD (R1, R0, offsetof (WeftBpfThread, c_stack_end)),
    STORE (SCRATCH, AT (c_stack_end), R1),
    LOAD (R3, R0, offsetof (WeftBpfThread, incall_slot)),
    FOLLOW (0, WEFT_STG_WORD),
    FOLLOW (WEFT_STG_INCALL_SUSPENDED_TSO, WEFT_STG_INCALL_TASK + WEFT_STG_WORD),
    FOLLOW (WEFT_STG_TSO_STACK, WEFT_STG_TSO_STACK + WEFT_STG_WORD),
    SET (R4, 0),
    CALL_ROUTINE (COPY_STACK),

    /* The user's registers, even for a sample in the kernel. R8 = rsp. */
    LABEL (NOT_SUSPENDED),
    CALL_KERNEL (get_current_task_btf),
    MOVE (R1, R0),
    CALL_KERNEL (task_pt_regs),
    LOAD (R8, R0, SAVED_RSP),
    LOAD (R1, R0, SAVED_RBP),
    WITH_NUMBER (OR, R1, 1), /* never 0, which would mean the saved Sp */
    STORE (SCRATCH, AT (rbp), R1),
    LOAD (R3, R0, SAVED_R15),
    WITH_NUMBER (SUB, R3, WEFT_STG_STACK_SP_LIM),
    STORE (SCRATCH, AT (candidates), R3),
    STORE_NUMBER (SCRATCH, AT (n_candidates), 1),

    /* Copy a deep C stack, and search its outer end. R9 = the pages so far. */
    LOAD (R1, SCRATCH, AT (c_stack_end)),
    WITH_REGISTER (SUB, R1, R8),
    IF_NUMBER (R1, LE, (int) MIN (c_stack_size, WEFT_STG_N_SEARCHED_WORDS * WEFT_STG_WORD),
               C_STACK_DONE),
    IF_NUMBER (R1, GT, WEFT_MAX_C_STACK_SIZE, C_STACK_DONE),
    WITH_NUMBER (AND, R8, -PAGE),
    STORE (SCRATCH, AT (cursor), R8),
    SET (R9, 0),
    LABEL (NEXT_C_PAGE),
    LOAD (R3, SCRATCH, AT (cursor)),
    LOAD (R1, SCRATCH, AT (c_stack_end)),
    IF_REGISTER (R3, GE, R1, C_STACK_COPIED),
    SET_SUM (R1, R3, PAGE),
    STORE (SCRATCH, AT (cursor), R1),
    SET (R4, PAGE),
    CALL_ROUTINE (COPY),
    WITH_NUMBER (ADD, R9, 1),
    IF_NUMBER (R9, LE, WEFT_MAX_C_STACK_SIZE / PAGE, NEXT_C_PAGE),
    LABEL (C_STACK_COPIED),
    LOAD (R8, SCRATCH, AT (c_stack_end)),
    WITH_NUMBER (SUB, R8, WEFT_STG_N_SEARCHED_WORDS * WEFT_STG_WORD),
    LABEL (C_STACK_DONE),

    LOAD (R3, SCRATCH, AT (candidates)),
    CALL_ROUTINE (OPEN_CHUNK),
    IF_NUMBER (R0, NE, 0, COPY_CANDIDATES),

    /* Search the C stack. R8 = where it begins in the data, R9 = the offset from there. */
    STORE_NUMBER (SCRATCH, AT (n_candidates), 0),
    MOVE (R9, R8),
    WITH_NUMBER (AND, R9, -PAGE),
    READ_PAGE (0),
    READ_PAGE (1),
    READ_PAGE (2),
    WITH_NUMBER (AND, R8, PAGE - WEFT_STG_WORD),
    WITH_REGISTER (ADD, R8, SCRATCH),
    SET (R9, 0),
    LABEL (NEXT_WORD),
    MOVE (R1, R8),
    WITH_REGISTER (ADD, R1, R9),
    LOAD (R3, R1, AT (data)),
    MOVE (R1, R3),
    WITH_NUMBER (RSH, R1, WEFT_STG_HEAP_SHIFT),
    WITH_NUMBER (SUB, R1, 1),
    IF_NUMBER (R1, GE, WEFT_STG_HEAP_LIMIT, SKIP_WORD),
    WITH_NUMBER (SUB, R3, WEFT_STG_STACK_SP_LIM),
    CALL_ROUTINE (OPEN_CHUNK),
    IF_NUMBER (R0, EQ, 0, SKIP_WORD),
    /* If there are too many, the outermost ones stay. */
    LOAD (R1, SCRATCH, AT (n_candidates)),
    SET_SUM (R2, R1, 1),
    STORE (SCRATCH, AT (n_candidates), R2),
    WITH_NUMBER (AND, R1, WEFT_STG_N_CANDIDATES - 1),
    WITH_NUMBER (LSH, R1, 3),
    WITH_REGISTER (ADD, R1, SCRATCH),
    STORE (R1, AT (candidates), R0),
    LABEL (SKIP_WORD),
    WITH_NUMBER (ADD, R9, WEFT_STG_WORD),
    IF_NUMBER (R9, LT, WEFT_STG_N_SEARCHED_WORDS * WEFT_STG_WORD, NEXT_WORD),

    /* R9 = the candidate's index. */
    LABEL (COPY_CANDIDATES),
    SET (R9, 0),
    LABEL (NEXT_CANDIDATE),
    LOAD (R1, SCRATCH, AT (n_candidates)),
    IF_REGISTER (R9, GE, R1, DONE),
    MOVE (R1, R9),
    WITH_NUMBER (LSH, R1, 3),
    WITH_REGISTER (ADD, R1, SCRATCH),
    LOAD (R3, R1, AT (candidates)),
    LOAD (R4, SCRATCH, AT (rbp)),
    CALL_ROUTINE (COPY_STACK),
    WITH_NUMBER (ADD, R9, 1),
    IF_NUMBER (R9, LT, WEFT_STG_N_CANDIDATES, NEXT_CANDIDATE),

    /* Have the kernel write the sample itself. */
    LABEL (DONE),
    SET (R0, 1),
    RETURN,

    /* Copies the chunk at R3 and those that it leads to. R4 is what may be Sp, or 0 for the saved one.
     * R8 = that value, R9 = how many more pieces may be sent. */
    BEGIN_ROUTINE (COPY_STACK),
    MOVE (R8, R4),
    SET (R9, max_pieces),
    LABEL (NEXT_CHUNK),
    CALL_ROUTINE (OPEN_CHUNK),
    IF_NUMBER (R0, EQ, 0, STACK_DONE),
    STORE (R10, -8, R0),
    MOVE (R3, R0),
    SET (R4, WEFT_STG_STACK_WORDS),
    CALL_ROUTINE (COPY),
    IF_NUMBER (R8, EQ, 0, NEXT_PAGE),
    WITH_NUMBER (AND, R8, -WEFT_STG_WORD),
    LOAD (R1, R10, -8),
    LOAD (R2, SCRATCH, AT (end)),
    IF_REGISTER (R8, GE, R2, IS_OUTSIDE),
    IF_REGISTER (R8, GT, R1, HAS_CURSOR),
    /* C code has saved Sp too, so it may be anywhere in the chunk. */
    LABEL (IS_OUTSIDE),
    WITH_NUMBER (ADD, R9, WEFT_STG_USUAL_CHUNK_SIZE / PAGE),
    SET_SUM (R8, R2, -WEFT_STG_USUAL_CHUNK_SIZE),
    IF_REGISTER (R8, GT, R1, HAS_CURSOR),
    MOVE (R8, R1),
    LABEL (HAS_CURSOR),
    STORE (SCRATCH, AT (cursor), R8),
    SET (R8, 0),
    LABEL (NEXT_PAGE),
    IF_NUMBER (R9, EQ, 0, STACK_DONE),
    WITH_NUMBER (SUB, R9, 1),
    LOAD (R3, SCRATCH, AT (cursor)),
    LOAD (R1, SCRATCH, AT (end)),
    IF_REGISTER (R3, GE, R1, END_OF_CHUNK),
    SET_SUM (R4, R3, PAGE),
    WITH_NUMBER (AND, R4, -PAGE),
    IF_REGISTER (R4, LE, R1, HAS_LENGTH),
    MOVE (R4, R1),
    LABEL (HAS_LENGTH),
    STORE (SCRATCH, AT (cursor), R4),
    WITH_REGISTER (SUB, R4, R3),
    CALL_ROUTINE (COPY),
    GO_TO (NEXT_PAGE),
    /* The last word of an underflow frame is the next chunk. That of a stop frame is none. */
    LABEL (END_OF_CHUNK),
    SET_SUM (R3, R1, -WEFT_STG_WORD),
    SET_SUM (R1, R10, -8),
    SET (R2, WEFT_STG_WORD),
    CALL_KERNEL (probe_read_user),
    LOAD (R3, R10, -8),
    GO_TO (NEXT_CHUNK),
    LABEL (STACK_DONE),
    SET (R0, 0),
    RETURN,

    /* Returns R3 if it looks like a chunk, with a saved Sp that points into itself, and else 0.
     * Sets the cursor to that Sp, and the end to the chunk's. */
    BEGIN_ROUTINE (OPEN_CHUNK),
    MOVE (R8, R3),
    SET_SUM (R1, R10, -WEFT_STG_STACK_WORDS),
    SET (R2, WEFT_STG_STACK_WORDS),
    CALL_KERNEL (probe_read_user),
    LOAD (R1, R10, -WEFT_STG_STACK_WORDS + WEFT_STG_STACK_SP),
    STORE (SCRATCH, AT (cursor), R1),
    LOAD_32 (R2, R10, -WEFT_STG_STACK_WORDS + WEFT_STG_STACK_N_WORDS),
    WITH_NUMBER (LSH, R2, 3),
    SET_SUM (R3, R8, WEFT_STG_STACK_WORDS),
    WITH_REGISTER (SUB, R1, R3),
    WITH_REGISTER (ADD, R3, R2),
    STORE (SCRATCH, AT (end), R3),
    SET (R0, 0),
    /* Half of a pointer would pass for a size that covers all the heap. */
    IF_NUMBER (R2, GT, WEFT_STG_MAX_CHUNK_SIZE, IS_NO_CHUNK),
    IF_REGISTER (R1, GE, R2, IS_NO_CHUNK),
    MOVE (R0, R8),
    LABEL (IS_NO_CHUNK),
    RETURN,

    /* Sends the R4 bytes at R3, and leaves them in the data. If they cannot be read, it has zeros. */
    BEGIN_ROUTINE (COPY),
    IF_NUMBER (R4, GT, PAGE, COPY_DONE),
    MOVE (R8, R4),
    STORE (SCRATCH, AT (address), R3),
    SET_SUM (R1, SCRATCH, AT (data)),
    MOVE (R2, R8),
    CALL_KERNEL (probe_read_user),
    IF_NUMBER (R0, NE, 0, COPY_DONE),
    MOVE (R3, R8),
    CALL_ROUTINE (SEND),
    LABEL (COPY_DONE),
    SET (R0, 0),
    RETURN,

    /* Sends the address and R3 bytes of the data. */
    BEGIN_ROUTINE (SEND),
    SET_SUM (R5, R3, sizeof (WeftBpfPiece)),
    SET_SUM (R4, SCRATCH, AT (address)),
    SET_32 (R3, (gint32) BPF_F_CURRENT_CPU),
    SET_MAP (R2, maps->outputs),
    CALL_KERNEL (perf_event_output),
    SET (R0, 0),
    RETURN,
  };

  /* The kernel lets only GPL code read user memory, and the LGPL allows that use. */
  return bpf_prog_load (BPF_PROG_TYPE_PERF_EVENT, "weft_haskell", "GPL", program,
                        _weft_bpf_resolve_labels (program, G_N_ELEMENTS (program)), NULL);
}

/* clang-format on */

/* @self must be cleared after a failure too. */
gboolean
_weft_bpf_maps_create (WeftBpfMaps *self, guint n_cpus)
{
  self->outputs = bpf_map_create (BPF_MAP_TYPE_PERF_EVENT_ARRAY, "weft_outputs", sizeof (guint32),
                                  sizeof (int), n_cpus, NULL);
  self->threads = bpf_map_create (BPF_MAP_TYPE_LRU_HASH, "weft_threads", sizeof (guint64),
                                  sizeof (WeftBpfThread), MAX_THREADS, NULL);
  self->scratch = bpf_map_create (BPF_MAP_TYPE_PERCPU_ARRAY, "weft_scratch", sizeof (guint32),
                                  sizeof (Scratch), 1, NULL);
  return self->outputs >= 0 && self->threads >= 0 && self->scratch >= 0;
}

void
_weft_bpf_maps_clear (WeftBpfMaps *self)
{
  const int fds[] = { self->outputs, self->threads, self->scratch };

  for (guint i = 0; i < G_N_ELEMENTS (fds); i++)
    if (fds[i] >= 0)
      close (fds[i]);
}
