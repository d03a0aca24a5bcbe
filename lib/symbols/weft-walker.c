/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-haskell-chain-private.h"
#include "weft-perf-header-private.h"
#include "weft-walker-private.h"

/* Turns a sample into frames: from its call chain, its copied stack or its branch records. */

#define DEFAULT_MAX_CHAIN 127
#define ABI_32 1

struct _WeftWalker
{
  WeftNamer *namer;
  const WeftMachine *machine;
  guint truncated_frame;
  WeftSiteCache cache;
};

typedef struct
{
  WeftWalker *self;
  WeftSiteLookup sites;
  WeftStack *stack;
} Walk;

/* Borrows @namer and @machine. */
WeftWalker *
_weft_walker_new (WeftNamer *namer, const WeftMachine *machine)
{
  WeftWalker *self = g_new0 (WeftWalker, 1);

  self->namer = namer;
  self->machine = machine;
  self->truncated_frame = G_MAXUINT;
  _weft_site_cache_init (&self->cache, namer);
  return self;
}

void
_weft_walker_free (WeftWalker *self)
{
  _weft_site_cache_clear (&self->cache);
  g_free (self);
}

/* For an address in user code. */
const WeftSite *
_weft_walker_find_site (WeftWalker *self, const WeftSnapshot *snapshot, guint64 address,
                        guint64 time)
{
  WeftSiteLookup sites = _weft_site_cache_begin (&self->cache, snapshot, time);

  return _weft_site_lookup_find_user (&sites, address)->site;
}

void
_weft_walker_prefetch (WeftWalker *self, const WeftSnapshot *snapshot, guint64 address)
{
  __builtin_prefetch (_weft_site_cache_get_slot (&self->cache, address, snapshot->user_version));
}

/* Whether the user code at @address is just one named @frame, which needs no special care. */
gboolean
_weft_walker_find_plain_frame (WeftWalker *self, const WeftSnapshot *snapshot, guint64 address,
                               guint64 time, guint *frame)
{
  WeftSiteLookup sites = _weft_site_cache_begin (&self->cache, snapshot, time);
  const WeftCachedSite *cached = _weft_site_lookup_find_user (&sites, address);

  *frame = cached->frame;
  return cached->flags == 0;
}

static void
push_label (Walk *walk, const char *label)
{
  WeftStack *stack = walk->stack;
  guint frame = _weft_frame_table_add_label (walk->self->namer->frames, label);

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

static inline gboolean
push_user (WeftStack *stack, const WeftCachedSite *cached)
{
  if (stack->n_frames == 0)
    stack->leaf = cached->site;
  if ((cached->flags & WEFT_SITE_UNMAPPED) == 0 || stack->root == NULL)
    stack->root = cached->site;
  stack->n_unmapped_sites += (cached->flags & WEFT_SITE_UNMAPPED) != 0;
  stack->n_user_sites++;
  return push (stack, cached);
}

/* A return address may be the next function's first, so the call before it is looked up. */
static inline const WeftCachedSite *
find (Walk *walk, guint64 address, gboolean is_exact)
{
  return _weft_site_lookup_find_user (&walk->sites, address - !is_exact);
}

static void
walk_kernel_chain (Walk *walk, const WeftSlice *chain, guint start, guint end)
{
  WeftStack *stack = walk->stack;

  for (guint i = start; i < end; i++)
    {
      const WeftCachedSite *cached = _weft_site_lookup_find_kernel (
          &walk->sites, _weft_slice_number (chain, i) - (i != start));

      if (stack->n_frames == 0)
        {
          stack->leaf = cached->site;
          stack->leaf_is_in_kernel = TRUE;
        }
      if (!push (stack, cached))
        return;
    }
}

/* The loop that most frames go through: return addresses that are in the cache and need no special
 * care. Returns the index of the first other word. */
static inline guint
push_known_callers (Walk *walk, const WeftSlice *chain, guint start, guint end)
{
  WeftWalker *self = walk->self;
  WeftStack *stack = walk->stack;
  guint32 version = walk->sites.snapshot->user_version;
  guint *out = stack->frames + stack->n_frames;
  const WeftCachedSite *last = NULL;
  const guint8 *words = chain->data;
  gboolean swap = chain->swap;
  guint i = start;

  for (end = MIN (end, start + WEFT_MAX_STACK_DEPTH - stack->n_frames); i < end; i++)
    {
      guint64 address = _weft_load (words + 8 * (gsize) i, 8, swap) - 1;
      const WeftCachedSite *cached = _weft_site_cache_get_slot (&self->cache, address, version);

      if (!_weft_cached_site_is (cached, address, version) ||
          (cached->flags & ~WEFT_SITE_UNNAMED) != 0)
        break;
      *out++ = cached->frame;
      last = cached;
    }
  if (last != NULL)
    stack->root = last->site;
  stack->n_frames += i - start;
  stack->n_user_sites += i - start;
  return i;
}

/* Haskell code uses the frame pointer for its own stack, so what the kernel found by following it
 * is junk. The same goes for the runtime's C code where it leaves that register alone. */
static void
walk_user_chain (Walk *walk, const WeftSlice *chain, guint start, guint end, guint limit)
{
  guint previous_flags = 0;

  for (guint i = start; i < end && walk->stack->n_user_sites < limit; i++)
    {
      const WeftCachedSite *cached =
          find (walk, _weft_slice_number (chain, i), walk->stack->n_user_sites == 0);

      if (G_UNLIKELY (previous_flags & WEFT_SITE_NEAR_HASKELL) &&
          ((previous_flags & WEFT_SITE_HASKELL) ||
           (cached->flags & (WEFT_SITE_UNMAPPED | WEFT_SITE_HASKELL))))
        {
          walk->stack->end = WEFT_STACK_IN_HASKELL;
          return;
        }
      if (!push_user (walk->stack, cached))
        return;
      previous_flags = cached->flags;
      if (previous_flags == 0 && limit == G_MAXUINT)
        i = push_known_callers (walk, chain, i + 1, end) - 1;
    }
  if ((previous_flags & WEFT_SITE_HASKELL) && limit > 1)
    walk->stack->end = WEFT_STACK_IN_HASKELL;
}

/* The dynamic loader's entry points have no call frame information to say that they are that. */
static gboolean
ends_at_entry_point (Walk *walk)
{
  const char *name = walk->stack->root->name;

  return g_str_equal (name, "_start") || g_str_equal (name, "_dl_start_user");
}

/* A function often has a frame of its own on top of the stack, which is no caller. */
static gboolean
is_own_frame (const WeftSite *running, const WeftSite *frame)
{
  return running != NULL && running->region == frame->region &&
         g_str_equal (running->name, frame->name);
}

/* The recorder has walked this chain: C frames, then the Haskell code that runs, then its stack. */
static void
walk_haskell_chain (Walk *walk, const WeftSlice *chain, guint start, guint end)
{
  guint64 last = _weft_slice_number (chain, end - 1);
  const WeftSite *running = NULL;
  gboolean is_in_haskell = FALSE;

  end -= last == WEFT_HASKELL_CHAIN_TOO_DEEP || last == WEFT_HASKELL_CHAIN_CUT;
  for (guint i = start; i < end; i++)
    {
      const WeftCachedSite *cached = find (walk, _weft_slice_number (chain, i), i == start);
      gboolean is_hidden = (i > start && (cached->flags & WEFT_SITE_BOOKKEEPING)) ||
                           is_own_frame (running, cached->site);

      running = !is_in_haskell && (cached->flags & WEFT_SITE_HASKELL) ? cached->site : NULL;
      is_in_haskell |= running != NULL;
      if (!is_hidden && !push_user (walk->stack, cached))
        return;
      /* Below this, a child of forkProcess has what is left of its parent's thread. */
      if (last == WEFT_HASKELL_CHAIN_CUT &&
          g_str_equal (cached->site->name, "rts_evalStableIOMain"))
        return;
    }
  if (last == WEFT_HASKELL_CHAIN_TOO_DEEP)
    walk->stack->end = WEFT_STACK_HASKELL_TOO_DEEP;
  else if (last == WEFT_HASKELL_CHAIN_CUT && is_in_haskell)
    walk->stack->end = WEFT_STACK_HASKELL_CUT;
  else if (last == WEFT_HASKELL_CHAIN_CUT &&
           (walk->stack->root == NULL || !ends_at_entry_point (walk)))
    walk->stack->end = WEFT_STACK_NO_UNWIND_TABLE;
}

static void
walk_context (Walk *walk, guint64 context, const WeftSlice *chain, guint start, guint end,
              guint user_limit)
{
  if (start == end || context == WEFT_CONTEXT_USER_DEFERRED)
    return;
  if (context == WEFT_CONTEXT_USER && walk->stack->source == WEFT_STACK_FROM_HASKELL_CHAIN)
    walk_haskell_chain (walk, chain, start, end);
  else if (context == WEFT_CONTEXT_USER)
    walk_user_chain (walk, chain, start, end, user_limit);
  else if (context == WEFT_CONTEXT_KERNEL)
    walk_kernel_chain (walk, chain, start, end);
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

static gboolean
is_in_unread_vdso (WeftSite *site, const WeftThreadState *state)
{
  return state->machine == EM_386 && site->region != NULL &&
         g_str_has_prefix (site->region->path, "[vdso") &&
         _weft_site_get_rule (site, state) == NULL;
}

/* Nothing keeps a copy of the 32-bit vdso. Its entry to the kernel is known by the call that its
 * return address follows, and its other functions mostly keep a frame pointer. */
static WeftStep
leave_unread_vdso (Walk *walk, WeftThreadState *state)
{
  guint64 sp = state->registers[state->sp_number];
  guint64 word;

  for (guint i = 0;
       i <= WEFT_VSYSCALL_PUSHES && _weft_thread_state_load (state, sp + 4ULL * i, &word); i++)
    {
      const WeftMap *map = _weft_space_lookup (&walk->sites.snapshot->user, word);

      if (map != NULL &&
          _weft_region_follows_vsyscall (map->region, word - map->start + map->offset))
        return _weft_unwind_vsyscall (state, i);
    }
  return _weft_unwind_step (NULL, state);
}

static void
unwind (Walk *walk, WeftThreadState *state)
{
  WeftStep step = WEFT_STEP_CALLER;
  gboolean lacks_table = FALSE;

  if (state->machine == EM_AARCH64)
    _weft_thread_state_set_extent (state, _weft_space_get_end (&walk->sites.snapshot->user));
  while (step == WEFT_STEP_CALLER)
    {
      const WeftCachedSite *cached = NULL;

      /* The trampoline is returned to, and never called. */
      if (state->machine == EM_AARCH64)
        cached = find (walk, state->pc, TRUE);
      if (cached == NULL || (cached->flags & WEFT_SITE_SIGRETURN) == 0)
        cached = find (walk, state->pc, state->pc_is_exact);
      if ((cached->flags & WEFT_SITE_UNMAPPED) && walk->stack->n_user_sites > 0)
        {
          step = WEFT_STEP_LOST;
          break;
        }
      if (!push_user (walk->stack, cached))
        return;
      if (cached->flags & WEFT_SITE_HASKELL)
        {
          walk->stack->end = WEFT_STACK_IN_HASKELL;
          return;
        }
      lacks_table = is_in_unread_vdso (cached->site, state);
      if (lacks_table)
        step = leave_unread_vdso (walk, state);
      else if (cached->flags & WEFT_SITE_SIGRETURN)
        step = _weft_unwind_aarch64_signal (state);
      else if ((cached->flags & WEFT_SITE_PYTHON_STUB) && !state->pc_is_exact)
        step = _weft_unwind_python_stub (state);
      else
        step = _weft_unwind_step (_weft_site_get_rule (cached->site, state), state);
    }
  if (step == WEFT_STEP_LOST && !ends_at_entry_point (walk))
    walk->stack->end = lacks_table ? WEFT_STACK_NO_UNWIND_TABLE : WEFT_STACK_UNWIND_FAILED;
}

/* In call-stack mode the branch records are the calls that have not returned, newest first. */
static void
walk_branches (Walk *walk, const WeftPerfSample *sample)
{
  WeftSlice words = sample->branches;

  words.width = 8;
  if (walk->stack->n_user_sites == 0 &&
      !push_user (walk->stack, find (walk, _weft_slice_number (&words, 1), TRUE)))
    return;
  for (gsize i = 0; i < sample->branches.length &&
                    push_user (walk->stack, find (walk, _weft_slice_number (&words, 3 * i), TRUE));
       i++)
    continue;
  if (sample->branches.length >= walk->self->machine->n_branch_records)
    walk->stack->end = WEFT_STACK_TOO_DEEP;
}

/* A killed recording does not name its machine, but each has its own set of registers. */
static guint
get_machine (WeftWalker *self, const WeftPerfEvent *event, const WeftPerfSample *sample)
{
  guint machine = self->machine->elf_machine;

  if (machine == 0 && event->user_regs_mask == 0xff0fff)
    machine = EM_X86_64;
  else if (machine == 0 && event->user_regs_mask == 0x1ffffffff)
    machine = EM_AARCH64;
  if (sample->user_abi == ABI_32)
    return machine == EM_X86_64 || machine == EM_386 ? EM_386 : 0;
  return machine;
}

/* Walks the addresses that the kernel has found, and returns whether they reached its limit. */
static gboolean
walk_chains (Walk *walk, const WeftPerfSample *sample, const WeftSlice *deferred, guint user_limit)
{
  const WeftPerfEvent *event = _weft_perf_any_get_event (&sample->common.any);
  guint max_chain = event->max_stack > 0 ? event->max_stack : DEFAULT_MAX_CHAIN;
  WeftSlice ip = _weft_slice_of_numbers (&sample->ip, 1);
  guint64 context = get_context (sample);
  /* A deferred chain is the whole user part, with the sample's own address if that is in it. */
  gboolean has_deferred = deferred != NULL && deferred->length > 0;
  guint own_limit = has_deferred ? 0 : user_limit;
  gboolean is_full;

  /* The chain of a sample in the kernel may hold only the user part. */
  if (context != WEFT_CONTEXT_USER && sample->callchain.length > 0 &&
      _weft_slice_number (&sample->callchain, 0) == WEFT_CONTEXT_USER && sample->ip != 0)
    walk_context (walk, context, &ip, 0, 1, 0);
  is_full = walk_chain (walk, context, &sample->callchain, own_limit) == max_chain;
  if (walk->stack->n_frames == 0 && (sample->common.any.present & WEFT_PERF_SAMPLE_HAS_IP))
    walk_context (walk, context, &ip, 0, 1, MIN (own_limit, 1));
  if (has_deferred)
    is_full |= walk_chain (walk, WEFT_CONTEXT_USER, deferred, user_limit) == max_chain;
  return is_full;
}

/* Fills in @stack, whose frames have room for WEFT_MAX_STACK_DEPTH and one more. @deferred is the
 * user part of the chain if that came later, or NULL. */
void
_weft_walker_walk (WeftWalker *self, const WeftSnapshot *snapshot, const WeftPerfSample *sample,
                   const WeftSlice *deferred, WeftStack *stack)
{
  const WeftPerfEvent *event = _weft_perf_any_get_event (&sample->common.any);
  Walk walk = { self,
                _weft_site_cache_begin (&self->cache, snapshot, sample->common.any.record.time),
                stack };
  gboolean has_calls =
      sample->branches.length > 0 && (event->branch_sample_type & WEFT_BRANCH_CALL_STACK) != 0;
  gboolean has_copy = sample->user_stack.data != NULL && sample->user_abi != 0;
  WeftThreadState state;
  gboolean can_unwind =
      has_copy &&
      _weft_thread_state_init (&state, get_machine (self, event, sample), event->user_regs_mask,
                               &sample->user_regs, &sample->user_stack);
  gboolean is_full;

  /* The copy is read from its start upwards, one dependent load after another. */
  for (guint at = 0; can_unwind && at < MIN (sample->user_stack.length, 1024); at += 64)
    __builtin_prefetch (sample->user_stack.data + at);
  *stack = (WeftStack){ .frames = stack->frames };
  if (event->signal_data == WEFT_HASKELL_CHAIN_SIGNATURE)
    stack->source = WEFT_STACK_FROM_HASKELL_CHAIN;
  is_full = walk_chains (&walk, sample, deferred, can_unwind ? 0 : has_calls ? 1 : G_MAXUINT);

  if (can_unwind)
    {
      stack->source = WEFT_STACK_FROM_COPY;
      unwind (&walk, &state);
    }
  else if (has_calls)
    {
      stack->source = WEFT_STACK_FROM_BRANCHES;
      walk_branches (&walk, sample);
    }
  else if (has_copy && stack->n_user_sites <= 1)
    {
      stack->end = WEFT_STACK_UNKNOWN_MACHINE;
    }
  else if (sample->callchain.length > 0 && stack->source != WEFT_STACK_FROM_HASKELL_CHAIN)
    {
      stack->source = WEFT_STACK_FROM_CHAIN;
      if (is_full && stack->end == WEFT_STACK_WHOLE)
        stack->end = WEFT_STACK_TOO_DEEP;
    }

  if (stack->end == WEFT_STACK_HASKELL_CUT && event->type == WEFT_PERF_PMU_TRACEPOINT)
    stack->end = WEFT_STACK_HASKELL_NOT_COPIED;
  stack->depends_on_time = walk.sites.depends_on_time;
  if (stack->n_frames == 0)
    push_label (&walk, "[unknown]");
  if (stack->end != WEFT_STACK_WHOLE)
    {
      if (self->truncated_frame == G_MAXUINT)
        self->truncated_frame = _weft_frame_table_add_label (self->namer->frames, "[truncated]");
      stack->frames[stack->n_frames++] = self->truncated_frame;
    }
}
