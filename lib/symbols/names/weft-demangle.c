/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>
#include <setjmp.h>
#include <string.h>

#include "weft-demangle-private.h"

/* The demanglers recurse, and no compiler makes a name this long. */
#define MAX_MANGLED_LENGTH 4096
/* Each back reference can double a name, so a few hundred bytes can stand for gigabytes. */
#define MAX_DEMANGLED_LENGTH 65536
#define MAX_D_REFERENCES 32

typedef struct
{
  GString *text;
  jmp_buf too_long;
} Output;

static void
add_piece (const char *piece, size_t length, void *data)
{
  Output *output = data;

  /* There is no other way to stop a demangler. With a callback it works on the stack. */
  if (output->text->len + length > MAX_DEMANGLED_LENGTH)
    longjmp (output->too_long, 1);
  g_string_append_len (output->text, piece, (gssize) length);
}

/* Rust's older names are valid C++ too, so Rust comes first. */
static gboolean
decode_rust_or_cxx (const char *symbol, int options, GString *text)
{
  Output output = { text };

  if (setjmp (output.too_long) != 0)
    return FALSE;
  if (rust_demangle_callback (symbol, DMGL_AUTO, add_piece, &output))
    return TRUE;
  g_string_truncate (text, 0);
  return cplus_demangle_v3_callback (symbol, options, add_piece, &output);
}

static char *
demangle (const char *symbol, int options)
{
  GString *text = g_string_new (NULL);

  return g_string_free (text, !decode_rust_or_cxx (symbol, options, text));
}

/* With its parameters. This demangler cannot be stopped, so it gets only so many back references.
 */
static char *
decode_d (const char *symbol)
{
  guint n_references = 0;

  for (const char *letter = symbol; *letter != '\0'; letter++)
    n_references += *letter == 'Q';
  return n_references <= MAX_D_REFERENCES ? dlang_demangle (symbol, DMGL_DLANG) : NULL;
}

/* Cuts the last pair of parentheses off, and what follows it. */
static char *
cut_parameters (char *signature)
{
  char *at = signature != NULL ? strrchr (signature, ')') : NULL;

  for (int depth = 0; at != NULL && at > signature && (depth > 0 || *at == ')'); at--)
    {
      depth += (*at == ')') - (*at == '(');
      if (depth == 0 && strchr (strrchr (at, ')'), '.') == NULL)
        *at = '\0';
      if (depth == 0)
        break;
    }
  return signature;
}

/* "camlStdlib__List__map_467" becomes "Stdlib.List.map_467". Punctuation is "$" and its code. */
static char *
decode_ocaml (const char *symbol)
{
  GString *name = g_string_new (NULL);

  for (const char *at = symbol + strlen ("caml"); *at != '\0'; at++)
    {
      int high = at[0] == '$' ? g_ascii_xdigit_value (at[1]) : -1;
      int low = high >= 2 && high < 8 ? g_ascii_xdigit_value (at[2]) : -1;

      if (low >= 0)
        {
          g_string_append_c (name, (char) (high << 4 | low));
          at += 2;
        }
      else if (at[0] == '_' && at[1] == '_')
        {
          g_string_append_c (name, '.');
          at++;
        }
      else
        {
          g_string_append_c (name, *at);
        }
    }
  return g_string_free (name, FALSE);
}

static gboolean
is_ocaml (const char *symbol)
{
  return g_str_has_prefix (symbol, "caml") && g_ascii_isupper (symbol[4]) &&
         (strstr (symbol, "__") != NULL || strchr (symbol, '.') != NULL);
}

static gboolean
has_scheme (const char *symbol, char letter)
{
  return symbol[0] == '_' && symbol[1] == letter && strlen (symbol) <= MAX_MANGLED_LENGTH;
}

/* GHC writes punctuation as "z" or "Z" and a letter, tuples as "Z3T", and the rest as "z2218U". */
static gboolean
add_z_decoded (GString *out, const char *text)
{
  static const char lower[] = "a&b|c^d$e=g>h#i.l<m-n!p+q'r\\s/t*u_v%zz";
  static const char upper[] = "L(R)M[N]C:ZZ";

  for (; *text != '\0'; text++)
    {
      const char *pair = *text == 'z' ? lower : upper;
      char *end;
      guint64 number;

      if (*text != 'z' && *text != 'Z')
        {
          g_string_append_c (out, *text);
          continue;
        }
      if (!g_ascii_isdigit (text[1]))
        {
          for (text++; *pair != '\0' && *pair != *text; pair += 2)
            continue;
          if (*pair == '\0')
            return FALSE;
          g_string_append_c (out, pair[1]);
          continue;
        }

      number = g_ascii_strtoull (text + 1, &end, *text == 'z' ? 16 : 10);
      if (*text == 'z' && *end == 'U' && number > 0 && number <= 0x10ffff)
        {
          g_string_append_unichar (out, number);
        }
      else if (*text == 'Z' && (*end == 'T' || *end == 'H') && number <= 64)
        {
          g_string_append (out, *end == 'H' ? "(#" : "(");
          for (; number > 1; number--)
            g_string_append_c (out, ',');
          g_string_append (out, *end == 'H' ? "#)" : ")");
        }
      else
        {
          return FALSE;
        }
      text = end;
    }
  return TRUE;
}

/* The length of a Haskell code symbol without its ending, or 0 for any other symbol. */
static gsize
measure_stem (const char *symbol)
{
  static const char *const endings[] = { "_con_info", "_static_info", "_info", "_info$def",
                                         "_entry",    "_slow",        "_fast", "_ret" };

  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    if (g_str_has_suffix (symbol, endings[i]))
      return strlen (symbol) - strlen (endings[i]);
  return 0;
}

/* The two or three parts of "[package_]Module_name_info", or NULL for any other symbol. */
static GStrv
split_ghc (const char *symbol, guint *count)
{
  g_autofree char *stem = g_strndup (symbol, measure_stem (symbol));
  g_auto (GStrv) parts = g_strsplit (stem, "_", -1);

  *count = g_strv_length (parts);
  return *count >= 2 && *count <= 3 && !g_str_equal (parts[0], "stg") &&
                 g_ascii_isupper (parts[*count - 2][0])
             ? g_steal_pointer (&parts)
             : NULL;
}

/* Gives "Module.name". */
static char *
decode_ghc (const char *symbol)
{
  guint count;
  g_auto (GStrv) parts = split_ghc (symbol, &count);
  g_autoptr (GString) name = g_string_new (NULL);

  if (parts == NULL || !add_z_decoded (name, parts[count - 2]) ||
      !add_z_decoded (g_string_append_c (name, '.'), parts[count - 1]))
    return NULL;
  return g_string_free (g_steal_pointer (&name), FALSE);
}

/* A package is given as "unordered-containers-0.2.17.0-HASH". No word of its name is a number. */
static void
cut_version (GString *package)
{
  for (const char *dash = package->str; (dash = strchr (dash, '-')) != NULL; dash++)
    {
      gsize length = strspn (dash + 1, "0123456789.");

      if (length > 0 && (dash[1 + length] == '-' || dash[1 + length] == '\0'))
        {
          g_string_truncate (package, dash - package->str);
          return;
        }
    }
}

/* Finds the package, without its version, and the module. A program's own package is "main". */
gboolean
_weft_split_haskell_symbol (const char *symbol, char **package, char **module)
{
  guint count;
  g_auto (GStrv) parts = split_ghc (symbol, &count);
  g_autoptr (GString) package_name = g_string_new (NULL);
  g_autoptr (GString) module_name = g_string_new (NULL);

  if (parts == NULL || !add_z_decoded (package_name, count == 3 ? parts[0] : "main") ||
      !add_z_decoded (module_name, parts[count - 2]))
    return FALSE;
  cut_version (package_name);
  *package = g_string_free (g_steal_pointer (&package_name), FALSE);
  *module = g_string_free (g_steal_pointer (&module_name), FALSE);
  return TRUE;
}

/* Whether a symbol of a Haskell program names code that keeps its stack on the Haskell heap. */
gboolean
_weft_is_haskell_symbol (const char *symbol)
{
  return g_str_has_prefix (symbol, "stg_") || g_str_has_suffix (symbol, "_info") ||
         g_str_has_suffix (symbol, "_info$def") || g_str_has_suffix (symbol, "_slow");
}

/* A name as people write it, without parameter types. "Py_get_info" is a fine name in C, so GHC's
 * encoding is tried only @in_haskell_program. */
char *
_weft_demangle (const char *symbol, gboolean in_haskell_program)
{
  const char *at = strchr (symbol, '@');
  g_autofree char *bare = g_strndup (symbol, at != NULL ? (gsize) (at - symbol) : strlen (symbol));
  g_autofree char *name = NULL;

  if (has_scheme (bare, 'Z') || has_scheme (bare, 'R'))
    name = demangle (bare, DMGL_AUTO);
  else if (has_scheme (bare, 'D'))
    name = cut_parameters (decode_d (bare));
  else if (is_ocaml (bare))
    name = decode_ocaml (bare);
  else if (in_haskell_program)
    name = decode_ghc (bare);
  return name != NULL ? g_strconcat (name, at, NULL) : g_strdup (symbol);
}

/* What follows @name, the demangled @symbol, in its signature: "(int) const". NULL if the symbol
 * does not tell. */
char *
_weft_dup_parameters (const char *symbol, const char *name)
{
  g_autofree char *signature = has_scheme (symbol, 'Z')
                                   ? demangle (symbol, DMGL_PARAMS | DMGL_RET_DROP)
                               : has_scheme (symbol, 'D') ? decode_d (symbol)
                                                          : NULL;
  const char *start = signature != NULL ? strstr (signature, name) : NULL;

  return start != NULL && start[strlen (name)] != '\0' ? g_strdup (start + strlen (name)) : NULL;
}
