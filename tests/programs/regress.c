/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* A program with a planted regression. checksum has a fifth of the time, and -DSLOWER=N makes it
 * take N times as long. That build also has other code first, which moves every function. */

#include <stdlib.h>

#ifdef SLOWER
__asm__(".text\n.fill 12345, 1, 0\n.balign 64");
#else
#define SLOWER 1
#endif

#define STEP(name, salt)                                                                           \
  static __attribute__ ((noinline)) unsigned long name (unsigned long state, int rounds)           \
  {                                                                                                \
    for (volatile int left = rounds; left > 0; left--)                                             \
      for (int i = 0; i < 100; i++)                                                                \
        state = (state ^ state >> 29) * 6364136223846793005UL + (salt);                            \
    return state;                                                                                  \
  }

STEP (tokenize, 1)
STEP (checksum, 3)
STEP (lay_out, 5)
STEP (paint, 7)
STEP (log_line, 9)

static __attribute__ ((noinline)) unsigned long
parse (unsigned long state)
{
  return checksum (tokenize (state, 1750), 1400 * SLOWER) + 1;
}

static __attribute__ ((noinline)) unsigned long
render (unsigned long state)
{
  return paint (lay_out (state, 2450), 1050) + 1;
}

int
main (int argc, char **argv)
{
  unsigned long state = 1;

  for (long left = argc > 1 ? strtol (argv[1], NULL, 10) : 1000; left > 0; left--)
    state = log_line (render (parse (state)), 350);
  return state == 0;
}
