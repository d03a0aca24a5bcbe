/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Two threads take argv[1] turns each, or else go on until they have run for argv[2] seconds.
 * A thread waits for its turn in one of 1,024 stacks. */

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <time.h>

#define DEPTH 10

static sem_t turns[2];
static long n_turns;
static long n_seconds;

static int descend (int self, long path, int depth);

__attribute__ ((noipa)) static int
left (int self, long path, int depth)
{
  return 1 + descend (self, path, depth);
}

__attribute__ ((noipa)) static int
right (int self, long path, int depth)
{
  return 2 + descend (self, path, depth);
}

__attribute__ ((noipa)) static int
descend (int self, long path, int depth)
{
  if (depth < DEPTH)
    return 1 + (path & 1 ? left : right) (self, path >> 1, depth + 1);
  sem_post (&turns[!self]);
  return 1 + sem_wait (&turns[self]);
}

static void *
take_turns (void *is_second)
{
  for (long i = 0; n_turns == 0 || i < n_turns; i++)
    {
      descend (is_second != NULL, i, 0);
      if (n_turns == 0 && i % 1024 == 0 && clock () >= n_seconds * CLOCKS_PER_SEC)
        exit (0);
    }
  return NULL;
}

int
main (int argc, char **argv)
{
  pthread_t second;

  n_turns = atol (argv[1]);
  n_seconds = argc > 2 ? atol (argv[2]) : 0;
  sem_init (&turns[0], 0, 0);
  sem_init (&turns[1], 0, 0);
  pthread_create (&second, NULL, take_turns, &second);
  take_turns (NULL);
  return pthread_join (second, NULL);
}
