/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* The C half of Calls.hs. */

#define DEFINE_WORK(name, factor)                                                                  \
  void name (int n)                                                                                \
  {                                                                                                \
    for (volatile unsigned sum = 0; n > 0; n--)                                                    \
      sum = sum * (factor) + 1;                                                                    \
  }

DEFINE_WORK (deltaWork, 3)
DEFINE_WORK (epsilonWork, 5)
DEFINE_WORK (zetaWork, 7)

void
callBack (void (*function) (void))
{
  function ();
}
