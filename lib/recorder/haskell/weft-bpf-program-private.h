/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* What the program sends before a sample: first a piece with the address 0, whose data is the
 * thread's key in the map of threads, and then pieces of the thread's memory. */
typedef struct
{
  guint64 address;
  guint8 data[];
} WeftBpfPiece;

/* What the unwinder has learned about a thread. Each part may be 0. */
typedef struct
{
  guint64 incall_slot; /* of its Task */
  guint64 c_stack_end; /* above the frames of any C code that its Haskell code calls */
} WeftBpfThread;

typedef struct
{
  int outputs; /* a bpf-output event for each processor */
  int threads; /* WeftBpfThreads */
  int scratch;
} WeftBpfMaps;

gboolean _weft_bpf_maps_create (WeftBpfMaps *self, guint n_cpus);
void _weft_bpf_maps_clear (WeftBpfMaps *self);
int _weft_bpf_program_load (const WeftBpfMaps *maps, guint max_frames, guint c_stack_size);
