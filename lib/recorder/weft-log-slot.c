/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include "weft-log-slot-private.h"

/* A child of forkProcess opens the path that its parent was given with -ol, and so does any Haskell
 * program that inherits GHCRTS. Each would truncate the log of the one before.
 *
 * So the runtimes are given a hidden path, the slot, whose file is under a lease. The kernel makes
 * whoever opens that file wait until the lease is given up. Meanwhile the file gets its lasting
 * name, and a fresh one takes its place. The lease ends with this process, however that ends. */

/* It is sent to the watcher alone, and would do no harm elsewhere. */
#define LEASE_SIGNAL SIGURG

struct _WeftLogSlot
{
  char *first_log;
  char *path;
  int fd; /* of the file in the slot, or -1 */
  guint n_logs;
  GThread *watcher;
  GAsyncQueue *readiness; /* the watcher's one word that it has tried for the first lease */
  GCancellable *stop;
};

/* "perf.eventlog" is followed by "perf.2.eventlog". */
char *
_weft_name_later_log (const char *first_log, guint number)
{
  const char *suffix = g_str_has_suffix (first_log, ".eventlog") ? ".eventlog" : "";

  return g_strdup_printf ("%.*s.%u%s", (int) (strlen (first_log) - strlen (suffix)), first_log,
                          number, suffix);
}

/* It fails with EAGAIN if a runtime has opened the slot already. */
static gboolean
take_lease (WeftLogSlot *self)
{
  self->fd = open (self->path, O_RDONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
  return self->fd >= 0 &&
         fcntl (self->fd, F_SETOWN_EX, &(struct f_owner_ex){ F_OWNER_TID, gettid () }) == 0 &&
         fcntl (self->fd, F_SETSIG, LEASE_SIGNAL) == 0 &&
         fcntl (self->fd, F_SETLEASE, F_RDLCK) == 0;
}

static void
release (WeftLogSlot *self)
{
  if (self->fd < 0)
    return;
  fcntl (self->fd, F_SETLEASE, F_UNLCK);
  close (self->fd);
  self->fd = -1;
}

/* The first file has had its lasting name all along, as a second link. */
static gboolean
vacate (WeftLogSlot *self)
{
  g_autofree char *name = _weft_name_later_log (self->first_log, self->n_logs + 1);
  g_autofree char *old = g_strconcat (name, ".old", NULL);
  gboolean is_vacant;

  if (self->n_logs > 0)
    g_rename (name, old);
  is_vacant = (self->n_logs == 0 ? g_unlink (self->path) : g_rename (self->path, name)) == 0;
  g_atomic_int_add (&self->n_logs, is_vacant);
  release (self);
  return is_vacant;
}

static gboolean
refill (WeftLogSlot *self)
{
  while (vacate (self))
    {
      if (take_lease (self))
        return TRUE;
      if (errno != EAGAIN)
        break;
    }
  return FALSE;
}

static gpointer
watch (gpointer data)
{
  WeftLogSlot *self = data;
  struct pollfd sources[2] = { { .events = POLLIN }, { .events = POLLIN } };
  struct signalfd_siginfo signal;
  gboolean has_lease;
  sigset_t signals;

  sigemptyset (&signals);
  sigaddset (&signals, LEASE_SIGNAL);
  pthread_sigmask (SIG_BLOCK, &signals, NULL);
  sources[0].fd = signalfd (-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
  sources[1].fd = g_cancellable_get_fd (self->stop);
  has_lease = sources[0].fd >= 0 && take_lease (self);
  g_async_queue_push (self->readiness, GINT_TO_POINTER (1 + has_lease));
  while (has_lease && !g_cancellable_is_cancelled (self->stop))
    if (poll (sources, G_N_ELEMENTS (sources), -1) > 0 &&
        read (sources[0].fd, &signal, sizeof signal) > 0 && fcntl (self->fd, F_GETLEASE) == F_UNLCK)
      has_lease = refill (self);
  release (self);
  g_cancellable_release_fd (self->stop);
  if (sources[0].fd >= 0)
    close (sources[0].fd);
  return NULL;
}

/* @first_log must exist, and not be open for writing. Returns NULL on a file system without links
 * or leases. */
WeftLogSlot *
_weft_log_slot_new (const char *first_log)
{
  g_autofree char *folder = g_path_get_dirname (first_log);
  g_autofree char *path = g_strdup_printf ("%s/.weft-%08x", folder, g_random_int ());
  WeftLogSlot *self;

  if (link (first_log, path) != 0)
    return NULL;
  self = g_new (WeftLogSlot, 1);
  *self = (WeftLogSlot){ .first_log = g_strdup (first_log),
                         .path = g_steal_pointer (&path),
                         .fd = -1,
                         .readiness = g_async_queue_new (),
                         .stop = g_cancellable_new () };
  self->watcher = g_thread_new ("weft-log-slot", watch, self);
  if (GPOINTER_TO_INT (g_async_queue_pop (self->readiness)) == 1)
    g_clear_pointer (&self, _weft_log_slot_free);
  return self;
}

const char *
_weft_log_slot_get_path (const WeftLogSlot *self)
{
  return self->path;
}

/* How many runtimes have opened the slot so far. */
guint
_weft_log_slot_get_n_logs (WeftLogSlot *self)
{
  return g_atomic_int_get (&self->n_logs);
}

void
_weft_log_slot_free (WeftLogSlot *self)
{
  g_cancellable_cancel (self->stop);
  g_thread_join (self->watcher);
  g_unlink (self->path);
  g_object_unref (self->stop);
  g_async_queue_unref (self->readiness);
  g_free (self->path);
  g_free (self->first_log);
  g_free (self);
}
