// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// Functions that share a name, in a process that renames itself.

#include <sys/prctl.h>

#define SPIN(n)                                                                                    \
  for (volatile long i = 0; i < (n); i = i + 1)                                                    \
    {                                                                                              \
    }

__attribute__ ((noinline)) void
work (int n)
{
  SPIN (n);
}

__attribute__ ((noinline)) void
work (double n)
{
  SPIN ((long) n);
}

__attribute__ ((noinline)) void
descend (int depth, int n)
{
  if (depth > 0)
    descend (depth - 1, n);
  work (n);
  asm("");
}

struct Parser
{
  __attribute__ ((always_inline)) static void
  step (long n)
  {
    SPIN (n);
  }
};

struct Writer
{
  __attribute__ ((always_inline)) static void
  step (long n)
  {
    SPIN (n);
  }
};

int
main (int argc, char **)
{
  int n = 30000000 * argc;

  descend (2, n / 3);
  Parser::step (n);
  prctl (PR_SET_NAME, "renamed");
  work (2.0 * n);
  Writer::step (n);
}
