/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

/* GHC's runtime structures on x86-64, as they are from 9.0 to 9.10 in a build without -prof.
 * Offsets are in bytes. Each group names the header in GHC's sources that defines it. */

#define WEFT_STG_WORD 8

/* ClosureTypes.h */
enum
{
  WEFT_STG_RET_BCO = 29,
  WEFT_STG_RET_SMALL = 30,
  WEFT_STG_RET_BIG = 31,
  WEFT_STG_RET_FUN = 32,
  WEFT_STG_UPDATE_FRAME = 33,
  WEFT_STG_CATCH_FRAME = 34,
  WEFT_STG_UNDERFLOW_FRAME = 35,
  WEFT_STG_STOP_FRAME = 36,
  WEFT_STG_STACK = 53,
  WEFT_STG_ATOMICALLY_FRAME = 55,
  WEFT_STG_CATCH_RETRY_FRAME = 56,
  WEFT_STG_CATCH_STM_FRAME = 57,
  WEFT_STG_N_CLOSURE_TYPES = 65,
};

static inline int
_weft_stg_type_is_frame (unsigned type)
{
  return (type >= WEFT_STG_RET_BCO && type <= WEFT_STG_STOP_FRAME) ||
         (type >= WEFT_STG_ATOMICALLY_FRAME && type <= WEFT_STG_CATCH_STM_FRAME);
}

/* InfoTables.h. The table ends where its code begins, and that is where closures and frames point.
 * A small bitmap has its size in its low bits. RET_BIG has the distance to a large one instead. */
#define WEFT_STG_INFO_SIZE 16
#define WEFT_STG_INFO_LAYOUT 0
#define WEFT_STG_INFO_TYPE 8
#define WEFT_STG_BITMAP_SIZE_MASK 0x3f

/* Closures.h */
#define WEFT_STG_RET_FUN_SIZE 8
#define WEFT_STG_RET_FUN_WORDS 3
#define WEFT_STG_UNDERFLOW_NEXT_CHUNK 8

/* TSO.h. A thread's stack is a list of chunks, each of which grows down from its end. */
#define WEFT_STG_TSO_STACK 24
#define WEFT_STG_STACK_N_WORDS 8 /* 32 bits */
#define WEFT_STG_STACK_SP 16     /* up to date only while the chunk is not in use */
#define WEFT_STG_STACK_WORDS 24
/* Weft's own bound. A chunk has 32 KiB, unless +RTS -kc asks for more. */
#define WEFT_STG_MAX_CHUNK_SIZE (64 << 20)
#define WEFT_STG_USUAL_CHUNK_SIZE (32 << 10)
/* Frames have three or four words on average. */
#define WEFT_STG_BYTES_PER_FRAME 48
/* How far a C stack is searched for a saved SpLim, and how many finds are copied (a power of 2). */
#define WEFT_STG_N_SEARCHED_WORDS 1024
#define WEFT_STG_N_CANDIDATES 4

/* GHC puts its heap at 0x4200000000, or else anywhere above 8 GiB; libraries are far above. */
#define WEFT_STG_HEAP_SHIFT 33
#define WEFT_STG_HEAP_LIMIT 0x2000

static inline int
_weft_stg_may_be_in_heap (unsigned long long address)
{
  return (address >> WEFT_STG_HEAP_SHIFT) - 1 < WEFT_STG_HEAP_LIMIT;
}

/* Constants.h. SpLim lies RESERVED_STACK_WORDS above a chunk's first word. */
#define WEFT_STG_STACK_SP_LIM (WEFT_STG_STACK_WORDS + 21 * WEFT_STG_WORD)
#define WEFT_STG_RESERVED_C_STACK (16 << 10)

/* Task.h. A Task is longer in the threaded runtime, and longer still since a Condition has a clock.
 */
#define WEFT_STG_TASK_INCALL_OFFSETS 8, 120, 128
#define WEFT_STG_INCALL_SUSPENDED_TSO 8
#define WEFT_STG_INCALL_TASK 40

/* MachRegs.h, by DWARF's numbers */
#define WEFT_STG_REGISTER_SP 6      /* rbp */
#define WEFT_STG_REGISTER_SP_LIM 15 /* r15 */
