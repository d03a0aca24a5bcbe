/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-bpf-assembler-private.h"

#define MAX_LABELS 64

/* Takes the labels out of @program, and turns each mention of one into a distance. Returns the new
 * length. */
gsize
_weft_bpf_resolve_labels (struct bpf_insn *program, gsize length)
{
  int places[MAX_LABELS] = { 0 };
  int n_kept = 0;

  for (gsize i = 0; i < length; i++)
    if (program[i].code == WEFT_BPF_LABEL_CODE)
      places[program[i].off] = n_kept;
    else
      program[n_kept++] = program[i];

  for (int i = 0; i < n_kept; i++)
    {
      struct bpf_insn *jump = &program[i];
      int distance;

      if (BPF_CLASS (jump->code) != BPF_JMP || jump->off == 0)
        continue;
      distance = places[jump->off] - (i + 1);
      if (BPF_OP (jump->code) == BPF_CALL)
        *jump = (struct bpf_insn) INSTRUCTION (jump->code, 0, jump->src_reg, 0, distance);
      else
        jump->off = (gint16) distance;
    }
  return n_kept;
}
