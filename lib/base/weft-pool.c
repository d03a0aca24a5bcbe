/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <sched.h>

#include "weft-pool-private.h"

/* GThreadPool would not do: its owner cannot take part, and its threads have no numbers by which to
 * find their caches. */

/* Work holds on to its input, so only this much may wait for each thread. */
#define BACKLOG_PER_THREAD 4

struct _WeftPool
{
  guint max_threads;
  GPtrArray *threads;

  GMutex lock; /* for what follows, and for each work's link and is_done */
  GCond has_work;
  GCond has_result;
  GQueue waiting;
  guint n_running;
  guint n_idle;
  guint n_numbered;
  gboolean is_closed;
};

/* GLib 2.74 counts the machine's cores, whether or not the process may use them. */
static guint
count_usable_cores (void)
{
  cpu_set_t cores;

  return sched_getaffinity (0, sizeof cores, &cores) == 0 ? (guint) CPU_COUNT (&cores)
                                                          : g_get_num_processors ();
}

/* Reads the job's option "workers". */
gboolean
_weft_job_count_workers (WeftJob *job, guint *n_workers, GError **error)
{
  const char *option = weft_job_get_option (job, "workers");
  guint64 wanted = count_usable_cores ();

  if (option != NULL && !g_ascii_string_to_unsigned (option, 10, 1, G_MAXUINT64, &wanted, NULL))
    {
      g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                           _ ("the option “workers” takes a whole number from 1"));
      return FALSE;
    }
  *n_workers = MIN (wanted, WEFT_MAX_WORKERS);
  return TRUE;
}

WeftPool *
_weft_pool_new (guint n_workers)
{
  WeftPool *self = g_new0 (WeftPool, 1);

  self->max_threads = n_workers - 1;
  self->threads = g_ptr_array_new ();
  g_mutex_init (&self->lock);
  g_cond_init (&self->has_work);
  g_cond_init (&self->has_result);
  return self;
}

/* Finishes all work first. */
void
_weft_pool_free (WeftPool *self)
{
  _weft_pool_drain (self);
  g_mutex_lock (&self->lock);
  self->is_closed = TRUE;
  g_cond_broadcast (&self->has_work);
  g_mutex_unlock (&self->lock);
  for (guint i = 0; i < self->threads->len; i++)
    g_thread_join (self->threads->pdata[i]);
  g_ptr_array_unref (self->threads);
  g_cond_clear (&self->has_work);
  g_cond_clear (&self->has_result);
  g_mutex_clear (&self->lock);
  g_free (self);
}

/* The caller has the lock. Returns FALSE if no work is waiting. */
static gboolean
run_next (WeftPool *self, guint worker)
{
  GList *link = g_queue_pop_head_link (&self->waiting);
  WeftWork *work = link != NULL ? link->data : NULL;

  if (work == NULL)
    return FALSE;
  self->n_running++;
  g_mutex_unlock (&self->lock);
  work->run (work, worker);
  g_mutex_lock (&self->lock);
  self->n_running--;
  work->is_done = TRUE;
  return TRUE;
}

static gpointer
serve (gpointer data)
{
  WeftPool *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  guint worker = ++self->n_numbered;

  while (!self->is_closed)
    if (run_next (self, worker))
      {
        g_cond_signal (&self->has_result);
      }
    else
      {
        self->n_idle++;
        g_cond_wait (&self->has_work, &self->lock);
        self->n_idle--;
      }
  return NULL;
}

/* If the system has no more threads to give, those that there are do the work. */
static void
add_thread (WeftPool *self)
{
  GThread *thread = g_thread_try_new ("weft-worker", serve, self, NULL);

  if (thread != NULL)
    g_ptr_array_add (self->threads, thread);
  else
    self->max_threads = self->threads->len;
}

/* @work must last until it has been waited for. A thread is started only when work piles up, so a
 * small input needs none. */
void
_weft_pool_push (WeftPool *self, WeftWork *work)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  work->link = (GList){ work };
  work->is_done = FALSE;
  g_queue_push_tail_link (&self->waiting, &work->link);
  if (self->waiting.length > self->n_idle + 1 && self->threads->len < self->max_threads)
    add_thread (self);
  if (self->n_idle > 0)
    g_cond_signal (&self->has_work);
  while (self->waiting.length > BACKLOG_PER_THREAD * self->max_threads)
    run_next (self, 0);
}

/* Returns when @work, which has been pushed, is done. */
void
_weft_pool_wait (WeftPool *self, WeftWork *work)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (!work->is_done)
    if (!run_next (self, 0))
      g_cond_wait (&self->has_result, &self->lock);
}

/* Returns when all work is done. */
void
_weft_pool_drain (WeftPool *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (self->waiting.length + self->n_running > 0)
    if (!run_next (self, 0))
      g_cond_wait (&self->has_result, &self->lock);
}
