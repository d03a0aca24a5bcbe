/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "weft-elf-file-private.h"
#include "weft-log-support-private.h"
#include "weft-preload-private.h"
#include "weft-stg-layout-private.h"
#include "weft-system-private.h"

#define LIBRARY_NAME "libweft-preloaded.so"
#define MAILBOX_NAME "weft-mailbox"
#define PAGE 4096

struct _WeftPreload
{
  int fd;
  WeftMailbox *mailbox; /* the program can write to it, so nothing in it is trusted */
  guint64 slot_size;
};

/* It is beside this library in a build, and in a folder below it once installed. */
static char *
find_library (void)
{
  static const char *const places[] = { "weft-1", "." };
  g_autofree char *own = NULL;
  g_autofree char *folder = NULL;
  Dl_info info;

  if (dladdr (places, &info) == 0 || (own = realpath (info.dli_fname, NULL)) == NULL)
    return NULL;
  folder = g_path_get_dirname (own);
  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *path = g_build_filename (folder, places[i], LIBRARY_NAME, NULL);

      /* LD_PRELOAD knows no quotes. */
      if (access (path, R_OK) == 0 && strpbrk (path, " :$") == NULL)
        return g_steal_pointer (&path);
    }
  return NULL;
}

static char *
dup_loader (const char *program)
{
  g_auto (WeftElfFile) file = _weft_elf_file_open (program);
  GElf_Shdr header;
  Elf_Data *data = elf_rawdata (_weft_elf_find_section (file.elf, ".interp", &header), NULL);

  return data != NULL && data->d_buf != NULL ? g_strndup (data->d_buf, data->d_size) : NULL;
}

/* Only then is the library sure to load, and so to leave the environment before a child inherits
 * it. Another loader, such as Nix's, has another C library. */
static gboolean
can_load_library (const char *program)
{
  g_autofree char *loader = dup_loader (program);
  g_autofree char *own_loader = dup_loader ("/proc/self/exe");
  struct stat status;

  return loader != NULL && g_strcmp0 (loader, own_loader) == 0 && stat (program, &status) == 0 &&
         (status.st_mode & (S_ISUID | S_ISGID)) == 0 &&
         getxattr (program, "security.capability", NULL, 0) < 0;
}

static gboolean
create_mailbox (WeftPreload *self, const WeftPlan *plan)
{
  WeftMailboxSizes sizes = { .c_stack_size = plan->stack_size,
                             .max_c_stack_size = WEFT_MAX_C_STACK_SIZE,
                             .haskell_stack_size =
                                 3 * PAGE + plan->stack_depth * WEFT_STG_BYTES_PER_FRAME };
  gsize size;

  self->slot_size = sizes.slot_size =
      WEFT_MAX_C_STACK_SIZE + 2 * (sizes.haskell_stack_size + WEFT_STG_USUAL_CHUNK_SIZE);
  size = _weft_mailbox_measure (self->slot_size);
  self->fd = memfd_create (MAILBOX_NAME, MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (self->fd < 0 || ftruncate (self->fd, (off_t) size) != 0 ||
      fcntl (self->fd, F_ADD_SEALS, F_SEAL_SHRINK) != 0)
    return FALSE;
  self->mailbox = mmap (NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, self->fd, 0);
  if (self->mailbox == MAP_FAILED)
    return FALSE;
  self->mailbox->sizes = sizes;
  return TRUE;
}

static void
ask_for_library (const WeftPreload *self, WeftPlan *plan, const char *library)
{
  const char *others = g_environ_getenv (plan->environment, "LD_PRELOAD");
  g_autofree char *libraries =
      others != NULL ? g_strconcat (others, ":", library, NULL) : g_strdup (library);
  g_autofree char *path = g_strdup_printf ("/proc/%d/fd/%d", getpid (), self->fd);

  plan->environment = g_environ_setenv (plan->environment, "LD_PRELOAD", libraries, TRUE);
  plan->environment = g_environ_setenv (plan->environment, WEFT_MAILBOX_VARIABLE, path, TRUE);
}

/* Changes the plan's environment. Returns NULL unless the command itself is a Haskell program that
 * can load the library. */
WeftPreload *
_weft_preload_new (WeftPlan *plan)
{
  g_autofree char *program = _weft_plan_follows_command (plan)
                                 ? _weft_find_haskell_program (plan, plan->command[0])
                                 : NULL;
  g_autofree char *library = find_library ();
  WeftPreload self = { .fd = -1 };

  if (program == NULL || library == NULL || !can_load_library (program) ||
      !create_mailbox (&self, plan))
    {
      if (self.fd >= 0)
        close (self.fd);
      return NULL;
    }
  ask_for_library (&self, plan, library);
  return g_memdup2 (&self, sizeof self);
}

/* No event may be left that sends the signal. */
void
_weft_preload_free (WeftPreload *self)
{
  _weft_preload_free_signal (self);
  munmap (self->mailbox, _weft_mailbox_measure (self->slot_size));
  close (self->fd);
  g_free (self);
}

/* Whether the process is the command or a fork of it, and takes the signal for samples. */
gboolean
_weft_preload_is_in_process (WeftPreload *self, int pid)
{
  g_autofree char *path = NULL;
  g_autofree char *maps = NULL;

  if (_weft_preload_wants_signal_back (self))
    return FALSE;
  path = g_strdup_printf ("%d/maps", pid);
  maps = _weft_system_read ("/proc", path);
  return strstr (maps, "/memfd:" MAILBOX_NAME) != NULL;
}

gboolean
_weft_preload_wants_signal_back (WeftPreload *self)
{
  return self->mailbox->wants_signal_back != 0;
}

void
_weft_preload_free_signal (WeftPreload *self)
{
  self->mailbox->is_signal_free = TRUE;
}

/* @event is the descriptor that sends the thread its signals. */
void
_weft_preload_describe_thread (WeftPreload *self, int event, const WeftSampledThread *thread)
{
  self->mailbox->threads[event % WEFT_MAILBOX_N_THREADS] =
      (WeftMailboxThread){ thread->task.incall_slot, thread->c_stack_end };
}

static void
lend_pieces (const WeftSlot *slot, guint64 room, WeftTargetMemory *memory)
{
  const guint8 *at = (const guint8 *) slot->pieces;
  guint64 left = slot->n_bytes;

  for (left = MIN (left, room); left >= sizeof (WeftSlotPiece);)
    {
      WeftSlotPiece piece = *(const WeftSlotPiece *) (gconstpointer) at;

      left -= sizeof piece;
      if (piece.length > left || piece.length % WEFT_STG_WORD != 0)
        return;
      _weft_target_memory_add (memory, piece.address, at + sizeof piece, piece.length);
      at += sizeof piece + piece.length;
      left -= piece.length;
    }
}

/* The samples come in no order. */
void
_weft_preload_drain (WeftPreload *self, WeftPreloadFunc take, gpointer data)
{
  for (guint i = 0; i < WEFT_MAILBOX_N_SLOTS; i++)
    if (self->mailbox->states[i] == WEFT_SLOT_FULL)
      {
        const WeftSlot *slot = _weft_mailbox_get_slot (self->mailbox, self->slot_size, i);
        g_auto (WeftTargetMemory) memory = { 0 };

        _weft_target_memory_init (&memory, 0);
        lend_pieces (slot, self->slot_size - sizeof *slot, &memory);
        take (data, slot, &memory);
        self->mailbox->states[i] = WEFT_SLOT_FREE;
      }
}
