/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-haskell-chain-private.h"
#include "weft-haskell-unwinder-private.h"

/* C frames are unwound by .eh_frame until they return to code that has none. If that is Haskell
 * code, the callee-saved registers now hold its Sp and SpLim again, and the walk goes on there. */

#define REGISTER_RBX 3
#define REGISTER_R14 14
#define N_GENERAL_REGISTERS 16
#define N_SPILL_WORDS 16
#define C_STACK_SLACK 256
#define MAX_TASK_SEARCHES 4
/* Assembly pushes the six callee-saved registers at most, and perhaps a few values. */
#define MAX_PUSHED_WORDS 12

typedef struct
{
  WeftHaskellUnwinder *unwinder;
  WeftSampledThread *thread;
  WeftStgTarget target;
  const WeftSpace *space;
  GArray *chain;
  guint max_length;
  WeftSlice deep_c_stack; /* once the usual part has not been enough */
  WeftSlice pushed;       /* by a leaf in assembly, which may have saved SpLim among them */
} Walk;

void
_weft_haskell_unwinder_init (WeftHaskellUnwinder *self, guint max_frames, gsize c_stack_size)
{
  *self = (WeftHaskellUnwinder){ .max_frames = max_frames, .c_stack_size = c_stack_size };
  g_mutex_init (&self->mutex);
  _weft_code_maps_init (&self->maps);
}

void
_weft_haskell_unwinder_clear (WeftHaskellUnwinder *self)
{
  _weft_code_maps_clear (&self->maps);
  g_mutex_clear (&self->mutex);
}

/* It must see the records about maps and tasks, in the order of their times. */
void
_weft_haskell_unwinder_apply (WeftHaskellUnwinder *self, const struct perf_event_header *record)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  _weft_code_maps_apply (&self->maps, record);
}

static WeftCodePlace *
find_place (const Walk *walk, guint64 address)
{
  return _weft_code_maps_find_place (walk->space, walk->thread->pid, address);
}

static WeftStgInfo
get_info (gpointer walk, guint64 address)
{
  WeftCodePlace *place = find_place (walk, address);

  return place != NULL ? _weft_code_place_get_info (place) : (WeftStgInfo){ 0 };
}

static void
load_c_stack (const Walk *walk, WeftThreadState *state)
{
  if (state->stack.data == NULL)
    state->stack = _weft_target_memory_peek (walk->target.memory, state->stack_start,
                                             walk->unwinder->c_stack_size);
}

static WeftStep
step_to_caller (Walk *walk, const WeftRule *rule, WeftThreadState *state)
{
  WeftThreadState callee;
  WeftStep step;

  load_c_stack (walk, state);
  callee = *state;
  step = _weft_unwind_step (rule, state);
  if (step != WEFT_STEP_LOST)
    return step;
  if (walk->deep_c_stack.data == NULL)
    walk->deep_c_stack =
        _weft_target_memory_gather (walk->target.memory, state->stack_start, WEFT_MAX_C_STACK_SIZE);
  *state = callee;
  state->stack = walk->deep_c_stack;
  return _weft_unwind_step (rule, state);
}

/* Around a safe call, Haskell code keeps its Task in a free register or in a spill slot. A Task
 * lasts as long as its kernel thread, so it does no harm that the sample may lie in the past. */
static void
search_for_task (Walk *walk, const WeftThreadState *state, WeftCodePlace *call)
{
  g_auto (WeftTargetMemory) present = { 0 };
  guint64 candidates[2 + N_SPILL_WORDS] = { state->registers[REGISTER_RBX],
                                            state->registers[REGISTER_R14] };

  _weft_target_memory_init (&present, walk->thread->pid);
  for (gsize i = 0; i < N_SPILL_WORDS; i++)
    _weft_thread_state_load (state, state->registers[state->sp_number] + i * WEFT_STG_WORD,
                             &candidates[2 + i]);
  for (guint i = 0; i < G_N_ELEMENTS (candidates); i++)
    if (candidates[i] != 0 &&
        _weft_stg_task_recognize (&walk->thread->task, &present, candidates[i]))
      return;
  call->n_task_searches++;
}

/* It needs no memory, and so holds even for a stack that has moved or was not copied. A frame
 * pointer lies just above the C stack pointer, where Haskell code keeps room for its spills. */
static gboolean
has_haskell_registers (const WeftThreadState *state)
{
  guint64 sp = state->registers[WEFT_STG_REGISTER_SP];
  guint64 chunk = state->registers[WEFT_STG_REGISTER_SP_LIM] - WEFT_STG_STACK_SP_LIM;

  return sp > G_MAXUINT32 && sp - chunk < WEFT_STG_MAX_CHUNK_SIZE &&
         (sp | chunk) % WEFT_STG_WORD == 0 && sp - state->stack_start >= WEFT_STG_RESERVED_C_STACK;
}

/* The one value among @values that points into the chunk of @sp_lim, or 0. */
static guint64
choose_sp (const Walk *walk, const guint64 *values, guint n_values, guint64 sp_lim)
{
  WeftStgStack stack;
  guint64 sp = 0;

  for (guint i = 0; i < n_values; i++)
    {
      if (values[i] == sp_lim || values[i] == sp ||
          !_weft_stg_find_running_stack (&walk->target, values[i], sp_lim, &stack))
        continue;
      if (sp != 0)
        return 0;
      sp = values[i];
    }
  return sp;
}

/* Within a function, code from GHC's LLVM backend keeps Sp and SpLim wherever it likes. */
static gboolean
find_spilled_stack (const Walk *walk, const WeftThreadState *state, WeftStgStack *stack)
{
  guint64 values[N_GENERAL_REGISTERS + N_SPILL_WORDS] = { 0 };

  memcpy (values, state->registers, N_GENERAL_REGISTERS * sizeof values[0]);
  for (gsize i = 0; i < N_SPILL_WORDS; i++)
    _weft_target_memory_read (walk->target.memory,
                              state->registers[state->sp_number] + i * WEFT_STG_WORD,
                              &values[N_GENERAL_REGISTERS + i]);
  for (guint i = 0; i < G_N_ELEMENTS (values); i++)
    if (values[i] > G_MAXUINT32 &&
        _weft_stg_find_running_stack (&walk->target, values[i], values[i], stack))
      return _weft_stg_find_running_stack (&walk->target, values[WEFT_STG_REGISTER_SP], values[i],
                                           stack) ||
             _weft_stg_find_running_stack (
                 &walk->target, choose_sp (walk, values, G_N_ELEMENTS (values), values[i]),
                 values[i], stack);
  return FALSE;
}

static gboolean
find_haskell_stack (Walk *walk, const WeftThreadState *state, WeftCodePlace *place,
                    WeftStgStack *stack)
{
  guint64 sp = state->registers[WEFT_STG_REGISTER_SP];
  gboolean is_call = !state->pc_is_exact;

  if (has_haskell_registers (state))
    {
      walk->thread->runs_haskell = TRUE;
      if (is_call && walk->thread->task.address == 0 && place->n_task_searches < MAX_TASK_SEARCHES)
        search_for_task (walk, state, place);
    }
  if ((is_call && _weft_stg_find_suspended_stack (&walk->target, &walk->thread->task, stack)) ||
      _weft_stg_find_running_stack (&walk->target, sp, state->registers[WEFT_STG_REGISTER_SP_LIM],
                                    stack))
    return TRUE;
  for (guint i = 0; i < walk->pushed.length; i++)
    if (_weft_stg_find_running_stack (&walk->target, sp, _weft_slice_number (&walk->pushed, i),
                                      stack))
      return TRUE;
  return walk->pushed.length == 0 && find_spilled_stack (walk, state, stack);
}

static WeftStgWalk
add_haskell_frames (Walk *walk, WeftStgStack stack)
{
  guint start = walk->chain->len;
  WeftStgWalk end = _weft_stg_walk (&walk->target, stack, walk->max_length - start, walk->chain);

  for (guint i = start; i < walk->chain->len; i++)
    g_array_index (walk->chain, guint64, i) += WEFT_HASKELL_CHAIN_RETURN_OFFSET;
  return end;
}

/* The x86 calls are E8 with 4 more bytes, and FF with /2 in the next byte and up to 5 more. */
static gboolean
follows_call (const Walk *walk, guint64 address)
{
  WeftCodePlace *place = find_place (walk, address);
  guint8 code[7];

  if (place == NULL || !_weft_code_place_read (place, -(gint64) sizeof code, code, sizeof code))
    return FALSE;
  for (guint i = 0; i + 1 < sizeof code; i++)
    if (code[i] == 0xff && (code[i + 1] & 0x38) == 0x10)
      return TRUE;
  return code[sizeof code - 5] == 0xe8;
}

static WeftStgWalk unwind (Walk *walk, WeftThreadState state);

/* Handwritten assembly, such as GMP's, has no .eh_frame. Its return address lies under the
 * registers that it has pushed, and any of them may be rbp. Only a choice that leads to a root is
 * taken. */
static WeftStgWalk
unwind_assembly (Walk *walk, const WeftThreadState *leaf)
{
  WeftThreadState caller = *leaf;
  WeftStgWalk end = WEFT_STG_WALK_FAILED;
  guint start = walk->chain->len;
  guint n_pushed = 0;

  load_c_stack (walk, &caller);
  for (;; n_pushed++)
    {
      guint64 slot = caller.stack_start + (guint64) n_pushed * WEFT_STG_WORD;

      if (n_pushed > MAX_PUSHED_WORDS || !_weft_thread_state_load (&caller, slot, &caller.pc))
        return end;
      caller.registers[caller.sp_number] = slot + WEFT_STG_WORD;
      if (follows_call (walk, caller.pc))
        break;
    }
  caller.pc_is_exact = FALSE;
  walk->pushed = (WeftSlice){ caller.stack.data, .length = n_pushed, .width = WEFT_STG_WORD };
  for (guint i = 0; i <= n_pushed && end == WEFT_STG_WALK_FAILED; i++)
    {
      if (i > 0)
        caller.registers[caller.fp_number] = _weft_slice_number (&walk->pushed, n_pushed - i);
      end = unwind (walk, caller);
      if (end == WEFT_STG_WALK_FAILED)
        g_array_set_size (walk->chain, start);
    }
  walk->pushed.length = 0;
  return end;
}

/* Assembly that leaves Sp and SpLim alone would pass for Haskell code, and lose its C callers. */
static gboolean
is_in_c_library (const WeftCodePlace *place)
{
  const char *name = strrchr (place->file->path, '/');

  return name != NULL && strstr (name, ".so") != NULL && !g_str_has_prefix (name, "/libHS");
}

/* Haskell code hardly moves the C stack pointer, so this seldom changes. */
static void
note_c_stack_end (WeftSampledThread *thread, const WeftThreadState *haskell)
{
  guint64 end = haskell->registers[haskell->sp_number] + (gsize) N_SPILL_WORDS * WEFT_STG_WORD;

  if (thread->c_stack_end - end > 2 * C_STACK_SLACK)
    thread->c_stack_end = end + C_STACK_SLACK;
}

/* For code in a binary that .eh_frame does not cover. */
static WeftStgWalk
unwind_without_rule (Walk *walk, const WeftThreadState *state, WeftCodePlace *place)
{
  gboolean is_leaf = state->registers[state->sp_number] == state->stack_start;
  gboolean is_likely_assembly = is_leaf && is_in_c_library (place);
  WeftStgWalk end = is_likely_assembly ? unwind_assembly (walk, state) : WEFT_STG_WALK_FAILED;
  WeftStgStack stack;

  if (end != WEFT_STG_WALK_FAILED)
    return end;
  if (find_haskell_stack (walk, state, place, &stack))
    {
      note_c_stack_end (walk->thread, state);
      return add_haskell_frames (walk, stack);
    }
  return is_leaf && !is_likely_assembly && !has_haskell_registers (state)
             ? unwind_assembly (walk, state)
             : WEFT_STG_WALK_FAILED;
}

static WeftStgWalk
unwind (Walk *walk, WeftThreadState state)
{
  WeftStep step = WEFT_STEP_CALLER;

  while (step == WEFT_STEP_CALLER)
    {
      WeftCodePlace *place = find_place (walk, state.pc - !state.pc_is_exact);
      const WeftRule *rule = place != NULL ? _weft_code_place_get_rule (place, &state) : NULL;

      if (walk->chain->len == walk->max_length)
        return WEFT_STG_WALK_TOO_DEEP;
      /* A return address in no binary may be any word of the program's. */
      if (place == NULL && !state.pc_is_exact)
        return WEFT_STG_WALK_FAILED;
      g_array_append_val (walk->chain, state.pc);
      if (rule == NULL)
        return place != NULL ? unwind_without_rule (walk, &state, place) : WEFT_STG_WALK_FAILED;
      step = step_to_caller (walk, rule, &state);
    }
  return step == WEFT_STEP_OUTERMOST ? WEFT_STG_WALK_WHOLE : WEFT_STG_WALK_FAILED;
}

/* Appends to @chain, leaf first. The C stack comes from @memory too, and not from @state. */
void
_weft_haskell_unwinder_unwind (WeftHaskellUnwinder *self, WeftSampledThread *thread,
                               const WeftThreadState *state, WeftTargetMemory *memory,
                               GArray *chain)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);
  Walk walk = { .unwinder = self,
                .thread = thread,
                .target = { memory, get_info, &walk },
                .space = _weft_code_maps_get_space (&self->maps, thread->pid),
                .chain = chain,
                .max_length = chain->len + self->max_frames };
  WeftStgWalk end = unwind (&walk, *state);
  guint64 mark =
      end == WEFT_STG_WALK_TOO_DEEP ? WEFT_HASKELL_CHAIN_TOO_DEEP : WEFT_HASKELL_CHAIN_CUT;

  if (end != WEFT_STG_WALK_WHOLE)
    g_array_append_val (chain, mark);
}
