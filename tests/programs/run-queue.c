/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* On one processor, the main thread queues behind three others whenever it wakes. It prints the
 * nanoseconds that the kernel has counted for it in the run queue. */

#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <unistd.h>

static void *
spin (void *unused)
{
  for (;;)
    continue;
}

static long long
read_queued_time (void)
{
  FILE *file = fopen ("/proc/thread-self/schedstat", "r");
  long long time;

  if (file == NULL || fscanf (file, "%*s %lld", &time) != 1)
    _exit (1);
  fclose (file);
  return time;
}

int
main (void)
{
  long long before = read_queued_time ();
  pthread_t thread;

  for (int i = 0; i < 3; i++)
    pthread_create (&thread, NULL, spin, NULL);
  /* Such a thread does not preempt another when it wakes. */
  sched_setscheduler (0, SCHED_BATCH, &(struct sched_param){ 0 });
  for (int i = 0; i < 30; i++)
    usleep (1000);
  printf ("%lld\n", read_queued_time () - before);
  return 0;
}
