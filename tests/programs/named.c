/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Works in a function called NAME: for a moment, or with an argument until its input ends. */

#include <poll.h>
#include <unistd.h>

static volatile long sum;

static inline __attribute__ ((always_inline)) void
inlined_loop (void)
{
  for (long i = 0; i < 40000000; i++)
    sum = sum + i;
}

__attribute__ ((noinline)) void
NAME (void)
{
  inlined_loop ();
}

int
main (int argc, char **argv)
{
  if (argc > 1 && write (STDOUT_FILENO, "\n", 1) != 1)
    return 1;
  do
    NAME ();
  while (argc > 1 && poll (&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, 0) == 0);
  return 0;
}
