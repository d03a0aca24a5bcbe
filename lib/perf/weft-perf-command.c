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

char **
_weft_perf_header_dup_words (WeftPerfHeader *header)
{
  g_autoptr (GVariant) list = weft_perf_header_dup_feature (header, "cmdline");
  gboolean is_sound = list != NULL && g_variant_is_of_type (list, G_VARIANT_TYPE ("av"));
  gsize n_words = is_sound ? g_variant_n_children (list) : 0;
  char **words = g_new0 (char *, n_words + 1);

  for (gsize i = 0; i < n_words; i++)
    {
      g_autoptr (GVariant) word = NULL;

      g_variant_get_child (list, i, "v", &word);
      words[i] = g_variant_dup_string (word, NULL);
    }
  return words;
}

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
  g_auto (GStrv) words = _weft_perf_header_dup_words (self);
  char **word = words;

  while (*word != NULL && !g_str_equal (*word++, "record"))
    continue;
  while (*word != NULL && **word == '-')
    {
      const char *option = *word++;

      if (g_str_equal (option, "--"))
        break;
      word += *word != NULL && takes_next_word (option);
    }
  return *word != NULL ? g_strjoinv (" ", word) : NULL;
}
