/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "weft-demangle-private.h"

/* The C++ and Rust names are those of `c++filt -p`; GHC's follow its encoding's table. */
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
  g_test_add_func ("/demangle/doubling-name", test_doubling_name);
  return g_test_run ();
}
