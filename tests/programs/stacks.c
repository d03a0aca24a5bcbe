/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* The C half of Stacks.hs. */

#include <signal.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

long c_inner (long rounds);
long c_outer (long rounds);
long c_call_back (long (*function) (long), long argument);
int c_count_disturbances (void);
void c_take_urgent (void);
int c_count_urgent (void);

static volatile sig_atomic_t n_signals;

/* It overwrites the registers in which Haskell code keeps its stack. */
__attribute__ ((noinline)) long
c_inner (long rounds)
{
  long sum = 0;

  for (long i = 0; i < rounds; i++)
    __asm__ volatile("xor %%ebp, %%ebp; xor %%r15d, %%r15d; imul %0, %0"
                     : "+r"(sum)
                     :
                     : "rbp", "r15");
  return sum;
}

long
c_outer (long rounds)
{
  return 1 + c_inner (rounds);
}

long
c_call_back (long (*function) (long), long argument)
{
  return 1 + function (argument);
}

static void
count_signal (int number)
{
  n_signals++;
}

/* Counts the waits that end early, and the signals that are lost or were never sent. */
int
c_count_disturbances (void)
{
  int poller = epoll_create1 (0);
  struct epoll_event event;
  int count = 0;

  n_signals = 0;
  sigaction (SIGUSR2, &(struct sigaction){ .sa_handler = count_signal }, NULL);
  count += raise (SIGUSR2) != 0 || n_signals != 1;
  count += nanosleep (&(struct timespec){ .tv_nsec = 100000 }, NULL) != 0;
  count += epoll_wait (poller, &event, 1, 1) != 0;
  close (poller);
  return count;
}

/* Nobody sends SIGURG, and nobody has handled it before. */
void
c_take_urgent (void)
{
  struct sigaction old;

  sigaction (SIGURG, &(struct sigaction){ .sa_handler = count_signal }, &old);
  n_signals += old.sa_handler != SIG_DFL;
}

int
c_count_urgent (void)
{
  return n_signals;
}
