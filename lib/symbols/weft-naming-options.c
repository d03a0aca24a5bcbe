/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-naming-options-private.h"

static gboolean
check_path (WeftJob *job, const char *option, gboolean is_folder, GError **error)
{
  for (const char *const *path = weft_job_get_option_values (job, option);
       path != NULL && *path != NULL; path++)
    {
      g_autofree char *name = g_filename_display_name (*path);

      if (g_file_test (*path, is_folder ? G_FILE_TEST_IS_DIR : G_FILE_TEST_IS_REGULAR))
        continue;
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                   is_folder ? _ ("--%s: %s is not a folder") : _ ("--%s: %s is not a file"),
                   option, name);
      return FALSE;
    }
  return TRUE;
}

static gboolean
is_on (WeftJob *job, const char *option)
{
  return g_strcmp0 (weft_job_get_option (job, option), "true") == 0;
}

/* Takes the places to look in from the job's options. */
gboolean
_weft_search_configure (WeftSearch *self, WeftJob *job, GCancellable *cancellable, GError **error)
{
  if (!check_path (job, "sysroot", TRUE, error) || !check_path (job, "debug-dir", TRUE, error) ||
      !check_path (job, "kallsyms", FALSE, error))
    return FALSE;
  self->cancellable = cancellable;
  self->sysroot = g_strdup (weft_job_get_option (job, "sysroot"));
  self->kallsyms = g_strdup (weft_job_get_option (job, "kallsyms"));
  for (const char *const *folder = weft_job_get_option_values (job, "debug-dir");
       folder != NULL && *folder != NULL; folder++)
    g_ptr_array_add (self->debug_dirs, g_strdup (*folder));
  return TRUE;
}

/* Set up by the job's options, for a caller that applies the records itself. */
WeftProcesses *
_weft_processes_new_for_job (WeftJob *job, WeftPerfReader *reader, GCancellable *cancellable,
                             GError **error)
{
  g_autoptr (WeftProcesses) processes = _weft_processes_new_unconnected (reader);

  if (!_weft_search_configure (&processes->search, job, cancellable, error))
    return NULL;
  weft_processes_set_inline (processes, is_on (job, "inline"));
  if (is_on (job, "lines"))
    processes->namer.detail |= WEFT_DETAIL_LINES;
  if (is_on (job, "addresses"))
    processes->namer.detail |= WEFT_DETAIL_ADDRESSES;
  processes->namer.shows_bookkeeping = is_on (job, "bookkeeping-frames");
  return g_steal_pointer (&processes);
}
