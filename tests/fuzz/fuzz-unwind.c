/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "fuzz.h"
#include "weft-binary-private.h"
#include "weft-demangle-private.h"
#include "weft-ghc-code-private.h"
#include "weft-unwind-private.h"

/* The input is a thread's registers and stack, and then an ELF file. The thread is placed in each
 * of the file's functions in turn, which is named and unwound from. */

#define MAX_SYMBOLS 24
#define MAX_STEPS 8

static void
name (WeftBinary *binary, guint64 address)
{
  g_autoptr (GArray) scopes = g_array_new (FALSE, TRUE, sizeof (WeftScope));
  const WeftSymbol *symbol = _weft_symtab_lookup (binary->symtab, address);

  if (symbol != NULL)
    {
      g_assert_cmpuint (address - symbol->start, <, symbol->size);
      g_free (_weft_demangle (symbol->name, TRUE));
      g_free (_weft_dup_parameters (symbol->name, ""));
    }
  _weft_binary_find_frame_range (binary, address);
  _weft_binary_find_scopes (binary, address, WEFT_DETAIL_LINES | WEFT_DETAIL_INLINED, scopes);
  for (guint i = 0; i < scopes->len; i++)
    {
      const WeftScope *scope = &g_array_index (scopes, WeftScope, i);
      g_autofree char *text = _weft_demangle (scope->symbol != NULL ? scope->symbol : "?", FALSE);
      g_autoptr (WeftFrame) frame =
          weft_frame_new (WEFT_FRAME_KIND_USER, text, NULL, NULL, scope->file, scope->line);

      fuzz_check_text (weft_frame_get_name (frame));
    }
}

static void
find_haskell_code (WeftBinary *binary, guint64 offset)
{
  g_auto (WeftElfFile) file = _weft_binary_open_file (binary);
  WeftGhcProcedure procedure = _weft_elf_find_ghc_procedure (&file, offset);

  g_assert_cmpuint (MAX (procedure.entry, procedure.last_return), <=, offset);
}

static void
unwind (WeftBinary *binary, WeftThreadState state)
{
  WeftStep step = WEFT_STEP_CALLER;

  for (guint i = 0; i < MAX_STEPS && step == WEFT_STEP_CALLER; i++)
    {
      guint64 address = state.pc - !state.pc_is_exact;
      Dwarf_Frame *frame = _weft_binary_dup_eh_frame (binary, address);
      guint64 sp = state.registers[state.sp_number];
      WeftRule *rule;

      if (frame == NULL)
        frame = _weft_binary_dup_debug_frame (binary, address);
      rule = frame != NULL ? _weft_rule_new (frame, &state) : NULL;
      step = _weft_unwind_step (rule, &state);
      if (step == WEFT_STEP_CALLER && !state.pc_is_exact)
        g_assert_cmpuint (state.registers[state.sp_number], >=, sp);
      g_clear_pointer (&rule, _weft_rule_free);
    }
  if (state.machine == EM_AARCH64)
    _weft_unwind_aarch64_signal (&state);
}

static void
visit (WeftBinary *binary, const guint8 *thread, guint machine)
{
  gsize stack_size = FUZZ_THREAD_SIZE - 8 * FUZZ_N_REGISTERS;
  g_autofree guint8 *copy = g_memdup2 (thread + FUZZ_THREAD_SIZE - stack_size, stack_size);
  WeftSlice registers = { thread, .length = FUZZ_N_REGISTERS, .width = 8 };
  WeftSlice stack = { copy, .length = stack_size, .width = 1 };
  GArray *symbols = binary->symtab->symbols;
  WeftThreadState state;

  g_assert_true (_weft_thread_state_init (&state, machine, G_MAXUINT64, &registers, &stack));
  unwind (binary, state);
  for (guint i = 0; i < MIN (symbols->len, MAX_SYMBOLS); i++)
    {
      const WeftSymbol *symbol = &g_array_index (symbols, WeftSymbol, i);

      for (guint part = 0; part < 3; part++)
        {
          state.pc = symbol->start + symbol->size / 3 * part;
          name (binary, state.pc);
          unwind (binary, state);
        }
    }
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  g_autoptr (GPtrArray) no_folders = g_ptr_array_new ();
  WeftSearch search = { (char *) fuzz_get_folder (), .debug_dirs = no_folders };
  const guint8 *elf = data + FUZZ_THREAD_SIZE;
  WeftBinary *binary;
  guint64 address;

  if (size < FUZZ_THREAD_SIZE + sizeof (Elf32_Ehdr))
    return 0;
  g_free (fuzz_write_file ("binary", elf, size - FUZZ_THREAD_SIZE));
  binary = _weft_binary_new (&search, "/binary", NULL);
  _weft_binary_find_address (binary, _weft_load (data, 2, FALSE), &address);
  find_haskell_code (binary, _weft_load (data, 2, FALSE));
  if (_weft_binary_open (binary))
    visit (binary, data,
           elf[offsetof (Elf64_Ehdr, e_machine)] == EM_AARCH64 ? EM_AARCH64 : EM_X86_64);
  _weft_binary_free (binary);
  return 0;
}
