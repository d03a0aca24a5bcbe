/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gfiledescriptorbased.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <unistd.h>

#include "weft-output-file-private.h"
#include "weft-outputs-private.h"
#include "weft-scratch-private.h"

/* A recording holds names and stacks, so its files are private. One that fails to start leaves the
 * old files where they were. */

#define PRIVATE_MODE 0600
#define RTS_SPACES " \t\n\v\f\r"

static gboolean
is_special (const char *path)
{
  return g_file_test (path, G_FILE_TEST_EXISTS) && !g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

/* Gives @present the name of @path with .old. */
static gboolean
keep_old (const char *present, const char *path, GError **error)
{
  g_autofree char *old = g_strconcat (path, ".old", NULL);

  return g_rename (present, old) == 0 || errno == ENOENT || _weft_fail_to_write (old, error);
}

/* Sharing a terminal or /dev/null does no harm. */
static gboolean
is_stdout (const GStatBuf *file)
{
  GStatBuf out;

  return fstat (STDOUT_FILENO, &out) == 0 && !S_ISCHR (out.st_mode) && out.st_dev == file->st_dev &&
         out.st_ino == file->st_ino;
}

static gboolean
open_recording (WeftOutputs *self, const char *path, GError **error)
{
  g_autofree char *resolved = realpath (path, NULL);
  g_autofree char *folder = g_path_get_dirname (resolved != NULL ? resolved : path);
  int descriptor = _weft_path_find_descriptor (path);
  GStatBuf status;
  int fd;

  if (descriptor >= 0)
    {
      fd = fcntl (descriptor, F_DUPFD_CLOEXEC, 0);
    }
  else if (g_stat (path, &status) == 0 && (!S_ISREG (status.st_mode) || is_stdout (&status)))
    {
      fd = open (path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    }
  else
    {
      self->path = g_strdup (resolved != NULL ? resolved : path);
      self->temporary = g_build_filename (folder, ".weft-XXXXXX", NULL);
      fd = g_mkstemp_full (self->temporary, O_WRONLY | O_CLOEXEC, PRIVATE_MODE);
    }
  if (fd < 0)
    return _weft_fail_to_write (path, error);
  self->stream = g_unix_output_stream_new (fd, TRUE);
  return TRUE;
}

/* The user's own -ol flag wins. */
static char *
name_log (const WeftOutputs *self, const char *user_flags)
{
  g_auto (GStrv) flags = g_strsplit_set (user_flags, RTS_SPACES, -1);
  const char *recording = self->path != NULL ? self->path : "perf";
  g_autofree char *stem =
      g_strndup (recording, strlen (recording) -
                                (g_str_has_suffix (recording, ".data") ? strlen (".data") : 0));
  g_autofree char *name = g_strconcat (stem, ".eventlog", NULL);
  const char *chosen = name;

  for (char **flag = flags; *flag != NULL; flag++)
    if (g_str_has_prefix (*flag, "-ol") && (*flag)[3] != '\0')
      chosen = *flag + 3;
  return g_canonicalize_filename (chosen, NULL);
}

/* The runtime splits GHCRTS at spaces and knows no quotes, so such a path leads through a
 * descriptor. */
static char *
dup_path_for_runtime (WeftOutputs *self)
{
  const char *path = self->slot != NULL ? _weft_log_slot_get_path (self->slot) : self->log_path;
  g_autofree char *folder = g_path_get_dirname (path);

  if (self->log_fd < 0 || strpbrk (path, RTS_SPACES) == NULL)
    return g_strdup (path);
  if (self->slot != NULL)
    self->log_folder = opendir (folder);
  return self->log_folder != NULL ? g_strdup_printf ("/proc/%d/fd/%d%s", getpid (),
                                                     dirfd (self->log_folder), strrchr (path, '/'))
                                  : g_strdup_printf ("/proc/%d/fd/%d", getpid (), self->log_fd);
}

/* The runtime keeps the mode of a file that exists. Of several -ol flags, the last counts. */
static gboolean
ask_for_log (WeftOutputs *self, WeftPlan *plan, GError **error)
{
  const char *given = g_environ_getenv (plan->environment, "GHCRTS");
  const char *user_flags = given != NULL ? given : "";
  g_autofree char *path = NULL;
  g_autofree char *flags = NULL;

  self->log_path = name_log (self, user_flags);
  if (!is_special (self->log_path))
    {
      self->parked_log = g_strdup_printf ("%s.%d", self->log_path, getpid ());
      if (g_rename (self->log_path, self->parked_log) != 0)
        g_clear_pointer (&self->parked_log, g_free);
      self->log_fd = open (self->log_path, O_RDONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
      if (self->log_fd < 0)
        return _weft_fail_to_write (self->log_path, error);
      self->slot = _weft_log_slot_new (self->log_path);
    }
  path = dup_path_for_runtime (self);
  flags = g_strdup_printf ("-l %s -ol%s", user_flags, path);
  plan->environment = g_environ_setenv (plan->environment, "GHCRTS", flags, TRUE);
  return TRUE;
}

/* It may change the plan's environment. @self must be cleared after a failure too. */
gboolean
_weft_outputs_open (WeftOutputs *self, WeftPlan *plan, GError **error)
{
  GStatBuf status;

  if (plan->stream != NULL)
    self->stream = g_object_ref (plan->stream);
  else if (plan->file != NULL && !open_recording (self, g_file_peek_path (plan->file), error))
    return FALSE;
  self->is_stdout = G_IS_FILE_DESCRIPTOR_BASED (self->stream) &&
                    fstat (g_file_descriptor_based_get_fd (G_FILE_DESCRIPTOR_BASED (self->stream)),
                           &status) == 0 &&
                    is_stdout (&status);
  return !plan->eventlog || ask_for_log (self, plan, error);
}

/* Once the target runs. */
gboolean
_weft_outputs_publish (WeftOutputs *self, GError **error)
{
  if (self->parked_log != NULL && !keep_old (self->parked_log, self->log_path, error))
    return FALSE;
  g_clear_pointer (&self->parked_log, g_free);
  if (self->temporary == NULL)
    return TRUE;
  if (!keep_old (self->path, self->path, error))
    return FALSE;
  if (g_rename (self->temporary, self->path) != 0)
    return _weft_fail_to_write (self->path, error);
  g_clear_pointer (&self->temporary, g_free);
  return TRUE;
}

static gboolean
has_log (const WeftOutputs *self)
{
  return self->log_fd >= 0 && lseek (self->log_fd, 0, SEEK_END) > 0;
}

/* Those of an earlier run would be taken for this run's, and are renamed as the first was. */
static void
list_later_logs (WeftOutputs *self, GPtrArray *files)
{
  guint n_logs = _weft_log_slot_get_n_logs (self->slot);

  for (guint number = 2;; number++)
    {
      g_autofree char *path = _weft_name_later_log (self->log_path, number);

      if (number <= n_logs)
        g_ptr_array_add (files, g_file_new_for_path (path));
      else if (!g_file_test (path, G_FILE_TEST_IS_REGULAR) || !keep_old (path, path, NULL))
        break;
    }
}

/* Adds what has been written to @files. */
void
_weft_outputs_list (WeftOutputs *self, WeftPlan *plan, GPtrArray *files)
{
  if (self->path != NULL)
    g_ptr_array_add (files, g_file_new_for_path (self->path));
  if (has_log (self))
    g_ptr_array_add (files, g_file_new_for_path (self->log_path));
  else if (self->log_fd >= 0)
    _weft_plan_take_notice (plan, "no-eventlog", g_strdup (_ ("the command wrote no eventlog")),
                            _ ("Build it with ghc -rtsopts, before GHC 9.4 also with -eventlog, "
                               "and run it directly, with no -ol flag among its arguments."));
  if (self->slot != NULL)
    list_later_logs (self, files);
}

void
_weft_outputs_clear (WeftOutputs *self)
{
  g_clear_pointer (&self->slot, _weft_log_slot_free);
  g_clear_pointer (&self->log_folder, closedir);
  if (self->temporary != NULL && self->stream != NULL)
    g_unlink (self->temporary);
  if (self->log_fd >= 0 && !has_log (self))
    g_unlink (self->log_path);
  if (self->parked_log != NULL)
    g_rename (self->parked_log, self->log_path);
  if (self->log_fd >= 0)
    close (self->log_fd);
  g_clear_object (&self->stream);
  g_free (self->path);
  g_free (self->temporary);
  g_free (self->log_path);
  g_free (self->parked_log);
}
