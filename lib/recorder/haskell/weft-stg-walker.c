/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-stg-walker-private.h"

/* Each frame begins with a return address, and the info table before that code gives its size:
 *
 *   Sp → | return address | payload … | return address | payload … | … | stop or underflow frame |
 *
 * A walk is clean if it goes from frame to frame, and the last one ends exactly with its chunk. */

/* How many words on top of the stack may belong to no frame yet. */
#define MAX_LOOSE_WORDS 128
/* Chance does not line up this many frames. */
#define MIN_CONVINCING_FRAMES 16
/* Dead slots may hold what is left of a few frames. More are live ones, and must not be skipped. */
#define MAX_DEAD_FRAMES 3

static guint32
read_large_bitmap_size (WeftStgReadFunc read, gpointer data, gint32 distance)
{
  guint8 size[WEFT_STG_WORD];

  return read (data, distance, size, sizeof size) && _weft_load (size, 8, FALSE) < G_MAXUINT32
             ? 1 + _weft_load (size, 8, FALSE)
             : 0;
}

/* Reads the info table before some code. An interpreted frame, as in GHCi, counts as no frame. */
WeftStgInfo
_weft_stg_info_read (WeftStgReadFunc read, gpointer data)
{
  guint8 table[WEFT_STG_INFO_SIZE];
  guint32 layout;
  guint32 type;

  if (!read (data, -WEFT_STG_INFO_SIZE, table, sizeof table))
    return (WeftStgInfo){ 0 };
  layout = _weft_load (table + WEFT_STG_INFO_LAYOUT, 4, FALSE);
  type = _weft_load (table + WEFT_STG_INFO_TYPE, 4, FALSE);
  switch (type)
    {
    case WEFT_STG_RET_SMALL:
    case WEFT_STG_UPDATE_FRAME:
    case WEFT_STG_CATCH_FRAME:
    case WEFT_STG_UNDERFLOW_FRAME:
    case WEFT_STG_STOP_FRAME:
    case WEFT_STG_ATOMICALLY_FRAME:
    case WEFT_STG_CATCH_RETRY_FRAME:
    case WEFT_STG_CATCH_STM_FRAME:
      return (WeftStgInfo){ type, 1 + (layout & WEFT_STG_BITMAP_SIZE_MASK) };
    case WEFT_STG_RET_BIG:
      return (WeftStgInfo){ type, read_large_bitmap_size (read, data, (gint32) layout) };
    case WEFT_STG_RET_FUN:
      return (WeftStgInfo){ type, WEFT_STG_RET_FUN_WORDS };
    default:
      return (WeftStgInfo){ type, 0 };
    }
}

/* With an @sp of 0, the stack pointer that is saved in the chunk counts. A chunk that the collector
 * has moved is refused, since a forwarding address has taken the place of its info pointer. */
static gboolean
open_chunk (const WeftStgTarget *target, guint64 chunk, guint64 sp, WeftStgStack *stack)
{
  guint64 start = chunk + WEFT_STG_STACK_WORDS;
  guint64 info;
  guint64 size;

  if (!_weft_target_memory_read (target->memory, chunk, &info) ||
      target->get_info (target->data, info).type != WEFT_STG_STACK ||
      !_weft_target_memory_read (target->memory, chunk + WEFT_STG_STACK_N_WORDS, &size) ||
      (sp == 0 && !_weft_target_memory_read (target->memory, chunk + WEFT_STG_STACK_SP, &sp)))
    return FALSE;
  *stack = (WeftStgStack){ sp, start + (size & G_MAXUINT32) * WEFT_STG_WORD };
  return start <= sp && sp < stack->end && (sp - start) % WEFT_STG_WORD == 0;
}

/* The stack that the registers Sp and SpLim describe. Returns FALSE if they describe none. */
gboolean
_weft_stg_find_running_stack (const WeftStgTarget *target, guint64 sp, guint64 sp_lim,
                              WeftStgStack *stack)
{
  return sp != 0 && open_chunk (target, sp_lim - WEFT_STG_STACK_SP_LIM, sp, stack);
}

/* A Task and its InCall point at each other. */
static gboolean
read_incall (const WeftStgTask *task, WeftTargetMemory *memory, guint64 *incall)
{
  guint64 owner;

  return task->address != 0 && _weft_target_memory_read (memory, task->incall_slot, incall) &&
         *incall != 0 && *incall % WEFT_STG_WORD == 0 &&
         _weft_target_memory_read (memory, *incall + WEFT_STG_INCALL_TASK, &owner) &&
         owner == task->address;
}

/* Fills in @self if there is a Task at @address. */
gboolean
_weft_stg_task_recognize (WeftStgTask *self, WeftTargetMemory *memory, guint64 address)
{
  static const guint offsets[] = { WEFT_STG_TASK_INCALL_OFFSETS };

  for (guint i = 0; i < G_N_ELEMENTS (offsets) && address % WEFT_STG_WORD == 0; i++)
    {
      WeftStgTask task = { address, address + offsets[i] };
      guint64 incall;

      if (read_incall (&task, memory, &incall))
        {
          *self = task;
          return TRUE;
        }
    }
  return FALSE;
}

/* The stack of the thread for which @task makes a safe foreign call, if it makes one. The collector
 * may move that stack during the call, so the registers no longer tell. */
gboolean
_weft_stg_find_suspended_stack (const WeftStgTarget *target, const WeftStgTask *task,
                                WeftStgStack *stack)
{
  WeftTargetMemory *memory = target->memory;
  guint64 incall;
  guint64 thread;
  guint64 chunk;

  return read_incall (task, memory, &incall) &&
         _weft_target_memory_read (memory, incall + WEFT_STG_INCALL_SUSPENDED_TSO, &thread) &&
         thread != 0 && _weft_target_memory_read (memory, thread + WEFT_STG_TSO_STACK, &chunk) &&
         open_chunk (target, chunk, 0, stack);
}

static WeftStgWalk
end_with_the_copy (guint n_frames)
{
  return n_frames >= MIN_CONVINCING_FRAMES ? WEFT_STG_WALK_TOO_DEEP : WEFT_STG_WALK_FAILED;
}

/* Stop and underflow frames are left out, but count, so that a ring of chunks has an end. */
static WeftStgWalk
follow_frames (const WeftStgTarget *target, WeftStgStack stack, guint max_frames, GArray *addresses)
{
  for (guint n_frames = 0;; n_frames++)
    {
      guint64 n_arguments = 0;
      guint64 address;
      guint64 next;
      WeftStgInfo info;

      if (!_weft_target_memory_read (target->memory, stack.sp, &address))
        return end_with_the_copy (n_frames);
      info = target->get_info (target->data, address);
      if (info.type == WEFT_STG_RET_FUN &&
          !_weft_target_memory_read (target->memory, stack.sp + WEFT_STG_RET_FUN_SIZE,
                                     &n_arguments))
        return end_with_the_copy (n_frames);
      next = stack.sp + (info.n_words + (n_arguments & G_MAXUINT32)) * WEFT_STG_WORD;
      if (next <= stack.sp || next > stack.end ||
          (next == stack.end) !=
              (info.type == WEFT_STG_STOP_FRAME || info.type == WEFT_STG_UNDERFLOW_FRAME))
        return WEFT_STG_WALK_FAILED;
      if (info.type == WEFT_STG_STOP_FRAME)
        return WEFT_STG_WALK_WHOLE;
      if (n_frames == max_frames)
        return WEFT_STG_WALK_TOO_DEEP;

      if (info.type != WEFT_STG_UNDERFLOW_FRAME)
        {
          g_array_append_val (addresses, address);
          stack.sp = next;
        }
      else if (!_weft_target_memory_read (target->memory, stack.sp + WEFT_STG_UNDERFLOW_NEXT_CHUNK,
                                          &next) ||
               !open_chunk (target, next, 0, &stack))
        {
          return end_with_the_copy (n_frames);
        }
    }
}

static gboolean
is_interpreted (const WeftStgTarget *target, guint64 frame)
{
  guint64 address;

  return _weft_target_memory_read (target->memory, frame, &address) &&
         target->get_info (target->data, address).type == WEFT_STG_RET_BCO;
}

/* Appends up to @max_frames return addresses, innermost first. In the middle of a function the top
 * words may be arguments or dead slots, so the walk starts at the first word from which it is
 * clean.
 */
WeftStgWalk
_weft_stg_walk (const WeftStgTarget *target, WeftStgStack stack, guint max_frames,
                GArray *addresses)
{
  guint start = addresses->len;

  for (guint i = 0; i <= MAX_LOOSE_WORDS && stack.sp < stack.end; i++, stack.sp += WEFT_STG_WORD)
    {
      WeftStgWalk walk =
          follow_frames (target, stack, MAX (max_frames, MIN_CONVINCING_FRAMES), addresses);
      guint n_frames = addresses->len - start;

      if (walk != WEFT_STG_WALK_FAILED)
        {
          g_array_set_size (addresses, start + MIN (n_frames, max_frames));
          return n_frames > max_frames ? WEFT_STG_WALK_TOO_DEEP : walk;
        }
      g_array_set_size (addresses, start);
      if (n_frames > MAX_DEAD_FRAMES || is_interpreted (target, stack.sp))
        break;
    }
  return WEFT_STG_WALK_FAILED;
}
