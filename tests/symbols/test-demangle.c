/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "weft-demangle-private.h"

/* The C++ and Rust names are those of `c++filt -p`; D's those of `c++filt -s dlang`
 * without the parameters, OCaml's those of perf, and GHC's follow its encoding's table. */
static void
test_names (void)
{
  static const struct
  {
    const char *symbol;
    gboolean is_haskell;
    const char *name;
  } cases[] = {
    { "_ZN4shop5ShelfIiE5stockERKi", FALSE, "shop::Shelf<int>::stock" },
    { "_Znwm@plt", FALSE, "operator new@plt" },
    { "_ZN4core3fmt5write17h0123456789abcdefE", FALSE, "core::fmt::write" },
    { "_RNvCs1234_7mycrate3foo", FALSE, "mycrate::foo" },
    { "_D4shop5Shelf5stockMxFiAyaZv", FALSE, "shop.Shelf.stock" },
    { "_D4shop__T4swapTiZQiFKiKiZv", FALSE, "shop.swap!(int).swap" },
    { "_Dmain", FALSE, "D main" },
    { "_DYNAMIC", FALSE, "_DYNAMIC" },
    { "camlStdlib__List__map_467", FALSE, "Stdlib.List.map_467" },
    { "camlStdlib__$40_196", FALSE, "Stdlib.@_196" },
    { "camlStdlib__List.map_467", FALSE, "Stdlib.List.map_467" },
    { "caml_alloc_shr", FALSE, "caml_alloc_shr" },
    { "_Zbroken", FALSE, "_Zbroken" },
    { "Main_zdwalphaLoop_info", TRUE, "Main.$walphaLoop" },
    { "base_GHCziBase_zpzp_info", TRUE, "GHC.Base.++" },
    { "ghczmprim_GHCziTuple_Z3T_con_info", TRUE, "GHC.Tuple.(,,)" },
    { "Lib_z2218Uzuzz_info", TRUE, "Lib.\xe2\x88\x98_z" },
    { "stg_BLACKHOLE_info", TRUE, "stg_BLACKHOLE_info" },
    { "Main_z_info", TRUE, "Main_z_info" },
    { "Py_get_info", FALSE, "Py_get_info" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = _weft_demangle (cases[i].symbol, cases[i].is_haskell);

      g_assert_cmpstr (name, ==, cases[i].name);
    }
}

static void
test_parameters (void)
{
  static const char *const cases[][2] = {
    { "_Z4workd", "(double)" },
    { "_ZNK4shop5ShelfIiE5stockERKi", "(int const&) const" },
    { "_Z4swapIiEvRT_S1_", "(int&, int&)" },
    { "_Z4worki.cold", "(int) [clone .cold]" },
    { "_D4shop5stockFiZv", "(int)" },
    { "_ZN4core3fmt5write17h0123456789abcdefE", NULL },
    { "work", NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = _weft_demangle (cases[i][0], FALSE);
      g_autofree char *parameters = _weft_dup_parameters (cases[i][0], name);

      g_assert_cmpstr (parameters, ==, cases[i][1]);
    }
}

static void
test_haskell_modules (void)
{
  static const char *const cases[][3] = {
    { "Main_main_info", "main", "Main" },
    { "ghczmprim_GHCziClasses_eqInt_info", "ghc-prim", "GHC.Classes" },
    { "base64zmbytestringzm1zi2zi1zi0zmEx4_DataziBase64_encode_info", "base64-bytestring",
      "Data.Base64" },
    { "stg_ap_p_info", NULL, NULL },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *package = NULL;
      g_autofree char *module = NULL;

      _weft_split_haskell_symbol (cases[i][0], &package, &module);
      g_assert_cmpstr (package, ==, cases[i][1]);
      g_assert_cmpstr (module, ==, cases[i][2]);
    }
}

/* Each template argument is a pair of the one before it. */
static void
test_doubling_name (void)
{
  g_autoptr (GString) symbol = g_string_new ("_Z1fI1aIiiE");
  g_autofree char *name = NULL;

  for (const char *id = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"; *id != '\0'; id++)
    g_string_append_printf (symbol, "S0_IS%c_S%c_E", *id, *id);
  name = _weft_demangle (g_string_append (symbol, "Evv")->str, FALSE);
  g_assert_cmpstr (name, ==, symbol->str);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/demangle/names", test_names);
  g_test_add_func ("/demangle/parameters", test_parameters);
  g_test_add_func ("/demangle/haskell-modules", test_haskell_modules);
  g_test_add_func ("/demangle/doubling-name", test_doubling_name);
  return g_test_run ();
}
