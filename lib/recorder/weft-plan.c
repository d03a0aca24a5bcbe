/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-plan-private.h"
#include "weft-system-private.h"

/* A thread stands for its process. One that does not exist is refused later. */
static void
add_process (GArray *pids, int id)
{
  g_autofree char *path = g_strdup_printf ("%d/status", id);
  g_autofree char *status = _weft_system_read ("/proc", path);
  g_autofree char *group = _weft_system_dup_value (status, "Tgid");
  int pid = group[0] != '\0' ? (int) g_ascii_strtoll (group, NULL, 10) : id;

  for (guint i = 0; i < pids->len; i++)
    if (g_array_index (pids, int, i) == pid)
      return;
  g_array_append_val (pids, pid);
}

static GPtrArray *
split_events (const char *list)
{
  g_auto (GStrv) names = g_strsplit (list != NULL && list[0] != '\0' ? list : "cycles", ",", -1);
  GPtrArray *events = g_ptr_array_new_with_free_func (g_free);

  for (char **name = names; *name != NULL; name++)
    g_ptr_array_add (events, g_strdup (*name));
  return events;
}

static const char *
find_fault (const WeftPlan *self)
{
  if (self->command == NULL && _weft_plan_follows_command (self))
    return _ ("there is nothing to record: give a command, a process, or the whole system");
  if (self->command == NULL && self->eventlog && self->stacks != WEFT_STACK_METHOD_HASKELL)
    return _ ("only a command that is started for the recording can be asked for an eventlog");
  if (self->stream == NULL && self->file != NULL && g_file_peek_path (self->file) == NULL)
    return _ ("The output must be a local file");
  if (self->directory != NULL && g_file_peek_path (self->directory) == NULL)
    return _ ("the command can run only in a local folder");
  return NULL;
}

/* @self must be cleared after a failure too. */
gboolean
_weft_plan_init (WeftPlan *self, WeftRecordingOptions *options, GError **error)
{
  const char *const *environment = weft_recording_options_get_environment (options);
  g_autofree char *events = NULL;
  gsize n_pids;
  const int *pids = weft_recording_options_get_pids (options, &n_pids);

  self->command = g_strdupv ((char **) weft_recording_options_get_command (options));
  self->environment = environment != NULL ? g_strdupv ((char **) environment) : g_get_environ ();
  self->pids = g_array_new (FALSE, FALSE, sizeof (int));
  for (gsize i = 0; i < n_pids; i++)
    add_process (self->pids, pids[i]);
  g_object_get (options, "whole-system", &self->whole_system, "event", &events, "frequency",
                &self->frequency, "stacks", &self->stacks, "stack-size", &self->stack_size,
                "switches", &self->switches, "off-cpu", &self->off_cpu, "eventlog", &self->eventlog,
                "buffer-size", &self->buffer_size, "file", &self->file, "stream", &self->stream,
                "directory", &self->directory, "keep-binaries", &self->keep_binaries, "stack-depth",
                &self->stack_depth, NULL);
  self->events = split_events (events);
  g_mutex_init (&self->mutex);
  self->notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
  if (find_fault (self) == NULL)
    return TRUE;
  g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION, find_fault (self));
  return FALSE;
}

void
_weft_plan_clear (WeftPlan *self)
{
  g_strfreev (self->command);
  g_strfreev (self->environment);
  g_array_unref (self->pids);
  g_ptr_array_unref (self->events);
  g_clear_object (&self->directory);
  g_clear_object (&self->file);
  g_clear_object (&self->stream);
  g_mutex_clear (&self->mutex);
  g_ptr_array_unref (self->notices);
}

static gboolean
has_notice (const WeftPlan *self, const char *message)
{
  for (guint i = 0; i < self->notices->len; i++)
    if (g_str_equal (weft_notice_get_message (self->notices->pdata[i]), message))
      return TRUE;
  return FALSE;
}

static void
take_message (WeftPlan *self, const char *code, WeftSeverity severity, char *message,
              const char *advice)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  if (!has_notice (self, message))
    g_ptr_array_add (self->notices, weft_notice_new_full (code, severity, 0, -1, message, advice));
  g_free (message);
}

/* Takes @message, and gives it only once. */
void
_weft_plan_take_notice (WeftPlan *self, const char *code, char *message, const char *advice)
{
  take_message (self, code, WEFT_SEVERITY_WARNING, message, advice);
}

/* The same, for a message that tells of nothing wrong. */
void
_weft_plan_take_info (WeftPlan *self, const char *code, char *message, const char *advice)
{
  take_message (self, code, WEFT_SEVERITY_INFO, message, advice);
}

GPtrArray *
_weft_plan_dup_notices (WeftPlan *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->mutex);

  return g_ptr_array_copy (self->notices, (GCopyFunc) (GCallback) weft_notice_ref, NULL);
}
