/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-disassembler-private.h"
#include "weft-source-search-private.h"

/* Finds the file that debug information names. What the user says comes first. */

/* Takes @path. The name comes from a recording, and may be that of a device or a pipe. */
static GFile *
try_path (char *path)
{
  g_autofree char *owned = path;

  return path != NULL && g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_file_new_for_path (path)
                                                                    : NULL;
}

/* @rule is OLD=NEW. */
static GFile *
try_rule (const char *rule, const char *path)
{
  const char *equals = strchr (rule, '=');

  if (equals == NULL || strncmp (path, rule, equals - rule) != 0)
    return NULL;
  return try_path (g_build_filename (equals + 1, path + (equals - rule), NULL));
}

/* Tries each tail of the path, from the longest to the bare name. */
static GFile *
try_folder (const char *folder, const char *path)
{
  GFile *found = NULL;

  for (const char *tail = path; found == NULL && tail != NULL; tail = strchr (tail + 1, '/'))
    found = try_path (g_build_filename (folder, tail, NULL));
  return found;
}

GFile *
_weft_find_source (WeftJob *job, const char *path, const char *build_id, gboolean *is_download,
                   GCancellable *cancellable)
{
  const char *const *rules = weft_job_get_option_values (job, "source-map");
  const char *const *folders = weft_job_get_option_values (job, "source-dir");
  const char *sysroot = weft_job_get_option (job, "sysroot");
  const WeftDisassemblerInterface *disassembler;
  GFile *found = NULL;

  *is_download = FALSE;
  if (path[0] == '\0')
    return NULL;
  for (guint i = 0; found == NULL && rules != NULL && rules[i] != NULL; i++)
    found = try_rule (rules[i], path);
  for (guint i = 0; found == NULL && folders != NULL && folders[i] != NULL; i++)
    found = try_folder (folders[i], path);
  if (found == NULL && sysroot != NULL)
    found = try_path (g_build_filename (sysroot, path, NULL));
  if (found == NULL)
    found = try_path (g_strdup (path));
  if (found != NULL || build_id == NULL)
    return found;
  *is_download = TRUE;
  disassembler = _weft_find_disassembler (job);
  return disassembler != NULL
             ? try_path (disassembler->download_source (build_id, path, cancellable))
             : NULL;
}
