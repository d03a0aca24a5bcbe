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

/* Set up by the job's options, for a caller that applies the records itself. */
WeftProcesses *
_weft_processes_new_for_job (WeftJob *job, WeftPerfReader *reader, GCancellable *cancellable,
                             GError **error)
{
  WeftProcesses *processes;

  if (!check_path (job, "sysroot", TRUE, error) || !check_path (job, "debug-dir", TRUE, error) ||
      !check_path (job, "kallsyms", FALSE, error))
    return NULL;
  processes = _weft_processes_new_unconnected (reader);
  processes->search.cancellable = cancellable;
  weft_processes_set_sysroot (processes, weft_job_get_option (job, "sysroot"));
  weft_processes_set_kallsyms (processes, weft_job_get_option (job, "kallsyms"));
  weft_processes_set_inline (processes,
                             g_strcmp0 (weft_job_get_option (job, "inline"), "true") == 0);
  for (const char *const *folder = weft_job_get_option_values (job, "debug-dir");
       folder != NULL && *folder != NULL; folder++)
    weft_processes_add_debug_dir (processes, *folder);
  return processes;
}
