/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <elfutils/libdw.h>

#include "weft-slice-private.h"

#define WEFT_N_REGISTERS 32
#define WEFT_MAX_SAVED 12
#define WEFT_VSYSCALL_PUSHES 3

/* A thread as it was sampled, in DWARF's register numbers. All its machines are little-endian. */
typedef struct
{
  guint machine;
  guint word_size;
  guint64 address_mask; /* what is left of a return address without its signature */
  guint sp_number;
  guint fp_number;
  guint n_registers;
  guint64 registers[WEFT_N_REGISTERS];
  guint64 pc;
  gboolean pc_is_exact; /* and not a return address */
  guint64 stack_start;
  WeftSlice stack;
} WeftThreadState;

/* How to get from one address to its caller. Nearly every rule is "the frame ends at a register
 * plus a constant, and some registers are saved at constant distances from there". */
typedef struct
{
  GArray *general; /* for any other rule, its expressions; that of the frame's end is first */
  gint32 cfa_offset;
  guint8 cfa_register;
  guint8 return_register;
  guint8 is_outermost;
  guint8 is_signal;
  guint8 n_saved;
  guint8 saved_registers[WEFT_MAX_SAVED];
  gint16 saved_offsets[WEFT_MAX_SAVED];
} WeftRule;

typedef enum
{
  WEFT_STEP_CALLER,
  WEFT_STEP_OUTERMOST,
  WEFT_STEP_LOST
} WeftStep;

gboolean _weft_thread_state_init (WeftThreadState *self, guint machine, guint64 mask,
                                  const WeftSlice *values, const WeftSlice *stack);
void _weft_thread_state_set_extent (WeftThreadState *self, guint64 end);
WeftRule *_weft_rule_new (Dwarf_Frame *frame, const WeftThreadState *state);
void _weft_rule_free (WeftRule *self);
WeftStep _weft_unwind_aarch64_signal (WeftThreadState *state);
WeftStep _weft_unwind_python_stub (WeftThreadState *state);
WeftStep _weft_unwind_vsyscall (WeftThreadState *state, guint n_pushed);
WeftStep _weft_unwind_step (const WeftRule *rule, WeftThreadState *state);
gboolean _weft_evaluate (const WeftThreadState *state, const Dwarf_Op *ops, gsize n_ops,
                         guint64 cfa, guint64 *result, gboolean *is_value);

static inline gboolean
_weft_thread_state_load (const WeftThreadState *self, guint64 address, guint64 *value)
{
  guint64 offset = address - self->stack_start;

  if (offset > self->stack.length || self->stack.length - offset < self->word_size)
    return FALSE;
  *value = _weft_load (self->stack.data + offset, self->word_size, self->stack.swap);
  return TRUE;
}
