/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <fcntl.h>

#include <glib/gi18n-lib.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "weft-child-private.h"

static const int stop_signals[] = { SIGHUP, SIGINT, SIGTERM };

/* GLib has reset them, which would undo nohup. */
static void
restore_signals (gpointer actions)
{
  for (guint i = 0; i < G_N_ELEMENTS (stop_signals); i++)
    if (((struct sigaction *) actions)[i].sa_handler == SIG_IGN)
      (void) signal (stop_signals[i], SIG_IGN);
}

gboolean
_weft_child_start (WeftChild *self, const WeftPlan *plan, gboolean records_to_stdout,
                   GError **error)
{
  struct sigaction actions[G_N_ELEMENTS (stop_signals)];
  int output = records_to_stdout ? fcntl (STDERR_FILENO, F_DUPFD_CLOEXEC, 3) : -1;
  const char *directory = plan->directory != NULL ? g_file_peek_path (plan->directory) : NULL;
  gboolean has_started;

  for (guint i = 0; i < G_N_ELEMENTS (stop_signals); i++)
    sigaction (stop_signals[i], NULL, &actions[i]);
  has_started =
      g_spawn_async_with_fds (directory, plan->command, plan->environment,
                              G_SPAWN_SEARCH_PATH_FROM_ENVP | G_SPAWN_DO_NOT_REAP_CHILD |
                                  G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN,
                              restore_signals, actions, &self->pid, -1, output, -1, error);

  if (output >= 0)
    close (output);
  if (has_started)
    self->fd = (int) syscall (SYS_pidfd_open, self->pid, 0);
  return has_started;
}

static gboolean
reap (WeftChild *self, int flags)
{
  int status = 0;
  GPid found = self->pid != 0 ? waitpid (self->pid, &status, flags) : 0;

  if (found > 0)
    self->exit_status = WIFSIGNALED (status) ? 128 + WTERMSIG (status) : WEXITSTATUS (status);
  if (found > 0 || (found < 0 && errno == ECHILD))
    self->pid = 0;
  return self->pid == 0;
}

/* While another thread traces the command, waitpid() would take its stops too. */
gboolean
_weft_child_has_ended (WeftChild *self)
{
  siginfo_t state = { 0 };

  if (self->pid != 0 && waitid (P_PID, self->pid, &state, WEXITED | WNOHANG | WNOWAIT) == 0 &&
      state.si_code != CLD_EXITED && state.si_code != CLD_KILLED && state.si_code != CLD_DUMPED)
    return FALSE;
  return reap (self, WNOHANG);
}

/* A terminal's Ctrl-C has reached the command already, and a second would keep a Haskell program
 * from finishing its eventlog. So it gets a moment first, and is never killed. */
void
_weft_child_end (WeftChild *self, WeftPlan *plan)
{
  static const struct
  {
    int signal;
    int tenths;
  } steps[] = { { 0, 5 }, { SIGINT, 30 }, { SIGTERM, 20 } };

  for (guint i = 0; i < G_N_ELEMENTS (steps) && !_weft_child_has_ended (self); i++)
    {
      kill (self->pid, steps[i].signal);
      for (int left = steps[i].tenths; left > 0 && !_weft_child_has_ended (self); left--)
        poll (&(struct pollfd){ self->fd, POLLIN }, 1, 100);
    }
  if (self->pid != 0)
    _weft_plan_take_notice (
        plan, "still-running",
        g_strdup_printf (_ ("the command has not ended, and runs on as process %d"), self->pid),
        NULL);
}

/* Waits for as long as it runs, so that it leaves no zombie. */
void
_weft_child_clear (WeftChild *self)
{
  while (!reap (self, 0))
    continue;
  if (self->fd >= 0)
    close (self->fd);
}
