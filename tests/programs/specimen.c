/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* A binary for the unwinder's seeds, with inlining, a PLT, mangled names and a realigned stack. */

int imported (void *data);
int in_cxx (int value) __asm__("_ZN4weft3boxIiE4openEPKcRS1_");
int in_rust (int value) __asm__("_RNvNtCs1234_4weft6sample3run");
int in_haskell (int value) __asm__("base_GHCziBase_zpzp_info");

static inline __attribute__ ((always_inline)) int
inner (int value)
{
  return imported (&value) * 3;
}

int
in_cxx (int value)
{
  return inner (value) + inner (value + 1);
}

int
in_rust (int value)
{
  __attribute__ ((aligned (64))) int aligned = value;

  return imported (&aligned) + imported (__builtin_alloca (value));
}

int
in_haskell (int value)
{
  return in_cxx (value) + 1;
}
