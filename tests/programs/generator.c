/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* generator FOLDER [wait]: runs generated x86-64 code, whose map it writes into FOLDER. With
 * "wait" it goes on until its input ends. */

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int
main (int argc, char **argv)
{
  /* again: dec %rdi; jnz again; ret */
  static const char loop[] = "\x48\xff\xcf\x75\xfb\xc3";
  void *code =
      mmap (NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char path[4096];
  FILE *map;

  (void) snprintf (path, sizeof path, "%s/perf-%d.map", argv[1], getpid ());
  map = fopen (path, "w");
  if (code == MAP_FAILED || map == NULL)
    return 1;
  memcpy (code, loop, sizeof loop);
  (void) fprintf (map, "%lx %zx generated_loop\n", (unsigned long) code, sizeof loop);
  if (fclose (map) != 0 || write (STDOUT_FILENO, "\n", 1) != 1)
    return 1;
  do
    ((void (*) (long)) code) (50000000);
  while (argc > 2 && poll (&(struct pollfd){ STDIN_FILENO, POLLIN }, 1, 0) == 0);
  return 0;
}
