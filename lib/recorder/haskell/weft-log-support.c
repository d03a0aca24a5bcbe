/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-ghc-code-private.h"
#include "weft-log-support-private.h"

/* Before GHC 9.4, a program that was built without -eventlog refuses to start if GHCRTS asks for a
 * log. Only running it would tell for sure, so its runtime's messages are searched instead. */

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

static Support
judge_program (const char *path)
{
  g_auto (WeftElfFile) file =
      _weft_elf_file_open (g_file_test (path, G_FILE_TEST_IS_EXECUTABLE) ? path : NULL);

  if (!_weft_elf_has_ghc_runtime (&file))
    return judge_needed_libraries (file.elf);
  return _weft_elf_has_constant (&file, REFUSAL_TEXT) ? CANNOT_LOG : CAN_LOG;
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

/* The file that @word runs if that is a Haskell program, or NULL. */
char *
_weft_find_haskell_program (const WeftPlan *plan, const char *word)
{
  g_autofree char *path = find_program (plan, word);

  return judge_program (path) != NOT_HASKELL ? g_steal_pointer (&path) : NULL;
}

/* Whether the command can safely be asked for an eventlog. If not, a notice says why. The program
 * may be any of the command's words, as in "taskset 1 ./prog". */
gboolean
_weft_log_support_check (WeftPlan *plan)
{
  const char *flags = g_environ_getenv (plan->environment, "GHCRTS");
  Support support =
      flags != NULL && g_regex_match_simple ("(^|\\s)-l", flags, 0, 0) ? CAN_LOG : NOT_HASKELL;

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
            : _ ("Name the Haskell program itself in the command, or set GHCRTS=-l."));
  return support == CAN_LOG;
}

/* The request for a log is inherited, and nothing can be known of a command's children until they
 * have been started. @paths is the set of files that were mapped. */
void
_weft_log_support_explain_refusals (WeftPlan *plan, GHashTable *paths)
{
  GHashTableIter iter;
  const char *path;

  g_hash_table_iter_init (&iter, paths);
  while (g_hash_table_iter_next (&iter, (gpointer *) &path, NULL))
    if (judge_program (path) == CANNOT_LOG)
      {
        g_autofree char *name = g_filename_display_name (path);

        _weft_plan_take_notice (
            plan, "eventlog-refused",
            g_strdup_printf (_ ("%s was linked without -eventlog, and does not start while GHCRTS "
                                "asks for a log"),
                             name),
            _ ("Record with --call-graph haskell --switch-events, and ask only your program for a "
               "log, with +RTS -l."));
        return;
      }
}
