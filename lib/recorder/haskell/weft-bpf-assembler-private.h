/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>
#include <linux/bpf.h>

/* Enough of an assembler to write a small BPF program as an array, so that building Weft needs no
 * compiler for BPF. A label is a number above 0. Arguments go in R1 to R5, which a call destroys,
 * the result comes in R0, R6 to R9 survive calls, and R10 points above the program's own stack. */

enum
{
  R0,
  R1,
  R2,
  R3,
  R4,
  R5,
  R6,
  R7,
  R8,
  R9,
  R10
};

#define INSTRUCTION(operation, to, from, distance, number)                                         \
  {                                                                                                \
    .code = (operation), .dst_reg = (to), .src_reg = (from), .off = (distance), .imm = (number)    \
  }

/* The operation is one of MOV, ADD, SUB, AND, OR, LSH and RSH. */
#define WITH_REGISTER(operation, to, from)                                                         \
  INSTRUCTION (BPF_ALU64 | BPF_##operation | BPF_X, to, from, 0, 0)
#define WITH_NUMBER(operation, to, number)                                                         \
  INSTRUCTION (BPF_ALU64 | BPF_##operation | BPF_K, to, 0, 0, number)
#define MOVE(to, from) WITH_REGISTER (MOV, to, from)
#define SET(to, number) WITH_NUMBER (MOV, to, number)
#define SET_32(to, number) INSTRUCTION (BPF_ALU | BPF_MOV | BPF_K, to, 0, 0, number)
#define SET_SUM(to, from, number) MOVE (to, from), WITH_NUMBER (ADD, to, number)
#define SET_MAP(to, fd)                                                                            \
  INSTRUCTION (BPF_LD | BPF_DW | BPF_IMM, to, BPF_PSEUDO_MAP_FD, 0, fd), INSTRUCTION (0, 0, 0, 0, 0)

#define LOAD(to, base, offset) INSTRUCTION (BPF_LDX | BPF_MEM | BPF_DW, to, base, offset, 0)
#define LOAD_32(to, base, offset) INSTRUCTION (BPF_LDX | BPF_MEM | BPF_W, to, base, offset, 0)
#define STORE(base, offset, from) INSTRUCTION (BPF_STX | BPF_MEM | BPF_DW, base, from, offset, 0)
#define STORE_NUMBER(base, offset, number)                                                         \
  INSTRUCTION (BPF_ST | BPF_MEM | BPF_DW, base, 0, offset, number)

/* The test is one of EQ, NE, LT, LE, GT and GE, which are unsigned. */
#define IF_REGISTER(left, test, right, label)                                                      \
  INSTRUCTION (BPF_JMP | BPF_J##test | BPF_X, left, right, label, 0)
#define IF_NUMBER(left, test, number, label)                                                       \
  INSTRUCTION (BPF_JMP | BPF_J##test | BPF_K, left, 0, label, number)
#define GO_TO(label) INSTRUCTION (BPF_JMP | BPF_JA, 0, 0, label, 0)
#define CALL(label) INSTRUCTION (BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_CALL, label, 0)
#define CALL_KERNEL(name) INSTRUCTION (BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_##name)
#define RETURN INSTRUCTION (BPF_JMP | BPF_EXIT, 0, 0, 0, 0)

#define WEFT_BPF_LABEL_CODE 0xff
#define LABEL(label) INSTRUCTION (WEFT_BPF_LABEL_CODE, 0, 0, label, 0)

gsize _weft_bpf_resolve_labels (struct bpf_insn *program, gsize length);
