/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <bpf/bpf.h>
#include <errno.h>
#include <glib/gi18n-lib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "weft-bpf-program-private.h"
#include "weft-bpf-sampler-private.h"
#include "weft-system-private.h"

/* A record of a bpf-output event, with the sample_type that is asked for here. The kernel pads the
 * piece, whose length is a multiple of 8, with 4 bytes. */
typedef struct
{
  struct perf_event_header header;
  guint64 id;
  gint32 pid;
  gint32 tid;
  guint32 size;
  guint8 piece[];
} Output;

typedef struct
{
  guint64 address;
  gsize length;
  guint8 data[];
} Piece;

struct _WeftBpfCopy
{
  int tid;
  guint64 key; /* the thread's ids outside any pid namespace */
  GPtrArray *pieces;
};

typedef struct
{
  int number;
  int fd; /* of its bpf-output event, or -1 */
  guint64 id;
  WeftBpfCopy *copy; /* for its next sample, or NULL */
} Processor;

struct _WeftBpfSampler
{
  WeftBpfMaps maps;
  int program;
  Processor *processors; /* in the order of the rings */
  guint n_processors;
  GHashTable *by_id;
  GHashTable *by_number;
};

static gboolean
open_output (WeftBpfSampler *self, Processor *processor)
{
  struct perf_event_attr attr = {
    .type = PERF_TYPE_SOFTWARE,
    .size = sizeof attr,
    .config = PERF_COUNT_SW_BPF_OUTPUT,
    .sample_period = 1,
    .sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_RAW,
    .use_clockid = 1,
    .clockid = CLOCK_MONOTONIC,
  };

  processor->fd =
      (int) syscall (SYS_perf_event_open, &attr, -1, processor->number, -1, PERF_FLAG_FD_CLOEXEC);
  if (processor->fd < 0 || ioctl (processor->fd, PERF_EVENT_IOC_ID, &processor->id) != 0)
    return FALSE;
  g_hash_table_insert (self->by_id, &processor->id, processor);
  g_hash_table_insert (self->by_number, GINT_TO_POINTER (processor->number), processor);
  return bpf_map_update_elem (self->maps.outputs, &processor->number, &processor->fd, BPF_ANY) == 0;
}

/* Returns NULL if this user or this kernel cannot have one. */
WeftBpfSampler *
_weft_bpf_sampler_new (guint max_frames, guint c_stack_size)
{
  g_autoptr (GArray) cpus = _weft_system_list_cpus ("/");
  WeftBpfSampler *self = g_new0 (WeftBpfSampler, 1);
  gboolean is_ready =
      _weft_bpf_maps_create (&self->maps, g_array_index (cpus, int, cpus->len - 1) + 1);

  self->program = is_ready ? _weft_bpf_program_load (&self->maps, max_frames, c_stack_size) : -1;
  self->processors = g_new0 (Processor, cpus->len);
  self->by_id = g_hash_table_new (g_int64_hash, g_int64_equal);
  self->by_number = g_hash_table_new (NULL, NULL);
  for (is_ready = self->program >= 0; is_ready && self->n_processors < cpus->len;
       self->n_processors++)
    {
      Processor *processor = &self->processors[self->n_processors];

      processor->number = g_array_index (cpus, int, self->n_processors);
      is_ready = open_output (self, processor);
    }
  if (!is_ready)
    g_clear_pointer (&self, _weft_bpf_sampler_free);
  return self;
}

void
_weft_bpf_sampler_free (WeftBpfSampler *self)
{
  for (guint i = 0; i < self->n_processors; i++)
    {
      g_clear_pointer (&self->processors[i].copy, _weft_bpf_copy_free);
      if (self->processors[i].fd >= 0)
        close (self->processors[i].fd);
    }
  if (self->program >= 0)
    close (self->program);
  _weft_bpf_maps_clear (&self->maps);
  g_hash_table_unref (self->by_id);
  g_hash_table_unref (self->by_number);
  g_free (self->processors);
  g_free (self);
}

/* Comes before the command starts, which then inherits the program with the events. Tracepoints are
 * left out, since a program on one runs for every process on the machine. */
gboolean
_weft_bpf_sampler_attach (WeftBpfSampler *self, const WeftCounters *counters, GError **error)
{
  int result = 0;

  for (guint i = 0; i < MIN (self->n_processors, counters->rings->len) && result == 0; i++)
    result = ioctl (self->processors[i].fd, PERF_EVENT_IOC_SET_OUTPUT,
                    g_array_index (counters->rings, WeftRing, i).fd);
  for (guint i = 0; i < counters->descriptors->len && result == 0; i++)
    {
      WeftDescriptor descriptor = g_array_index (counters->descriptors, WeftDescriptor, i);

      if (_weft_counters_get (counters, descriptor.event)->tracepoint == NULL)
        result = ioctl (descriptor.fd, PERF_EVENT_IOC_SET_BPF, self->program);
    }
  if (result != 0)
    {
      int code = errno;

      g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code),
                   _ ("cannot attach the BPF program for Haskell stacks: %s"), g_strerror (code));
    }
  return result == 0;
}

/* It must see each ring's samples in the ring's order. Returns whether @sample was its own. */
gboolean
_weft_bpf_sampler_take (WeftBpfSampler *self, const struct perf_event_header *sample)
{
  const Output *output = (gconstpointer) sample;
  Processor *processor = g_hash_table_lookup (self->by_id, &output->id);
  const guint8 *data = output->piece + offsetof (WeftBpfPiece, data);
  guint64 address;

  /* Without ids, another sample has its ip in that place. */
  if (processor == NULL || output->size < sizeof (WeftBpfPiece) + sizeof (guint64) ||
      sample->size != offsetof (Output, piece) + output->size)
    return FALSE;
  address = _weft_load (output->piece, sizeof address, FALSE);
  if (address == 0)
    {
      g_clear_pointer (&processor->copy, _weft_bpf_copy_free);
      processor->copy = g_new (WeftBpfCopy, 1);
      *processor->copy = (WeftBpfCopy){ output->tid, _weft_load (data, sizeof (guint64), FALSE),
                                        g_ptr_array_new_with_free_func (g_free) };
    }
  else if (processor->copy != NULL && processor->copy->tid == output->tid)
    {
      gsize length = (output->size - sizeof (WeftBpfPiece)) / sizeof (guint64) * sizeof (guint64);
      Piece *piece = g_malloc (sizeof *piece + length);

      *piece = (Piece){ address, length };
      memcpy (piece->data, data, length);
      g_ptr_array_add (processor->copy->pieces, piece);
    }
  return TRUE;
}

/* What was copied for the sample that has just come from a ring, or NULL. */
WeftBpfCopy *
_weft_bpf_sampler_steal_copy (WeftBpfSampler *self, guint cpu, int tid)
{
  Processor *processor = g_hash_table_lookup (self->by_number, GUINT_TO_POINTER (cpu));

  return processor != NULL && processor->copy != NULL && processor->copy->tid == tid
             ? g_steal_pointer (&processor->copy)
             : NULL;
}

/* Tells the program what is known of the thread that @copy is from. */
void
_weft_bpf_sampler_describe_thread (WeftBpfSampler *self, const WeftBpfCopy *copy,
                                   const WeftSampledThread *thread)
{
  WeftBpfThread known = { thread->task.incall_slot, thread->c_stack_end };

  bpf_map_update_elem (self->maps.threads, &copy->key, &known, BPF_ANY);
}

void
_weft_bpf_copy_lend (const WeftBpfCopy *self, WeftTargetMemory *memory)
{
  for (guint i = 0; i < self->pieces->len; i++)
    {
      const Piece *piece = self->pieces->pdata[i];

      _weft_target_memory_add (memory, piece->address, piece->data, piece->length);
    }
}

void
_weft_bpf_copy_free (WeftBpfCopy *self)
{
  g_ptr_array_unref (self->pieces);
  g_free (self);
}
