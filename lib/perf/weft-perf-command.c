/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-header-private.h"

/* A recording holds the recorder's whole command line. The recorded command begins at the first
 * word that is no option and no option's value, so it takes knowing which options have one. */

#define LETTERS_WITH_VALUE "cCDeFGjkmoprtu"
/* These take the rest of their own word, and never the next. */
#define LETTERS_WITH_SUFFIX "ISz"

static const char *const names_with_value[] = {
  "affinity",
  "branch-filter",
  "call-graph",
  "cgroup",
  "clang-opt",
  "clang-path",
  "clockid",
  "control",
  "count",
  "cpu",
  "delay",
  "event",
  "filter",
  "freq",
  "max-size",
  "mmap-flush",
  "mmap-pages",
  "num-thread-synthesize",
  "off-cpu-thresh",
  "output",
  "pfm-events",
  "pid",
  "proc-map-timeout",
  "realtime",
  "setup-filter",
  "switch-max-files",
  "switch-output-event",
  "synth",
  "tid",
  "uid",
  "vmlinux",
  NULL,
};

static gboolean
takes_next_word (const char *option)
{
  const char *letter;

  if (option[1] == '-')
    return g_strv_contains (names_with_value, option + 2);
  letter = strpbrk (option, LETTERS_WITH_VALUE LETTERS_WITH_SUFFIX);
  return letter != NULL && letter[1] == '\0' && strchr (LETTERS_WITH_VALUE, *letter) != NULL;
}

/* Returns NULL if no command was given, or the recording does not say. */
char *
_weft_perf_header_dup_command (WeftPerfHeader *self)
{
  g_autoptr (GVariant) line = weft_perf_header_dup_feature (self, "cmdline");
  g_autofree const char **words = NULL;
  const char **word;

  if (line == NULL || !g_variant_is_of_type (line, G_VARIANT_TYPE_STRING_ARRAY))
    return NULL;
  word = words = g_variant_get_strv (line, NULL);
  while (*word != NULL && !g_str_equal (*word++, "record"))
    continue;
  while (*word != NULL && **word == '-')
    {
      const char *option = *word++;

      if (g_str_equal (option, "--"))
        break;
      word += *word != NULL && takes_next_word (option);
    }
  return *word != NULL ? g_strjoinv (" ", (char **) word) : NULL;
}
