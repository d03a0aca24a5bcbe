/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <gelf.h>
#include <glib/gi18n-lib.h>
#include <unistd.h>

#include "weft-log-support-private.h"
#include "weft-search-private.h"
#include "weft-symtab-private.h"

/* Before GHC 9.4, a program that was built without -eventlog refuses to start if GHCRTS asks for a
 * log. Only running it would tell for sure, so its runtime's messages are searched instead. */

#define RUNTIME_TEXT "GHCRTS"
#define REFUSAL_TEXT "requires the program to be built with -eventlog"

typedef enum
{
  NOT_HASKELL,
  CAN_LOG,
  CANNOT_LOG,
} Support;

/* Such as libHSrts_thr_l-ghc9.0.2.so, or since 9.2 libHSrts-1.0.2_thr-ghc9.6.6.so. */
static Support
judge_library (const char *name)
{
  if (name == NULL || !g_str_has_prefix (name, "libHSrts"))
    return NOT_HASKELL;
  return g_regex_match_simple ("(_l|_debug|_p)[-_]|-ghc(?!8\\.|9\\.[0-3]\\.)", name, 0, 0)
             ? CAN_LOG
             : CANNOT_LOG;
}

static Support
judge_needed_libraries (Elf *elf)
{
  GElf_Shdr header;
  Elf_Scn *section = _weft_elf_find_section (elf, ".dynamic", &header);
  Elf_Data *entries = elf_getdata (section, NULL);
  Support support = NOT_HASKELL;
  GElf_Dyn entry;

  for (int i = 0; support == NOT_HASKELL && gelf_getdyn (entries, i, &entry) != NULL; i++)
    if (entry.d_tag == DT_NEEDED)
      support = judge_library (elf_strptr (elf, header.sh_link, entry.d_un.d_val));
  return support;
}

static gboolean
contains (const Elf_Data *data, const char *text)
{
  return data != NULL && data->d_buf != NULL &&
         memmem (data->d_buf, data->d_size, text, strlen (text)) != NULL;
}

static Support
judge_constants (Elf *elf)
{
  GElf_Shdr header;
  Elf_Data *constants = elf_getdata (_weft_elf_find_section (elf, ".rodata", &header), NULL);

  if (!contains (constants, RUNTIME_TEXT))
    return NOT_HASKELL;
  return contains (constants, REFUSAL_TEXT) ? CANNOT_LOG : CAN_LOG;
}

static Support
judge_program (const char *path)
{
  int fd = g_file_test (path, G_FILE_TEST_IS_EXECUTABLE) ? _weft_open_regular (path) : -1;
  Support support;
  Elf *elf;

  if (fd < 0)
    return NOT_HASKELL;
  elf_version (EV_CURRENT);
  elf = elf_begin (fd, ELF_C_READ, NULL);
  support = judge_needed_libraries (elf);
  if (support == NOT_HASKELL)
    support = judge_constants (elf);
  elf_end (elf);
  close (fd);
  return support;
}

/* The file that a shell would run for @word, in the command's folder and environment. */
static char *
find_program (const WeftPlan *plan, const char *word)
{
  const char *directory = plan->directory != NULL ? g_file_peek_path (plan->directory) : NULL;
  const char *search_path = g_environ_getenv (plan->environment, "PATH");
  g_auto (GStrv) folders = g_strsplit (search_path != NULL ? search_path : "", ":", -1);

  for (char **folder = folders; strchr (word, '/') == NULL && *folder != NULL; folder++)
    {
      g_autofree char *path = g_build_filename (*folder, word, NULL);

      if (g_file_test (path, G_FILE_TEST_IS_EXECUTABLE))
        return g_steal_pointer (&path);
    }
  return g_canonicalize_filename (word, directory);
}

/* Whether the command can safely be asked for an eventlog. If not, a notice says why. The program
 * may be any of the command's words, as in "taskset 1 ./prog". */
gboolean
_weft_log_support_check (WeftPlan *plan)
{
  Support support = NOT_HASKELL;

  if (!_weft_plan_follows_command (plan))
    {
      _weft_plan_take_info (plan, "no-eventlog",
                            g_strdup (_ ("a program that is already running cannot be asked for an "
                                         "eventlog, so Haskell threads are not told apart")),
                            NULL);
      return FALSE;
    }
  for (char **word = plan->command; *word != NULL && support == NOT_HASKELL; word++)
    {
      g_autofree char *path = find_program (plan, *word);

      support = judge_program (path);
    }
  if (support != CAN_LOG)
    _weft_plan_take_info (
        plan, "no-eventlog",
        g_strdup (_ ("there will be no eventlog, so Haskell threads are not told apart")),
        support == CANNOT_LOG
            ? _ ("Link the program with ghc -eventlog.")
            : _ ("Name the Haskell program itself in the command, and not a script that runs it."));
  return support == CAN_LOG;
}
