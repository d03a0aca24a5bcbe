/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Burns time in known functions: spin MODE MILLIONS [ARGUMENT...] */

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static unsigned long rounds;
static volatile unsigned long sink;

static inline __attribute__ ((always_inline)) void
inlined_loop (void)
{
  for (unsigned long i = 0; i < rounds; i++)
    sink += i;
}

#define BURNER(name, increment)                                                                    \
  __attribute__ ((noinline)) static void name (void)                                               \
  {                                                                                                \
    inlined_loop ();                                                                               \
    sink += (increment);                                                                           \
  }

BURNER (in_main, 1);
BURNER (in_thread, 2);
BURNER (in_child, 3);
BURNER (in_handler, 4);

static void *
thread_start (void *unused)
{
  in_thread ();
  return unused;
}

static void
on_signal (int number)
{
  in_handler ();
  sink += number;
}

__attribute__ ((noinline)) static void
interrupted (void)
{
  sink += raise (SIGUSR1);
}

__attribute__ ((noinline)) static void
ask_the_time (void)
{
  struct timespec now;

  for (unsigned long i = 0; i < rounds / 20; i++)
    sink += clock_gettime (CLOCK_MONOTONIC, &now);
}

static void
run_libraries (char **paths)
{
  for (; *paths != NULL; paths++)
    {
      void *library = dlopen (*paths, RTLD_NOW);
      unsigned long (*run) (unsigned long) =
          (unsigned long (*) (unsigned long)) dlsym (library, "run");

      sink += run (rounds);
      dlclose (library);
    }
}

int
main (int argc, char **argv)
{
  pthread_t thread;

  if (argc < 3)
    return 2;
  rounds = strtoul (argv[2], NULL, 10) * 1000000;
  if (strcmp (argv[1], "threads") == 0)
    {
      pthread_create (&thread, NULL, thread_start, NULL);
      in_main ();
      pthread_join (thread, NULL);
    }
  else if (strcmp (argv[1], "fork") == 0)
    {
      if (fork () == 0)
        {
          in_child ();
          execv (argv[3], argv + 3);
        }
      in_main ();
      wait (NULL);
    }
  else if (strcmp (argv[1], "signal") == 0)
    {
      (void) signal (SIGUSR1, on_signal);
      interrupted ();
      ask_the_time ();
    }
  else
    {
      run_libraries (argv + 3);
    }
  return 0;
}
