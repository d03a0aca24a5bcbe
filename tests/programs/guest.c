/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* A library that is loaded and unloaded. It is built twice, with another -DNAME. */

unsigned long run (unsigned long rounds);

__attribute__ ((noinline)) static unsigned long
NAME (unsigned long rounds)
{
  volatile unsigned long sum = 0;

  while (rounds-- > 0)
    sum += rounds;
  return sum;
}

unsigned long
run (unsigned long rounds)
{
  return NAME (rounds) + 1;
}
