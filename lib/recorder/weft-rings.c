/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "weft-counters-private.h"

/* The ring buffers through which the kernel hands records over. */

/* The first is what any user may lock for each processor, at the kernel's default. */
#define USUAL_SIZE (512 << 10)
#define LARGE_SIZE (4 << 20)

static gsize
get_page_size (void)
{
  return sysconf (_SC_PAGESIZE);
}

void
_weft_rings_unmap (WeftCounters *self)
{
  for (guint i = 0; i < self->rings->len; i++)
    {
      gpointer page = g_steal_pointer (&g_array_index (self->rings, WeftRing, i).page);

      if (page != NULL)
        munmap (page, get_page_size () + self->ring_size);
    }
}

/* Returns 0, or the error's code. */
static int
map_all (WeftCounters *self)
{
  for (guint i = 0; i < self->rings->len; i++)
    {
      WeftRing *ring = &g_array_index (self->rings, WeftRing, i);
      gpointer page = ring->fd >= 0 ? mmap (NULL, get_page_size () + self->ring_size,
                                            PROT_READ | PROT_WRITE, MAP_SHARED, ring->fd, 0)
                                    : NULL;

      if (page == MAP_FAILED)
        return errno;
      ring->page = page;
    }
  for (guint i = 0; i < self->descriptors->len; i++)
    {
      WeftDescriptor descriptor = g_array_index (self->descriptors, WeftDescriptor, i);
      int owner = g_array_index (self->rings, WeftRing, descriptor.ring).fd;

      if (descriptor.fd != owner && ioctl (descriptor.fd, PERF_EVENT_IOC_SET_OUTPUT, owner) != 0)
        return errno;
    }
  return 0;
}

/* Copies of stacks are large, and nothing bounds the rate of an event that samples each time. */
static gboolean
needs_large_rings (const WeftCounters *self)
{
  for (guint i = 0; i < self->events->len; i++)
    if (_weft_counters_get (self, i)->attr.sample_stack_user > 0 ||
        !_weft_counters_get (self, i)->attr.freq)
      return TRUE;
  return FALSE;
}

/* Halves the size until the user may lock that much. */
gboolean
_weft_rings_map (WeftCounters *self, WeftPlan *plan, GError **error)
{
  const char *advice = _ ("Raise ulimit -l, or the sysctl kernel.perf_event_mlock_kb.");
  gsize asked = plan->buffer_size > 0      ? plan->buffer_size
                : needs_large_rings (self) ? LARGE_SIZE
                                           : USUAL_SIZE;
  gsize wanted = MAX (get_page_size (), (gsize) 1 << g_bit_storage (asked - 1));
  int code;

  for (self->ring_size = wanted;
       ((code = map_all (self)) == EPERM || code == ENOMEM) && self->ring_size > get_page_size ();
       self->ring_size /= 2)
    _weft_rings_unmap (self);
  if (code != 0)
    g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
                 _ ("cannot lock memory for the ring buffers: %s. %s"), g_strerror (code), advice);
  else if (self->ring_size < wanted)
    _weft_plan_take_notice (
        plan, "smaller-buffers",
        g_strdup_printf (
            _ ("the ring buffers have only %u KiB each, since no more memory may be locked"),
            (guint) (self->ring_size / 1024)),
        advice);
  return code == 0;
}

/* Hands over what each ring holds now. Returns whether there was anything. */
gboolean
_weft_rings_drain (WeftCounters *self, WeftRingFunc take, gpointer data)
{
  gboolean found = FALSE;

  for (guint i = 0; i < self->rings->len; i++)
    {
      struct perf_event_mmap_page *page = g_array_index (self->rings, WeftRing, i).page;
      const guint8 *start;
      guint64 head;

      if (page == NULL)
        continue;
      start = (const guint8 *) page + get_page_size ();
      head = __atomic_load_n (&page->data_head, __ATOMIC_ACQUIRE);
      for (guint64 tail = page->data_tail; tail < head; found = TRUE)
        {
          gsize offset = tail & (self->ring_size - 1);
          gsize room = self->ring_size - offset;
          const struct perf_event_header *record = (gconstpointer) (start + offset);
          g_autofree guint8 *joined = record->size > room ? g_malloc (record->size) : NULL;

          if (joined != NULL)
            memcpy (mempcpy (joined, record, room), start, record->size - room);
          take (joined != NULL ? (gconstpointer) joined : record, data);
          tail += record->size;
          __atomic_store_n (&page->data_tail, tail, __ATOMIC_RELEASE);
        }
    }
  return found;
}
