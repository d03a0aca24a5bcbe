/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#define WEFT_MAX_WORKERS 256

/* A piece of work, as the first member of its own data. @worker tells the threads apart, and is
 * less than the pool's size. */
typedef struct _WeftWork WeftWork;

struct _WeftWork
{
  void (*run) (WeftWork *self, guint worker);
  GList link;
  gboolean is_done;
};

/* The threads that work for one job. The thread that owns the pool is worker 0: it works whenever
 * it would have to wait, so a pool of one starts no thread. Work begins in the order in which it
 * was pushed. */
typedef struct _WeftPool WeftPool;

gboolean _weft_job_count_workers (WeftJob *job, guint *n_workers, GError **error);

WeftPool *_weft_pool_new (guint n_workers);
void _weft_pool_free (WeftPool *self);
void _weft_pool_push (WeftPool *self, WeftWork *work);
void _weft_pool_wait (WeftPool *self, WeftWork *work);
void _weft_pool_drain (WeftPool *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftPool, _weft_pool_free)
