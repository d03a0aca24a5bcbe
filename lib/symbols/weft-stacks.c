/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-processes-private.h"

/* Turns a sample into frames: from its call chain, its copied stack or its branch records. */

#define DEFAULT_MAX_CHAIN 127
#define ABI_64 2

typedef struct
{
  WeftProcesses *self;
  WeftMemory *process;
  WeftStack *stack;
  guint64 time;
  guint n_user_frames;
} Walk;

static void
push_label (Walk *walk, const char *label)
{
  WeftStack *stack = walk->stack;
  guint frame = _weft_frame_table_add_label (walk->self->frames, label);

  if (stack->n_frames < WEFT_MAX_STACK_DEPTH &&
      (stack->n_frames == 0 || stack->frames[stack->n_frames - 1] != frame))
    stack->frames[stack->n_frames++] = frame;
}

/* Returns FALSE if the stack is full. */
static inline gboolean
push (WeftStack *stack, const WeftCachedSite *cached)
{
  if (G_UNLIKELY ((cached->flags & WEFT_SITE_INLINED) || stack->n_frames == WEFT_MAX_STACK_DEPTH))
    {
      const WeftSite *site = cached->site;

      if (stack->n_frames + site->n_frames > WEFT_MAX_STACK_DEPTH)
        {
          stack->end = WEFT_STACK_TOO_DEEP;
          return FALSE;
        }
      memcpy (stack->frames + stack->n_frames, site->frames,
              site->n_frames * sizeof site->frames[0]);
      stack->n_frames += site->n_frames;
    }
  else
    {
      stack->frames[stack->n_frames++] = cached->frame;
    }
  return TRUE;
}

/* A return address may be the next function's first, so the call before it is looked up. */
static inline const WeftCachedSite *
find (Walk *walk, WeftMemory *process, guint64 address, gboolean is_exact)
{
  const WeftCachedSite *cached =
      _weft_processes_find_site (walk->self, process, address - !is_exact, walk->time);

  if (walk->stack->n_frames == 0)
    {
      walk->stack->leaf = cached->site;
      walk->stack->leaf_is_unnamed = (cached->flags & WEFT_SITE_UNNAMED) != 0;
      walk->stack->leaf_is_in_kernel = process == NULL;
    }
  return cached;
}

/* The loop that most frames go through: return addresses that are in the cache and need no special
 * care. Returns the index of the first other word. */
static inline guint
push_known_callers (Walk *walk, const WeftSlice *chain, guint start, guint end)
{
  const WeftCachedSite *cache = walk->self->cache;
  guint32 version = walk->process->space->version;
  guint *out = walk->stack->frames + walk->stack->n_frames;
  const guint8 *words = chain->data;
  gboolean swap = chain->swap;
  guint i = start;

  for (end = MIN (end, start + WEFT_MAX_STACK_DEPTH - walk->stack->n_frames); i < end; i++)
    {
      guint64 address = _weft_load (words + 8 * (gsize) i, 8, swap) - 1;
      const WeftCachedSite *cached = &cache[_weft_site_cache_index (address, version)];

      if (cached->address != address || cached->version != version ||
          (cached->flags & ~WEFT_SITE_UNNAMED) != 0)
        break;
      *out++ = cached->frame;
    }
  walk->stack->n_frames += i - start;
  walk->n_user_frames += i - start;
  return i;
}

/* Haskell code uses the frame pointer for its own stack, so what the kernel found by following it
 * is junk. The same goes for the runtime's C code where it leaves that register alone. */
static void
walk_user_chain (Walk *walk, const WeftSlice *chain, guint start, guint end, guint limit)
{
  guint previous_flags = 0;

  for (guint i = start; i < end && walk->n_user_frames < limit; i++)
    {
      const WeftCachedSite *cached =
          find (walk, walk->process, _weft_slice_number (chain, i), walk->n_user_frames == 0);

      if (G_UNLIKELY (previous_flags & WEFT_SITE_NEAR_HASKELL) &&
          ((previous_flags & WEFT_SITE_HASKELL) ||
           (cached->flags & (WEFT_SITE_UNMAPPED | WEFT_SITE_HASKELL))))
        {
          walk->stack->end = WEFT_STACK_IN_HASKELL;
          return;
        }
      if (!push (walk->stack, cached))
        return;
      walk->n_user_frames++;
      previous_flags = cached->flags;
      if (previous_flags == 0 && limit == G_MAXUINT)
        i = push_known_callers (walk, chain, i + 1, end) - 1;
    }
  if ((previous_flags & WEFT_SITE_HASKELL) && limit > 1)
    walk->stack->end = WEFT_STACK_IN_HASKELL;
}

static void
walk_context (Walk *walk, guint64 context, const WeftSlice *chain, guint start, guint end,
              guint user_limit)
{
  if (start == end || context == WEFT_CONTEXT_USER_DEFERRED)
    return;
  if (context == WEFT_CONTEXT_USER)
    walk_user_chain (walk, chain, start, end, user_limit);
  else if (context == WEFT_CONTEXT_KERNEL)
    for (guint i = start;
         i < end &&
         push (walk->stack, find (walk, NULL, _weft_slice_number (chain, i), i == start));
         i++)
      continue;
  else
    push_label (walk, context == WEFT_CONTEXT_HYPERVISOR     ? "[hypervisor]"
                      : context == WEFT_CONTEXT_GUEST_KERNEL ? "[guest kernel]"
                      : context == WEFT_CONTEXT_GUEST_USER   ? "[guest user]"
                      : context == WEFT_CONTEXT_GUEST        ? "[guest]"
                                                             : "[unknown]");
}

/* Returns how many of the chain's words are addresses. */
static guint
walk_chain (Walk *walk, guint64 context, const WeftSlice *chain, guint user_limit)
{
  guint n_addresses = 0;

  for (guint start = 0, end = 0; start < chain->length; start = ++end)
    {
      while (end < chain->length &&
             _weft_load (chain->data + 8 * (gsize) end, 8, chain->swap) < WEFT_CONTEXT_FIRST)
        end++;
      walk_context (walk, context, chain, start, end, user_limit);
      n_addresses += end - start;
      if (end < chain->length)
        context = _weft_slice_number (chain, end);
    }
  return n_addresses;
}

static guint64
get_context (const WeftPerfSample *sample)
{
  switch (sample->common.cpu_mode)
    {
    case WEFT_PERF_CPU_MODE_KERNEL:
      return WEFT_CONTEXT_KERNEL;
    case WEFT_PERF_CPU_MODE_USER:
      return WEFT_CONTEXT_USER;
    case WEFT_PERF_CPU_MODE_HYPERVISOR:
      return WEFT_CONTEXT_HYPERVISOR;
    case WEFT_PERF_CPU_MODE_GUEST_KERNEL:
      return WEFT_CONTEXT_GUEST_KERNEL;
    case WEFT_PERF_CPU_MODE_GUEST_USER:
      return WEFT_CONTEXT_GUEST_USER;
    default:
      return sample->ip >> 63 ? WEFT_CONTEXT_KERNEL : WEFT_CONTEXT_USER;
    }
}

/* The dynamic loader's entry points have no call frame information to say that they are that. */
static gboolean
ends_at_entry_point (Walk *walk)
{
  const char *name = weft_frame_get_name (
      walk->self->frames->frames->pdata[walk->stack->frames[walk->stack->n_frames - 1]]);

  return g_str_equal (name, "_start") || g_str_equal (name, "_dl_start_user");
}

static void
unwind (Walk *walk, WeftThreadState *state)
{
  WeftStep step = WEFT_STEP_CALLER;

  while (step == WEFT_STEP_CALLER)
    {
      const WeftCachedSite *cached = NULL;

      /* The trampoline is returned to, and never called. */
      if (state->machine == EM_AARCH64)
        cached = find (walk, walk->process, state->pc, TRUE);
      if (cached == NULL || (cached->flags & WEFT_SITE_SIGRETURN) == 0)
        cached = find (walk, walk->process, state->pc, state->pc_is_exact);
      if ((cached->flags & WEFT_SITE_UNMAPPED) && walk->n_user_frames > 0)
        {
          step = WEFT_STEP_LOST;
          break;
        }
      if (!push (walk->stack, cached))
        return;
      walk->n_user_frames++;
      if (cached->flags & WEFT_SITE_HASKELL)
        {
          walk->stack->end = WEFT_STACK_IN_HASKELL;
          return;
        }
      step = cached->flags & WEFT_SITE_SIGRETURN
                 ? _weft_unwind_aarch64_signal (state)
                 : _weft_unwind_step (_weft_site_get_rule (cached->site, state), state);
    }
  if (step == WEFT_STEP_LOST && !ends_at_entry_point (walk))
    walk->stack->end = WEFT_STACK_UNWIND_FAILED;
}

/* In call-stack mode the branch records are the calls that have not returned, newest first. */
static void
walk_branches (Walk *walk, const WeftPerfSample *sample)
{
  WeftSlice words = sample->branches;

  words.width = 8;
  if (walk->n_user_frames == 0 &&
      !push (walk->stack, find (walk, walk->process, _weft_slice_number (&words, 1), TRUE)))
    return;
  for (gsize i = 0;
       i < sample->branches.length &&
       push (walk->stack, find (walk, walk->process, _weft_slice_number (&words, 3 * i), TRUE));
       i++)
    continue;
  /* The hardware keeps 16 or 32 records. */
  if (sample->branches.length == 16 || sample->branches.length >= 32)
    walk->stack->end = WEFT_STACK_TOO_DEEP;
}

/* A killed recording does not name its machine, but each has its own set of registers. */
static guint
get_machine (WeftProcesses *self, const WeftPerfEvent *event)
{
  if (self->machine != 0)
    return self->machine;
  return event->user_regs_mask == 0xff0fff ? EM_X86_64
         : (guint32) event->user_regs_mask == G_MAXUINT32 && event->user_regs_mask >> 32 == 1
             ? EM_AARCH64
             : 0;
}

/* Fills in self->stack. @deferred is the user part of the chain if that came later, or NULL. */
const WeftStack *
_weft_processes_walk (WeftProcesses *self, WeftPerfProcess *process, const WeftPerfSample *sample,
                      const WeftSlice *deferred)
{
  const WeftPerfEvent *event = _weft_perf_any_get_event (&sample->common.any);
  WeftStack *stack = self->stack;
  Walk walk = { self, _weft_processes_get_memory (self, process), stack,
                sample->common.any.record.time, 0 };
  WeftSlice ip = _weft_slice_of_numbers (&sample->ip, 1);
  guint64 context = get_context (sample);
  gboolean has_calls =
      sample->branches.length > 0 && (event->branch_sample_type & WEFT_BRANCH_CALL_STACK) != 0;
  gboolean has_copy = sample->user_stack.data != NULL && sample->user_abi != 0;
  WeftThreadState state;
  gboolean can_unwind =
      has_copy && sample->user_abi == ABI_64 &&
      _weft_thread_state_init (&state, get_machine (self, event), event->user_regs_mask,
                               &sample->user_regs, &sample->user_stack);
  guint user_limit = can_unwind ? 0 : has_calls ? 1 : G_MAXUINT;
  guint n_addresses;

  /* The copy is read from its start upwards, one dependent load after another. */
  for (guint at = 0; can_unwind && at < MIN (sample->user_stack.length, 1024); at += 64)
    __builtin_prefetch (sample->user_stack.data + at);
  stack->n_frames = 0;
  stack->end = WEFT_STACK_WHOLE;
  stack->leaf = NULL;

  /* The chain of a sample in the kernel may hold only the user part. */
  if (context != WEFT_CONTEXT_USER && sample->callchain.length > 0 &&
      _weft_slice_number (&sample->callchain, 0) == WEFT_CONTEXT_USER && sample->ip != 0)
    walk_context (&walk, context, &ip, 0, 1, 0);
  n_addresses = walk_chain (&walk, context, &sample->callchain, user_limit);
  if (stack->n_frames == 0 && (sample->common.any.present & WEFT_PERF_SAMPLE_HAS_IP))
    walk_context (&walk, context, &ip, 0, 1, MIN (user_limit, 1));
  if (deferred != NULL)
    walk_chain (&walk, WEFT_CONTEXT_USER, deferred, user_limit);

  if (can_unwind)
    unwind (&walk, &state);
  else if (has_calls)
    walk_branches (&walk, sample);
  else if (has_copy && walk.n_user_frames <= 1)
    stack->end = WEFT_STACK_UNWIND_FAILED;
  else if (stack->end == WEFT_STACK_WHOLE &&
           n_addresses == (event->max_stack > 0 ? event->max_stack : DEFAULT_MAX_CHAIN))
    stack->end = WEFT_STACK_TOO_DEEP;

  if (stack->n_frames == 0)
    push_label (&walk, "[unknown]");
  if (stack->end != WEFT_STACK_WHOLE)
    {
      if (self->truncated_frame == G_MAXUINT)
        self->truncated_frame = _weft_frame_table_add_label (self->frames, "[truncated]");
      stack->frames[stack->n_frames++] = self->truncated_frame;
    }
  return stack;
}
