/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#include "weft-copy-stacks-private.h"

/* The library that is preloaded into a Haskell program. It uses nothing but the C library, starts
 * no thread, keeps no descriptor, and takes itself out of the environment. The signals come from
 * events that the recorder owns, so they end with it. */

#define EXPORTED __attribute__ ((visibility ("default")))
/* The recorder answers within a few, unless it has been killed. */
#define MAX_WAITED_MILLISECONDS 1000

typedef int (*SigactionFunc) (int number, const struct sigaction *action, struct sigaction *old);
typedef sighandler_t (*SignalFunc) (int number, sighandler_t handler);

static WeftMailbox *mailbox;
static WeftMailboxSizes sizes;
static SigactionFunc real_sigaction;
static SignalFunc real_signal;
static struct sigaction inherited_action;
static atomic_int has_signal;

static void
fill (WeftSlot *slot, const greg_t *registers, int event)
{
  static const int order[WEFT_MAILBOX_N_REGISTERS] = { REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI,
                                                       REG_RDI, REG_RBP, REG_RSP, REG_RIP, REG_R8,
                                                       REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13,
                                                       REG_R14, REG_R15 };
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  slot->time = now.tv_sec * UINT64_C (1000000000) + now.tv_nsec;
  slot->tid = gettid ();
  slot->cpu = sched_getcpu ();
  for (unsigned i = 0; i < WEFT_MAILBOX_N_REGISTERS; i++)
    slot->registers[i] = registers[order[i]];
  _weft_copy_stacks (
      slot, &sizes, mailbox->threads[(unsigned) event % WEFT_MAILBOX_N_THREADS],
      (WeftStackPointers){ registers[REG_RSP], registers[REG_RBP], registers[REG_R15] });
}

/* It takes the first free slot, so that few of them ever need memory. */
static void
take_sample (int number, siginfo_t *info, void *context)
{
  int saved_errno = errno;

  for (unsigned i = 0; info->si_code == POLL_IN && i < WEFT_MAILBOX_N_SLOTS; i++)
    if (atomic_compare_exchange_strong (&mailbox->states[i], &(int){ WEFT_SLOT_FREE },
                                        WEFT_SLOT_FILLING))
      {
        fill (_weft_mailbox_get_slot (mailbox, sizes.slot_size, i),
              ((const ucontext_t *) context)->uc_mcontext.gregs, info->si_fd);
        mailbox->states[i] = WEFT_SLOT_FULL;
        break;
      }
  errno = saved_errno;
}

/* Another library's constructor may call them before this one's has run. */
static void
find_real_functions (void)
{
  if (real_signal != NULL)
    return;
  real_sigaction = (SigactionFunc) dlsym (RTLD_NEXT, "sigaction");
  real_signal = (SignalFunc) dlsym (RTLD_NEXT, "signal");
}

/* A program that has a use for the signal must get none of the recorder's. */
static void
give_signal_back (int number)
{
  find_real_functions ();
  if (number != WEFT_MAILBOX_SIGNAL || !has_signal)
    return;
  mailbox->wants_signal_back = 1;
  for (int i = 0; i < MAX_WAITED_MILLISECONDS && !mailbox->is_signal_free; i++)
    nanosleep (&(struct timespec){ .tv_nsec = 1000000 }, NULL);
  if (atomic_exchange (&has_signal, 0))
    real_sigaction (number, &inherited_action, NULL);
}

EXPORTED int
sigaction (int sig, const struct sigaction *act, struct sigaction *oact)
{
  give_signal_back (sig);
  return real_sigaction (sig, act, oact);
}

EXPORTED sighandler_t
signal (int sig, sighandler_t handler)
{
  give_signal_back (sig);
  return real_signal (sig, handler);
}

/* The recorder has put this library last. */
static void
restore_environment (void)
{
  char *libraries = getenv ("LD_PRELOAD");
  char *separator = libraries != NULL ? strrchr (libraries, ':') : NULL;

  unsetenv (WEFT_MAILBOX_VARIABLE);
  if (separator != NULL)
    *separator = '\0';
  else
    unsetenv ("LD_PRELOAD");
}

static WeftMailbox *
map_mailbox (const char *path)
{
  int fd = open (path, O_RDWR | O_CLOEXEC);
  void *memory = MAP_FAILED;
  struct stat status;

  if (fd < 0)
    return NULL;
  if (fstat (fd, &status) == 0)
    memory = mmap (NULL, status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  close (fd);
  if (memory == MAP_FAILED)
    return NULL;
  madvise (memory, status.st_size, MADV_DONTDUMP);
  return memory;
}

/* The recorder sends signals only to a process that has mapped the mailbox. */
__attribute__ ((constructor)) static void
begin (void)
{
  const char *path = getenv (WEFT_MAILBOX_VARIABLE);
  struct sigaction action = { .sa_sigaction = take_sample, .sa_flags = SA_SIGINFO | SA_RESTART };
  uint64_t word;

  find_real_functions ();
  if (path == NULL)
    return;
  real_sigaction (WEFT_MAILBOX_SIGNAL, NULL, &inherited_action);
  if (inherited_action.sa_handler == SIG_DFL &&
      _weft_read_own_memory (&word, (uintptr_t) &sizes, sizeof word) > 0)
    mailbox = map_mailbox (path);
  restore_environment ();
  if (mailbox == NULL)
    return;
  sizes = mailbox->sizes;
  sigfillset (&action.sa_mask);
  has_signal = real_sigaction (WEFT_MAILBOX_SIGNAL, &action, NULL) == 0;
}
