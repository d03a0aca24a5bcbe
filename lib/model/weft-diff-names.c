/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-diff-names-private.h"

/* What compilers and linkers put into names, and change from one build to the next. The names may
 * come from any tool, so each pattern also has the form that perf prints. */

typedef enum
{
  DECORATIONS,
  LIBRARY_VERSION,
  HASKELL_NAME,
  HASKELL_NUMBERS,
  HASKELL_UNIQUES,
  CLOSURE_NUMBERS,
  UNNAMED,
  PLACE,
  N_PATTERNS
} Pattern;

static const char *const patterns[N_PATTERNS] = {
  [DECORATIONS] =
      /* GCC's and LLVM's copies of a function */
  "(?:\\.(?:constprop|isra|part|cold|clone|lto_priv|llvm|specialized|__uniq)\\.\\d++"
  "(?:\\.cold)?|\\.localalias)++(?=$|[ (])| \\[clone [^\\]]{1,64}\\]"
  /* Rust's hashes */
  "|::h[0-9a-f]{16}(?![0-9a-f])|(?<=\\w)\\[[0-9a-f]{12,16}\\]"
  /* GHC's unit ids, plain and encoded, and the number of a cost centre in a heap profile */
  "|^[A-Za-z][\\w-]*?-\\d[\\w.+-]*+:(?=[A-Z])|^[a-z][A-Za-z\\d]*?zm\\d[A-Za-z\\d]*+_(?=[A-Z])"
  "|^\\(\\d++\\)"
  /* the JVM's lambdas */
  "|(?<=\\$\\$Lambda)[$/.][\\dxa-f/.]*[\\da-f]",
  [LIBRARY_VERSION] = "(?:-\\d.*)?\\.so(?:\\.[\\d.]+)?$|-[0-9a-f]{16}|-\\d+\\.map$| \\(deleted\\)$",
  [HASKELL_NAME] = "^<?[A-Z]\\w*+\\.|_info$",
  /* The numbers of floated and specialized code, and uniques such as _s2Xy. */
  [HASKELL_NUMBERS] = "(?:^|_)[a-z](?=[a-z]{0,4}[\\dA-Z])[\\dA-Za-z]{2,5}(?=(?:_info|>)?$)"
                      "|(?<=\\D)\\d++(?=(?:_[a-z][\\dA-Za-z]{2,5})?(?:_info)?$)",
  /* The uniques alone, and the lines and columns that a band's name may have. */
  [HASKELL_UNIQUES] = "_[a-z](?=[a-z]{0,4}[\\dA-Z])[\\dA-Za-z]{2,5}(?=_info\\b|>|$| )"
                      "|(?<=\\.hs):[\\d(][\\d:,()-]*?(?=\\)?$)",
  /* C++'s lambdas, Rust's closures and impls, and Go's function literals */
  [CLOSURE_NUMBERS] = "#\\d++(?=\\})|(?<=\\$_)\\d++|(?<=\\.func)\\d++",
  [UNNAMED] = "\\+0x[0-9a-f]++$",
  /* What tells namesakes apart in a stored profile: " (a.c)", " (a.c:12)" or " (0x1f0)". */
  [PLACE] = " \\((?:0x[0-9a-f]++|([^ ():]+\\.\\w++)(?::\\d++)?)\\)$",
};

/* Names longer than any that a demangler gives are left as they are. */
#define MAX_LENGTH 65536

static GRegex *
get_regex (Pattern pattern)
{
  static GRegex *regexes[N_PATTERNS];

  if (g_once_init_enter (&regexes[pattern]))
    g_once_init_leave (&regexes[pattern], g_regex_new (patterns[pattern], G_REGEX_RAW, 0, NULL));
  return regexes[pattern];
}

static char *
dup_without (const char *text, Pattern pattern)
{
  char *rest = strnlen (text, MAX_LENGTH) < MAX_LENGTH
                   ? g_regex_replace_literal (get_regex (pattern), text, -1, 0, "", 0, NULL)
                   : NULL;

  if (rest != NULL && *rest != '\0' && g_utf8_validate (rest, -1, NULL))
    return rest;
  g_free (rest);
  return g_strdup (text);
}

/* @name without what never tells two functions of the source apart. */
char *
_weft_dup_stable_name (const char *name)
{
  return dup_without (name, DECORATIONS);
}

/* The same for a band of a heap profile. */
char *
_weft_dup_stable_band (const char *name)
{
  g_autofree char *plain = dup_without (name, DECORATIONS);

  return dup_without (plain, HASKELL_UNIQUES);
}

/* Cuts a place off the end of @name. Returns NULL if it has none, or else the place's file, which
 * may be empty. */
char *
_weft_cut_place (char *name)
{
  g_autoptr (GMatchInfo) match = NULL;
  char *file;
  int start;

  if (!g_str_has_suffix (name, ")") || !g_regex_match (get_regex (PLACE), name, 0, &match))
    return NULL;
  file = g_match_info_fetch (match, 1);
  g_match_info_fetch_pos (match, 0, &start, NULL);
  name[start] = '\0';
  return file != NULL ? file : g_strdup ("");
}

/* Green threads are numbered as they start, so those that have only a number count as one. */
const char *
_weft_get_stable_thread (const char *name)
{
  const char *number = g_str_has_prefix (name, "thread ") ? name + strlen ("thread ") : "?";

  return number[strspn (number, "0123456789")] == '\0' ? "threads without a label" : name;
}

/* A library's name without its folder and its version. */
char *
_weft_dup_stable_library (const char *path)
{
  g_autofree char *base = g_path_get_basename (path);

  return dup_without (base, LIBRARY_VERSION);
}

/* @name without numbers that a compiler may have given it, or its author. */
char *
_weft_dup_family_name (const char *name, gboolean is_haskell)
{
  return dup_without (name, is_haskell || g_regex_match (get_regex (HASKELL_NAME), name, 0, NULL)
                                ? HASKELL_NUMBERS
                                : CLOSURE_NUMBERS);
}

/* The library in the name of code that has none, "library+0xoffset". NULL for any other name. */
char *
_weft_dup_unnamed_library (const char *name)
{
  g_autofree char *library = strstr (name, "+0x") != NULL ? dup_without (name, UNNAMED) : NULL;

  return library != NULL && !g_str_equal (library, name) ? g_steal_pointer (&library) : NULL;
}
