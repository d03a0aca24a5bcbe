/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <glib/gstdio.h>

#include "fuzz.h"

static char *folder;

static void
remove_folder (void)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while ((name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      g_unlink (path);
    }
  g_rmdir (folder);
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  /* Made-up build ids must not be asked of anyone's server. */
  g_unsetenv ("DEBUGINFOD_URLS");
  g_log_set_always_fatal (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
  folder = g_dir_make_tmp ("weft-fuzz-XXXXXX", NULL);
  g_assert_nonnull (folder);
  g_assert_cmpint (atexit (remove_folder), ==, 0);
  return 0;
}

/* A folder of this process's own. */
const char *
fuzz_get_folder (void)
{
  return folder;
}

/* Writes a file there, and returns its path. */
char *
fuzz_write_file (const char *name, gconstpointer data, gsize size)
{
  char *path = g_build_filename (folder, name, NULL);

  /* Some file systems flush a file that is overwritten. */
  g_unlink (path);
  g_assert_true (
      g_file_set_contents_full (path, data, (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  return path;
}

/* Bindings abort on text that is not UTF-8. */
void
fuzz_check_text (const char *text)
{
  g_assert_true (text == NULL || g_utf8_validate (text, -1, NULL));
}

/* Bad input is never blamed on the operating system. */
void
fuzz_check_error (gboolean succeeded, const GError *error)
{
  g_assert_cmpint (succeeded, ==, error == NULL);
  if (error == NULL)
    return;
  if (error->domain != WEFT_ERROR || error->code == WEFT_ERROR_FAILED)
    g_assert_no_error (error);
  fuzz_check_text (error->message);
}
