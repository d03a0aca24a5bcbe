/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <dwarf.h>

#include "weft-unwind-private.h"

/* Evaluates the DWARF expressions that call frame information uses: those of signal frames, PLT
 * stubs and realigned stacks. */

#define STACK_SIZE 16

static gboolean
combine (guint atom, guint64 *left, guint64 right)
{
  switch (atom)
    {
    case DW_OP_plus:
      *left += right;
      return TRUE;
    case DW_OP_minus:
      *left -= right;
      return TRUE;
    case DW_OP_mul:
      *left *= right;
      return TRUE;
    case DW_OP_and:
      *left &= right;
      return TRUE;
    case DW_OP_or:
      *left |= right;
      return TRUE;
    case DW_OP_shl:
      *left <<= right & 63;
      return TRUE;
    case DW_OP_shr:
      *left >>= right & 63;
      return TRUE;
    case DW_OP_ge:
      *left = (gint64) *left >= (gint64) right;
      return TRUE;
    case DW_OP_lt:
      *left = (gint64) *left < (gint64) right;
      return TRUE;
    default:
      return FALSE;
    }
}

static gboolean
read_register (const WeftThreadState *state, guint64 number, guint64 offset, guint64 *value)
{
  /* On x86 the column after the last register is the instruction pointer. */
  if (number > state->n_registers)
    return FALSE;
  *value = (number < state->n_registers ? state->registers[number] : state->pc) + offset;
  return TRUE;
}

/* Whether @op pushes a value, which it then stores. */
static gboolean
produce (const WeftThreadState *state, const Dwarf_Op *op, guint64 cfa, guint64 *value)
{
  if (op->atom >= DW_OP_breg0 && op->atom <= DW_OP_breg31)
    return read_register (state, op->atom - DW_OP_breg0, op->number, value);
  if (op->atom == DW_OP_bregx || op->atom == DW_OP_regx)
    return read_register (state, op->number, op->atom == DW_OP_bregx ? op->number2 : 0, value);
  if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
    *value = op->atom - DW_OP_lit0;
  else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
    *value = op->number;
  else if (op->atom == DW_OP_call_frame_cfa)
    *value = cfa;
  else
    return FALSE;
  return TRUE;
}

/* @is_value becomes whether the result is the value itself, and not where it is stored. */
gboolean
_weft_evaluate (const WeftThreadState *state, const Dwarf_Op *ops, gsize n_ops, guint64 cfa,
                guint64 *result, gboolean *is_value)
{
  guint64 stack[STACK_SIZE] = { 0 };
  guint depth = 0;

  *is_value = FALSE;
  for (const Dwarf_Op *op = ops; op < ops + n_ops; op++)
    {
      guint64 *top = &stack[MAX (depth, 1) - 1];

      *is_value = op->atom == DW_OP_stack_value || op->atom == DW_OP_regx;
      if (depth < STACK_SIZE && produce (state, op, cfa, &stack[depth]))
        depth++;
      else if (depth >= 1 && op->atom == DW_OP_plus_uconst)
        *top += op->number;
      else if (depth >= 2 && (op->atom == DW_OP_drop || combine (op->atom, top - 1, *top)))
        depth--;
      else if (op->atom != DW_OP_stack_value &&
               (op->atom != DW_OP_deref || !_weft_thread_state_load (state, *top, top)))
        return FALSE;
    }
  *result = stack[MAX (depth, 1) - 1];
  return depth > 0;
}
