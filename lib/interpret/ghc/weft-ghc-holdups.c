/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-holdups-private.h"

/* A collection begins when every capability has stopped, and a thread stops only where it
 * allocates. So a sync waits for the last run to end: a loop that does not allocate, an unsafe
 * foreign call, or a thread whose kernel thread has no processor. In a join, the samples and
 * switches of the capability's holder tell which. */

/* A thread that has had its processor for this long without stopping is to blame, however long it
 * was preempted too. */
#define AMPLE_NANOSECONDS 5000000

/* What a capability's holder has done during the present sync. */
typedef struct
{
  guint number;
  guint64 sync; /* for which the rest was last reset */
  guint64 counted_until;
  gboolean has_arrived; /* it is ready to collect */
  guint64 asleep;
  guint64 preempted;
  int switch_stack; /* plus one: from its last switch, even one before the sync */

  /* Its commonest leaf among the samples, by Boyer and Moore's majority vote. */
  guint leaf;
  guint n_votes;
  int sampled_stack;
} Cap;

struct _WeftGhcHoldups
{
  WeftGhcProgram *program;
  WeftGhcTasks *tasks; /* only in a join */
  GPtrArray *caps;
  gboolean is_syncing;
  guint64 sync; /* counts from 1, so that a new Cap is reset when it is first reached */
  guint64 start;

  /* Of the last run to end. */
  GString *name;
  guint64 duration; /* within the sync */
  WeftSpanFlags flags;
  int stack;
};

WeftGhcHoldups *
_weft_ghc_holdups_new (WeftGhcProgram *program)
{
  WeftGhcHoldups *self = g_new (WeftGhcHoldups, 1);

  *self = (WeftGhcHoldups){ .program = program,
                            .caps = _weft_ghc_caps_new (),
                            .sync = 1,
                            .name = g_string_new (NULL),
                            .stack = -1 };
  return self;
}

void
_weft_ghc_holdups_free (WeftGhcHoldups *self)
{
  g_ptr_array_unref (self->caps);
  g_string_free (self->name, TRUE);
  g_free (self);
}

void
_weft_ghc_holdups_join (WeftGhcHoldups *self, WeftGhcTasks *tasks)
{
  self->tasks = tasks;
}

static Cap *
reach_cap (WeftGhcHoldups *self, guint number)
{
  Cap *cap = _weft_ghc_caps_reach (self->caps, number, sizeof (Cap));

  if (cap->sync != self->sync)
    *cap = (Cap){ .number = number,
                  .sync = self->sync,
                  .counted_until = self->start,
                  .switch_stack = cap->switch_stack,
                  .sampled_stack = -1 };
  return cap;
}

/* Books the time up to @time under the holder's present state. */
static Cap *
count (WeftGhcHoldups *self, guint number, guint64 time)
{
  Cap *cap = reach_cap (self, number);
  const WeftGhcTask *holder =
      self->tasks != NULL ? _weft_ghc_tasks_get_cap (self->tasks, number)->holder : NULL;

  if (holder == NULL || !self->is_syncing || cap->has_arrived || time <= cap->counted_until)
    return cap;
  if (holder->kernel.state == WEFT_SPAN_KIND_BLOCKED)
    cap->asleep += time - cap->counted_until;
  else if (holder->kernel.state == WEFT_SPAN_KIND_PREEMPTED)
    cap->preempted += time - cap->counted_until;
  cap->counted_until = time;
  return cap;
}

/* For the first request of a pause. */
void
_weft_ghc_holdups_begin (WeftGhcHoldups *self, guint64 time)
{
  self->is_syncing = TRUE;
  self->sync++;
  self->start = time;
  self->duration = 0;
}

/* For a task whose state is about to change. @stack is where it leaves its processor, or -1. */
void
_weft_ghc_holdups_note_switch (WeftGhcHoldups *self, const WeftGhcTask *task, guint64 time,
                               int stack)
{
  Cap *cap;

  if (task->cap->holder != task)
    return;
  cap = count (self, task->cap->number, time);
  /* Of its stacks during a sync, one that it has slept in for most of its own time stays. */
  if (stack >= 0 &&
      (!self->is_syncing || 2 * cap->asleep + cap->preempted <= time - MIN (time, self->start)))
    cap->switch_stack = stack + 1;
}

/* For a sample of a task that runs a thread during a sync. */
void
_weft_ghc_holdups_note_sample (WeftGhcHoldups *self, const WeftGhcTask *task, guint leaf, int stack)
{
  Cap *cap = reach_cap (self, task->cap->number);

  if (cap->n_votes == 0)
    {
      cap->leaf = leaf;
      cap->sampled_stack = stack;
    }
  if (cap->leaf == leaf)
    cap->n_votes++;
  else
    cap->n_votes--;
}

/* For a run that is about to end during a sync. */
void
_weft_ghc_holdups_note_stop (WeftGhcHoldups *self, const WeftGhcRun *run, guint64 time)
{
  const Cap *cap = count (self, run->cap, time);
  guint64 own_time;

  self->duration = time - MIN (time, MAX (run->since, self->start));
  g_string_assign (self->name, _weft_ghc_names_get_thread (self->program->names, run->thread));
  self->flags = WEFT_SPAN_FLAGS_NONE;
  self->stack = cap->sampled_stack;
  own_time = self->duration - MIN (self->duration, cap->preempted);
  if (cap->preempted > self->duration / 2 && own_time < AMPLE_NANOSECONDS)
    {
      self->flags = WEFT_SPAN_FLAGS_WAKER_PREEMPTED;
    }
  else if (cap->asleep > own_time / 2)
    {
      self->flags = WEFT_SPAN_FLAGS_WAKER_ASLEEP;
      self->stack = cap->switch_stack - 1;
    }
}

/* For a capability, other than the leader, that is ready to collect. */
void
_weft_ghc_holdups_note_arrival (WeftGhcHoldups *self, guint cap, guint64 time)
{
  if (self->tasks != NULL)
    count (self, cap, time)->has_arrived = TRUE;
}

static gboolean
was_any_preempted (WeftGhcHoldups *self, guint64 time, guint64 least)
{
  const GPtrArray *caps = self->tasks != NULL ? _weft_ghc_tasks_get_caps (self->tasks) : NULL;

  for (guint i = 0; caps != NULL && i < caps->len; i++)
    if (caps->pdata[i] != NULL &&
        count (self, ((const WeftGhcCap *) caps->pdata[i])->number, time)->preempted > least)
      return TRUE;
  return FALSE;
}

/* A thread is to blame if its run took most of the wait. Otherwise the wait was for the kernel to
 * run a capability's worker. Adds to @flags what the kernel has to do with it. */
WeftLink
_weft_ghc_holdups_end (WeftGhcHoldups *self, guint64 begin, guint64 end, WeftSpanFlags *flags)
{
  WeftLink link = WEFT_NO_LINK;

  if (self->duration > (end - begin) / 2)
    {
      link.waker = self->name->str;
      link.waker_stack = self->stack;
      *flags |= self->flags;
    }
  else if (was_any_preempted (self, end, (end - begin) / 2))
    {
      *flags |= WEFT_SPAN_FLAGS_WAKER_PREEMPTED;
    }
  self->is_syncing = FALSE;
  return link;
}
