/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib-unix.h>
#include <glib/gi18n-lib.h>

#include "weft-child-private.h"
#include "weft-haskell-stacks-private.h"
#include "weft-kernel-private.h"
#include "weft-log-support-private.h"
#include "weft-outputs-private.h"
#include "weft-session-private.h"
#include "weft-system-private.h"
#include "weft-tee-private.h"
#include "weft-wake-ups-private.h"

#define ROUND_MILLISECONDS 100
/* A reader holds records back for two rounds, so that many follow the last record. */
#define N_TRAILING_ROUNDS 2
#define PIPE_SIZE (1 << 20)

/* What only the session's thread sees. */
typedef struct
{
  WeftSession *session;
  WeftPlan *plan;
  WeftCounters counters;
  WeftOutputs outputs;
  WeftChild child;
  WeftTee tee;
  WeftWakeUps wake_ups;
  WeftHaskellStacks *haskell; /* or NULL */
  guint64 start_time;
} Run;

static void
take_record (const struct perf_event_header *record, gpointer data)
{
  Run *self = data;

  if (!_weft_wake_ups_hold (&self->wake_ups, record))
    _weft_tee_add_record (record, &self->tee);
}

/* Returns whether there was anything to write. */
static gboolean
drain (Run *self)
{
  gboolean found = self->haskell != NULL
                       ? _weft_haskell_stacks_drain (self->haskell, take_record, self)
                       : _weft_rings_drain (&self->counters, take_record, self);

  _weft_wake_ups_release (&self->wake_ups);
  return found;
}

/* The rings must not overflow meanwhile. No round ends, so readers still put the whole snapshot
 * first. */
static void
add_snapshot_records (Run *self, GPtrArray *records)
{
  for (guint i = 0; i < records->len; i++)
    {
      _weft_tee_add_snapshot_record (&self->tee, records->pdata[i]);
      if (i % 64 == 0)
        drain (self);
    }
  g_ptr_array_set_size (records, 0);
}

/* The events are on already, so that nothing falls between the snapshot and the records. */
static void
add_snapshot (Run *self)
{
  WeftPlan *plan = self->plan;
  g_autoptr (GPtrArray) records = _weft_snapshot_new ();
  g_autoptr (GArray) pids =
      plan->whole_system ? _weft_system_list_tasks ("/", 0) : g_array_ref (plan->pids);
  g_autofree char *vdso_id = _weft_dup_vdso_build_id ();

  _weft_tee_add_build_id (&self->tee, WEFT_VDSO_NAME, vdso_id, WEFT_PERF_CPU_MODE_USER);
  if (_weft_counters_sample_kernel (&self->counters))
    {
      g_autofree char *build_id = _weft_kernel_dup_running_build_id ();

      _weft_tee_add_build_id (&self->tee, "[kernel.kallsyms]", build_id, WEFT_PERF_CPU_MODE_KERNEL);
      if (!_weft_snapshot_add_kernel (records, "/"))
        _weft_plan_take_notice (
            plan, "hidden-kernel",
            g_strdup (_ ("the kernel hides its addresses, so its functions will have no names")),
            _ ("Run sysctl kernel.kptr_restrict=0 as root."));
      add_snapshot_records (self, records);
    }
  for (guint i = 0; i < pids->len; i++)
    {
      _weft_snapshot_add_process (records, "/", g_array_index (pids, int, i), self->start_time,
                                  _weft_counters_get (&self->counters, 0)->attr.mmap_data);
      add_snapshot_records (self, records);
    }
  _weft_tee_add_fields (&self->tee, "finished-init", NULL);
  _weft_tee_flush (&self->tee);
}

/* A process's descriptors hang up once it and its children have gone. Returns whether any is left.
 */
static gboolean
wait_for_round (Run *self, GArray *polled)
{
  GPollFD *fds = (GPollFD *) (gpointer) polled->data;
  gboolean has_target = FALSE;

  g_poll (fds, polled->len,
          self->haskell != NULL ? _weft_haskell_stacks_get_interval (self->haskell)
                                : ROUND_MILLISECONDS);
  for (guint i = 0; i < self->counters.descriptors->len; i++)
    {
      if (fds[i].revents & (G_IO_HUP | G_IO_ERR))
        fds[i].fd = -1;
      has_target |= fds[i].fd >= 0 &&
                    !g_array_index (self->counters.descriptors, WeftDescriptor, i).is_outside;
    }
  return self->plan->command != NULL ? !_weft_child_has_ended (&self->child) : has_target;
}

static void
take_rounds (Run *self)
{
  g_autoptr (GArray) polled = g_array_new (FALSE, FALSE, sizeof (GPollFD));
  GPollFD stop = { -1 };
  gint64 round_end = 0;
  guint n_due = 0;

  for (guint i = 0; i < self->counters.descriptors->len; i++)
    g_array_append_vals (
        polled,
        &(GPollFD){ g_array_index (self->counters.descriptors, WeftDescriptor, i).fd, G_IO_IN }, 1);
  g_cancellable_make_pollfd (self->session->stop, &stop);
  g_array_append_vals (polled, (GPollFD[]){ stop, { self->child.fd, G_IO_IN } }, 2);
  while (self->tee.error == NULL && wait_for_round (self, polled) &&
         !g_cancellable_is_cancelled (self->session->stop))
    {
      if (drain (self))
        n_due = 1 + N_TRAILING_ROUNDS;
      if (n_due == 0 || (self->haskell != NULL && g_get_monotonic_time () < round_end))
        continue;
      round_end = g_get_monotonic_time () + ROUND_MILLISECONDS * G_TIME_SPAN_MILLISECOND;
      n_due--;
      _weft_tee_add_fields (&self->tee, "finished-round", NULL);
      _weft_tee_flush (&self->tee);
    }
  g_cancellable_release_fd (self->session->stop);
}

static void
add_losses (Run *self)
{
  for (guint event = 0; event < self->counters.events->len; event++)
    {
      guint64 lost = _weft_counters_count_lost (&self->counters, event);

      if (lost > 0)
        _weft_tee_add_fields (
            &self->tee, "lost-samples",
            g_variant_new_parsed ("{'lost': <%t>, 'event_index': <%u>}", lost, event));
    }
}

static void
record (Run *self, GOutputStream *live)
{
  _weft_tee_init (&self->tee, live, self->outputs.stream, &self->counters, self->plan->command);
  _weft_wake_ups_init (&self->wake_ups, &self->counters, self->plan, &self->tee);
  add_snapshot (self);
  take_rounds (self);

  _weft_counters_set_enabled (&self->counters, FALSE);
  if (self->haskell != NULL)
    _weft_haskell_stacks_finish (self->haskell, take_record, self);
  drain (self);
  add_losses (self);
  _weft_tee_finish (&self->tee);
  if (self->haskell != NULL && self->plan->eventlog)
    _weft_log_support_explain_refusals (self->plan, self->tee.binaries);
  if (self->tee.error != NULL && self->outputs.path != NULL)
    {
      g_autofree char *name = g_filename_display_name (self->outputs.path);

      g_prefix_error (&self->tee.error, "%s: ", name);
    }
  self->session->error = self->tee.error;
}

static gboolean
open_counters (Run *self, GError **error)
{
  if (self->plan->stacks != WEFT_STACK_METHOD_HASKELL)
    return _weft_counters_open (&self->counters, self->plan, error);
  self->haskell = _weft_haskell_stacks_new (self->plan, error);
  return self->haskell != NULL && _weft_counters_open (&self->counters, self->plan, error) &&
         _weft_haskell_stacks_attach (self->haskell, &self->counters, error);
}

static gboolean
start (Run *self, GError **error)
{
  if (!open_counters (self, error) || !_weft_outputs_open (&self->outputs, self->plan, error))
    return FALSE;
  self->start_time = g_get_monotonic_time () * 1000;
  if (!_weft_plan_follows_command (self->plan))
    _weft_counters_set_enabled (&self->counters, TRUE);
  return (self->plan->command == NULL ||
          _weft_child_start (&self->child, self->plan, self->outputs.is_stdout, error)) &&
         _weft_outputs_publish (&self->outputs, error);
}

/* A closed pipe or a file size limit must be an error, and not the host's death. The command would
 * inherit the mask, so this comes after its start. */
static void
block_write_signals (void)
{
  sigset_t signals;

  sigemptyset (&signals);
  sigaddset (&signals, SIGPIPE);
  sigaddset (&signals, SIGXFSZ);
  pthread_sigmask (SIG_BLOCK, &signals, NULL);
}

static gpointer
run (gpointer data)
{
  WeftSession *session = data;
  GOutputStream *live = g_unix_output_stream_new (session->pipe, TRUE);
  g_autoptr (WeftBinaryCache) cache =
      session->plan.keep_binaries ? _weft_binary_cache_new () : NULL;
  Run self = { session,
               &session->plan,
               .outputs.log_fd = -1,
               .child = { 0, -1, -1 },
               .tee.abandoned = session->abandoned,
               .tee.cache = cache };
  gboolean has_started = start (&self, &session->error);

  block_write_signals ();
  if (has_started)
    record (&self, live);
  g_clear_pointer (&self.haskell, _weft_haskell_stacks_free);
  _weft_wake_ups_clear (&self.wake_ups);
  _weft_tee_clear (&self.tee);
  _weft_counters_clear (&self.counters);
  _weft_child_end (&self.child, self.plan);
  if (cache != NULL && session->error == NULL && self.outputs.path != NULL)
    _weft_binary_cache_fill (cache, self.outputs.path, self.plan);
  if (has_started)
    _weft_outputs_list (&self.outputs, self.plan, session->files);
  _weft_outputs_clear (&self.outputs);
  session->exit_status = self.child.exit_status;
  g_atomic_int_set (&session->has_ended, TRUE);
  g_object_unref (live);
  _weft_session_unref (session);
  _weft_child_clear (&self.child);
  return NULL;
}

static void
clear (gpointer data)
{
  WeftSession *self = data;

  _weft_plan_clear (&self->plan);
  g_object_unref (self->stop);
  g_object_unref (self->abandoned);
  g_clear_error (&self->error);
  g_ptr_array_unref (self->files);
}

void
_weft_session_unref (WeftSession *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/* Stops a session whose reader goes. Its file is still finished. */
void
_weft_session_abandon (WeftSession *self)
{
  g_cancellable_cancel (self->stop);
  g_cancellable_cancel (self->abandoned);
  _weft_session_unref (self);
}

WeftSession *
_weft_session_start (WeftRecordingOptions *options, GInputStream **stream, GError **error)
{
  WeftSession *self = g_atomic_rc_box_new0 (WeftSession);
  g_autoptr (GThread) thread = NULL;
  int fds[2];

  self->stop = g_cancellable_new ();
  self->abandoned = g_cancellable_new ();
  self->files = g_ptr_array_new_with_free_func (g_object_unref);
  if (_weft_plan_init (&self->plan, options, error) && g_unix_open_pipe (fds, FD_CLOEXEC, error))
    {
      fcntl (fds[1], F_SETPIPE_SZ, PIPE_SIZE);
      g_unix_set_fd_nonblocking (fds[1], TRUE, NULL);
      self->pipe = fds[1];
      *stream = _weft_session_stream_new (self, fds[0]);
      thread = g_thread_try_new ("weft-recorder", run, g_atomic_rc_box_acquire (self), error);
      if (thread != NULL)
        return self;
      close (fds[1]);
      _weft_session_unref (self);
    }
  _weft_session_unref (self);
  return NULL;
}
