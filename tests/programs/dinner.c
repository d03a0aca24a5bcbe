/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* The main thread waits for a cook, who sleeps first. */

#define _GNU_SOURCE
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

static sem_t is_ready;

__attribute__ ((noinline)) static int
serve_dinner (void)
{
  return sem_post (&is_ready) + 1;
}

__attribute__ ((noinline)) static int
wait_for_dinner (void)
{
  return sem_wait (&is_ready) + 1;
}

static void *
cook (void *unused)
{
  pthread_setname_np (pthread_self (), "cook");
  usleep (400000);
  serve_dinner ();
  return unused;
}

int
main (void)
{
  pthread_t thread;

  sem_init (&is_ready, 0, 0);
  pthread_create (&thread, NULL, cook, NULL);
  wait_for_dinner ();
  return pthread_join (thread, NULL);
}
