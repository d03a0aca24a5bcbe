/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <dwarf.h>

#include "weft-arrays-private.h"
#include "weft-unwind-private.h"

#define X86_PERF_SP 7
#define X86_PERF_IP 8
#define AARCH64_PERF_SP 31
#define AARCH64_PERF_PC 32
#define MIN_AARCH64_ADDRESS_BITS 36
#define MAX_AARCH64_ADDRESS_BITS 52

/* How to find one of the caller's registers, or the frame's end. */
typedef struct
{
  guint number;
  Dwarf_Op *ops;
  gsize n_ops;
} Expression;

/* DWARF's number for each of perf's, or -1. On AArch64 they are the same. */
static const gint8 x86_64_numbers[AARCH64_PERF_PC] = { 0,  3,  2,  1,  4,  5,  6,  7,  -1, -1, -1,
                                                       -1, -1, -1, -1, -1, 8,  9,  10, 11, 12, 13,
                                                       14, 15, -1, -1, -1, -1, -1, -1, -1, -1 };
static const gint8 i386_numbers[] = { 0, 3, 1, 2, 6, 7, 5, 4 };

static const WeftThreadState machines[] = {
  { .machine = EM_X86_64, .word_size = 8, .sp_number = 7, .fp_number = 6, .n_registers = 16 },
  { .machine = EM_386, .word_size = 4, .sp_number = 4, .fp_number = 5, .n_registers = 8 },
  { .machine = EM_AARCH64, .word_size = 8, .sp_number = 31, .fp_number = 29, .n_registers = 32 },
};

static int
get_dwarf_number (guint machine, guint perf_number)
{
  if (machine == EM_386)
    return perf_number < G_N_ELEMENTS (i386_numbers) ? i386_numbers[perf_number] : -1;
  return machine == EM_X86_64 ? x86_64_numbers[perf_number] : (int) perf_number;
}

/* Returns FALSE for another machine, or if the sample lacks the pc or the stack pointer. */
gboolean
_weft_thread_state_init (WeftThreadState *self, guint machine, guint64 mask,
                         const WeftSlice *values, const WeftSlice *stack)
{
  guint pc_number = machine == EM_AARCH64 ? AARCH64_PERF_PC : X86_PERF_IP;
  guint sp_number = machine == EM_AARCH64 ? AARCH64_PERF_SP : X86_PERF_SP;
  const WeftThreadState *blank = machines;
  guint index = 0;

  while (blank < machines + G_N_ELEMENTS (machines) && blank->machine != machine)
    blank++;
  if (blank == machines + G_N_ELEMENTS (machines) ||
      ((mask >> pc_number) & (mask >> sp_number) & 1) == 0)
    return FALSE;
  *self = *blank;
  self->address_mask = G_MAXUINT64;
  self->pc_is_exact = TRUE;
  self->stack = *stack;
  for (guint bit = 0; bit <= AARCH64_PERF_PC && index < values->length; bit++)
    {
      int number = bit < AARCH64_PERF_PC ? get_dwarf_number (machine, bit) : -1;
      guint64 value;

      if (((mask >> bit) & 1) == 0)
        continue;
      value = _weft_slice_number (values, index++);
      if (bit == pc_number)
        self->pc = value;
      else if (number >= 0)
        self->registers[number] = value;
    }
  self->stack_start = self->registers[self->sp_number];
  return TRUE;
}

/* AArch64 signs a return address in the bits that addresses do not use. How many those are depends
 * on how the kernel was built, but no code lies past the @end of the highest mapping. */
void
_weft_thread_state_set_extent (WeftThreadState *self, guint64 end)
{
  guint n_bits = MIN_AARCH64_ADDRESS_BITS;

  while (n_bits < MAX_AARCH64_ADDRESS_BITS && end > G_GUINT64_CONSTANT (1) << n_bits)
    n_bits++;
  self->address_mask = (G_GUINT64_CONSTANT (1) << n_bits) - 1;
}

static gboolean
compact_register (WeftRule *self, Dwarf_Frame *frame, guint number, guint sp_number)
{
  Dwarf_Op space[3];
  Dwarf_Op *ops;
  size_t n_ops;
  gint64 offset;

  if (dwarf_frame_register (frame, (int) number, space, &ops, &n_ops) != 0)
    return FALSE;
  /* No operations mean "unchanged" without an array, and "undefined" with one. */
  if (n_ops == 0)
    {
      self->is_outermost |= ops != NULL && number == self->return_register;
      return TRUE;
    }
  if (ops[0].atom != DW_OP_call_frame_cfa)
    return FALSE;
  if (number == sp_number)
    return n_ops == 2 && ops[1].atom == DW_OP_stack_value;
  offset = n_ops > 1 ? (gint64) ops[1].number : 0;
  if (n_ops > 2 || (n_ops == 2 && ops[1].atom != DW_OP_plus_uconst) || offset != (gint16) offset ||
      self->n_saved == WEFT_MAX_SAVED)
    return FALSE;
  self->saved_registers[self->n_saved] = number;
  self->saved_offsets[self->n_saved++] = (gint16) offset;
  return TRUE;
}

static void
expression_clear (gpointer expression)
{
  g_free (((Expression *) expression)->ops);
}

static void
add_expression (GArray *expressions, guint number, const Dwarf_Op *ops, gsize n_ops)
{
  g_array_append_vals (expressions,
                       &(Expression){ number, g_memdup2 (ops, n_ops * sizeof *ops), n_ops }, 1);
}

/* libdw looks each expression up in a tree that all frames share, so a rule that any thread may
 * apply needs copies. */
static GArray *
copy_expressions (Dwarf_Frame *frame, const Dwarf_Op *cfa_ops, gsize n_cfa_ops, guint n_columns)
{
  GArray *expressions = _weft_array_new (sizeof (Expression), expression_clear);

  add_expression (expressions, 0, cfa_ops, n_cfa_ops);
  for (guint number = 0; number < n_columns; number++)
    {
      Dwarf_Op space[3];
      Dwarf_Op *ops;
      size_t n_ops;

      if (dwarf_frame_register (frame, (int) number, space, &ops, &n_ops) == 0 && n_ops > 0)
        add_expression (expressions, number, ops, n_ops);
    }
  return expressions;
}

/* Takes @frame. Returns NULL if it is of no use. */
WeftRule *
_weft_rule_new (Dwarf_Frame *frame, const WeftThreadState *state)
{
  bool is_signal = false;
  int return_register = dwarf_frame_info (frame, NULL, NULL, &is_signal);
  guint n_columns = MAX (state->n_registers, return_register + 1U);
  gboolean is_compact;
  WeftRule *self;
  Dwarf_Op *ops;
  size_t n_ops;

  if (return_register < 0 || return_register >= WEFT_N_REGISTERS ||
      dwarf_frame_cfa (frame, &ops, &n_ops) != 0 || n_ops == 0)
    {
      free (frame);
      return NULL;
    }
  self = g_new0 (WeftRule, 1);
  self->return_register = return_register;
  self->is_signal = is_signal;
  self->cfa_register = ops->number;
  self->cfa_offset = (gint32) ops->number2;
  is_compact = n_ops == 1 && ops->atom == DW_OP_bregx && ops->number < state->n_registers;
  for (guint number = 0; number < n_columns; number++)
    is_compact &= compact_register (self, frame, number, state->sp_number);
  if (!is_compact)
    self->general = copy_expressions (frame, ops, n_ops, n_columns);
  free (frame);
  return self;
}

void
_weft_rule_free (WeftRule *self)
{
  g_clear_pointer (&self->general, g_array_unref);
  g_free (self);
}

/* In an epilogue a rule can still point at a slot that has been popped, below the copied stack.
 * The register then holds the caller's value already. Returns FALSE past the copy's end. */
static inline gboolean
restore (const WeftThreadState *state, guint64 slot, guint64 *value)
{
  return slot < state->stack_start || _weft_thread_state_load (state, slot, value);
}

static gboolean
apply_compact (const WeftRule *rule, WeftThreadState *state)
{
  guint64 cfa = state->registers[rule->cfa_register] + rule->cfa_offset;

  for (guint i = 0; i < rule->n_saved; i++)
    if (!restore (state, cfa + rule->saved_offsets[i], &state->registers[rule->saved_registers[i]]))
      return FALSE;
  state->registers[state->sp_number] = cfa;
  return TRUE;
}

static gboolean
apply_general (const WeftRule *rule, WeftThreadState *state)
{
  const WeftThreadState callee = *state;
  const Expression *expressions = (const Expression *) (gconstpointer) rule->general->data;
  gboolean is_value;
  guint64 cfa;

  if (!_weft_evaluate (&callee, expressions->ops, expressions->n_ops, 0, &cfa, &is_value))
    return FALSE;
  state->registers[state->sp_number] = cfa;
  for (guint i = 1; i < rule->general->len; i++)
    {
      guint64 *value = &state->registers[expressions[i].number];
      guint64 result;

      if (!_weft_evaluate (&callee, expressions[i].ops, expressions[i].n_ops, cfa, &result,
                           &is_value) ||
          (!is_value && !restore (&callee, result, value)))
        return FALSE;
      if (is_value)
        *value = result;
    }
  return TRUE;
}

/* Generated code has no call frame information, and usually keeps a frame pointer. */
static gboolean
follow_frame_pointer (WeftThreadState *state, guint64 *return_address)
{
  guint64 *fp = &state->registers[state->fp_number];
  guint64 frame = *fp;

  if (frame < state->registers[state->sp_number] ||
      !_weft_thread_state_load (state, frame + state->word_size, return_address) ||
      !_weft_thread_state_load (state, frame, fp))
    return FALSE;
  state->registers[state->sp_number] = frame + 2ULL * state->word_size;
  return *return_address != 0;
}

/* With -X perf, Python calls each function through a generated stub. On x86-64 that takes one word
 * of stack, and mostly keeps no frame pointer. */
WeftStep
_weft_unwind_python_stub (WeftThreadState *state)
{
  static const WeftRule one_word = { .cfa_register = 7,
                                     .cfa_offset = 16,
                                     .return_register = 16,
                                     .n_saved = 1,
                                     .saved_registers = { 16 },
                                     .saved_offsets = { -8 } };
  gboolean has_frame = state->machine != EM_X86_64 ||
                       state->registers[state->fp_number] == state->registers[state->sp_number];

  return _weft_unwind_step (has_frame ? NULL : &one_word, state);
}

/* __kernel_vsyscall pushes ecx, edx and ebp, of which @n_pushed are on the stack. */
WeftStep
_weft_unwind_vsyscall (WeftThreadState *state, guint n_pushed)
{
  const WeftRule rule = { .cfa_register = 4,
                          .cfa_offset = 4 * ((gint32) n_pushed + 1),
                          .return_register = 8,
                          .n_saved = n_pushed + 1,
                          .saved_registers = { 8, 1, 2, 5 },
                          .saved_offsets = { -4, -8, -12, -16 } };

  return _weft_unwind_step (&rule, state);
}

/* The kernel's signal trampoline for AArch64 has no rule; the frame that it pops is a siginfo of
 * 128 bytes and a ucontext, whose registers begin at byte 184. */
WeftStep
_weft_unwind_aarch64_signal (WeftThreadState *state)
{
  guint64 context = state->registers[state->sp_number] + 128 + 184;

  for (guint number = 0; number < WEFT_N_REGISTERS; number++)
    if (!_weft_thread_state_load (state, context + 8ULL * number, &state->registers[number]))
      return WEFT_STEP_LOST;
  state->pc_is_exact = TRUE;
  return _weft_thread_state_load (state, context + 8ULL * WEFT_N_REGISTERS, &state->pc)
             ? WEFT_STEP_CALLER
             : WEFT_STEP_LOST;
}

/* Turns @state into its caller's. @rule may be NULL. */
WeftStep
_weft_unwind_step (const WeftRule *rule, WeftThreadState *state)
{
  guint64 sp = state->registers[state->sp_number];
  guint64 pc;

  if (rule == NULL)
    {
      if (!follow_frame_pointer (state, &pc))
        return WEFT_STEP_LOST;
    }
  else
    {
      if (rule->is_outermost)
        return WEFT_STEP_OUTERMOST;
      /* x86's return column is no register, so an old value must not pass for a new one. */
      if (rule->return_register >= state->n_registers)
        state->registers[rule->return_register] = G_MAXUINT64;
      if (!(rule->general != NULL ? apply_general : apply_compact) (rule, state))
        return WEFT_STEP_LOST;
      pc = state->registers[rule->return_register];
    }
  if (pc == 0)
    return WEFT_STEP_OUTERMOST;
  if (pc == G_MAXUINT64)
    return WEFT_STEP_LOST;
  pc &= state->address_mask;

  /* Only a signal can switch stacks. Anything else that does not move up is a loop. */
  state->pc_is_exact = rule != NULL && rule->is_signal;
  if (!state->pc_is_exact && (state->registers[state->sp_number] < sp ||
                              (state->registers[state->sp_number] == sp && pc == state->pc)))
    return WEFT_STEP_LOST;
  state->pc = pc;
  return WEFT_STEP_CALLER;
}
