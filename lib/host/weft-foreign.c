/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-error.h"
#include "weft-foreign-private.h"

/* Files that people take for recordings, and what to do with each. */

#define HEAD_SIZE 4096

typedef struct
{
  const char *pattern; /* a regular expression over the first bytes */
  const char *message;
} Foreign;

static const Foreign foreigns[] = {
  { "\\A\\xfd7zXZ\\x00",
    N_ ("this is packed with xz. Unpack it first, or pipe it in: xz -dc FILE | weft COMMAND -") },
  { "\\ABZh[1-9]",
    N_ ("this is packed with bzip2. Unpack it first, or pipe it in: bzip2 -dc FILE | "
        "weft COMMAND -") },
  { "\\A\\x04\\x22\\x4d\\x18",
    N_ ("this is packed with lz4. Unpack it first, or pipe it in: lz4 -dc FILE | weft COMMAND -") },
  { "\\A7z\\xbc\\xaf\\x27\\x1c",
    N_ ("this is a 7z archive. Unpack it with 7z x, and give the recording that it holds") },
  { "\\A(\\x7fELF|#! ?/)",
    N_ ("this is a program or a library, and not a recording of one. To record "
        "a program, run: weft record -- PROGRAM") },
  { "\\A\\s+.*Time and Allocation Profiling Report|\\A\\{\\s*\"program\":",
    N_ ("this is a GHC cost-centre report (.prof). Run the program with +RTS -p -l, and give its "
        "eventlog") },
  { "\\A(#.*\\n)*[^\\n\\x00]* \\d+(/\\d+)? +(\\[\\d+\\] +)?\\d+\\.\\d{6,9}: |\\A# ========\\n# "
    "captured on",
    N_ ("this is text that perf script or perf report printed. Give the perf.data that it was made "
        "from") },
};

static const char *
explain (WeftInput *input, GBytes *head, const char *otherwise)
{
  gsize size;
  const char *data = g_bytes_get_data (head, &size);

  if (weft_input_is_folder (input))
    return _ ("this is a folder, and not a recording");
  for (gsize i = 0; size > 0 && i < G_N_ELEMENTS (foreigns); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (foreigns[i].pattern, G_REGEX_RAW, 0, NULL);

      if (g_regex_match_full (regex, data, (gssize) size, 0, 0, NULL, NULL))
        return _ (foreigns[i].message);
    }
  if (weft_input_get_damage (input) != NULL)
    return weft_input_get_damage (input)->message;
  return size == 0 ? _ ("the file is empty") : otherwise;
}

/* Sets the error for an input that cannot be imported. It says what the input is if that can be
 * told, and @otherwise if not. */
void
_weft_input_refuse (WeftInput *input, const char *otherwise, GCancellable *cancellable,
                    GError **error)
{
  /* A followed file may never grow to the size. */
  g_autoptr (GBytes) head =
      weft_input_peek (input, weft_input_get_follow (input) ? 1 : HEAD_SIZE, cancellable, error);

  if (head != NULL)
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNKNOWN_FORMAT, "%s: %s",
                 weft_input_get_name (input), explain (input, head, otherwise));
}
