/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-processes-private.h"

#define MAX_LISTED 8

static void
add_notice (GPtrArray *notices, const char *code, guint64 count, char *message, const char *advice)
{
  g_ptr_array_add (notices, weft_notice_new (code, count, message, advice));
  g_free (message);
}

const char *
_weft_advise_on_binaries (const WeftSearch *search)
{
  if (search->sysroot != NULL || search->debug_dirs->len > 0)
    return _ (
        "It is not in the folders that were given. Pack the recording with weft archive where "
        "the file is.");
  return search->same_host && search->recording_path != NULL
             ? _ ("Give a folder that has the recorded file with --debug-dir or --sysroot.")
             : _ ("Pack the recording with weft archive where the file is, or give a copy with "
                  "--debug-dir or --sysroot.");
}

const char *
_weft_advise_on_kernel (const WeftSearch *search)
{
  return search->kallsyms != NULL
             ? _ ("The list of kernel names must be copied as root, in the boot that was recorded.")
             : _ ("Give a copy of the recorded kernel's /proc/kallsyms with --kallsyms.");
}

/**
 * weft_processes_check_binaries:
 * @self: the processes
 *
 * Looks for the binaries whose build ids the recording lists, and for the kernel's names. It
 * reads no symbols and asks no server, so it is quick.
 *
 * Returns: (transfer container) (element-type WeftNotice): what is missing, or has changed
 *   since it was recorded
 *
 * Since: 1.0
 */
GPtrArray *
weft_processes_check_binaries (WeftProcesses *self)
{
  g_autoptr (GList) paths = NULL;
  GPtrArray *notices;
  guint64 n_missing = 0;

  g_return_val_if_fail (WEFT_IS_PROCESSES (self), NULL);

  notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
  if (_weft_kernel_is_foreign (self->kernel))
    add_notice (notices, "build-id-mismatch", 0,
                g_strdup (_ ("the running kernel has another build id than the one recorded")),
                _weft_advise_on_kernel (&self->search));
  paths = g_list_sort (g_hash_table_get_keys (self->build_ids), (GCompareFunc) strcmp);
  for (GList *item = paths; item != NULL; item = item->next)
    {
      const char *path = item->data;
      WeftBinaryState state;

      /* Modules are named with the kernel. */
      if (path[0] != '/' || strstr (path, ".ko") != NULL)
        continue;
      state = _weft_binary_probe (&self->search, path, g_hash_table_lookup (self->build_ids, path));
      if (state == WEFT_BINARY_DIFFERENT && notices->len < MAX_LISTED)
        add_notice (notices, "build-id-mismatch", 0,
                    g_strdup_printf (_ ("%s has another build id than the one recorded"), path),
                    _weft_advise_on_binaries (&self->search));
      else if (state != WEFT_BINARY_FOUND)
        n_missing++;
    }
  if (n_missing > 0)
    add_notice (notices, "missing-binary", n_missing,
                g_strdup_printf (_ ("recorded binaries that are not on this machine: %llu"),
                                 (unsigned long long) n_missing),
                _weft_advise_on_binaries (&self->search));
  return notices;
}
