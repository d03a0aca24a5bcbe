/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* The format's numbers. The system's own header may be older than the file, or of no use on the
 * machine that reads it. */

enum
{
  WEFT_PERF_TYPE_SAMPLE = 9,
  WEFT_PERF_TYPE_MMAP2 = 10,
  WEFT_PERF_TYPE_SWITCH_CPU_WIDE = 15,
  WEFT_PERF_TYPE_FIRST_USER = 64,
  WEFT_PERF_TYPE_TRACING_DATA = 66,
  WEFT_PERF_TYPE_AUXTRACE = 71,
  WEFT_PERF_TYPE_FIRST_SIMPLEPERF = 32768,
  WEFT_PERF_TYPE_SIMPLEPERF_EVENT_ID = 32774,
  WEFT_PERF_TYPE_SIMPLEPERF_TRACING_DATA = 32777,
};

enum
{
  WEFT_PERF_PMU_HARDWARE,
  WEFT_PERF_PMU_SOFTWARE,
  WEFT_PERF_PMU_TRACEPOINT,
  WEFT_PERF_PMU_CACHE,
  WEFT_PERF_PMU_RAW,
  WEFT_PERF_PMU_BREAKPOINT,
};

enum
{
  WEFT_PERF_HARDWARE_CYCLES = 0,
  WEFT_PERF_HARDWARE_REF_CYCLES = 9,
};

enum
{
  WEFT_PERF_SOFTWARE_CPU_CLOCK = 0,
  WEFT_PERF_SOFTWARE_TASK_CLOCK = 1,
  WEFT_PERF_SOFTWARE_CONTEXT_SWITCHES = 3,
  WEFT_PERF_SOFTWARE_DUMMY = 9,
  WEFT_PERF_SOFTWARE_BPF_OUTPUT = 10,
};

/* sample_type */
enum
{
  WEFT_SAMPLE_IP = 1 << 0,
  WEFT_SAMPLE_TID = 1 << 1,
  WEFT_SAMPLE_TIME = 1 << 2,
  WEFT_SAMPLE_ADDR = 1 << 3,
  WEFT_SAMPLE_READ = 1 << 4,
  WEFT_SAMPLE_CALLCHAIN = 1 << 5,
  WEFT_SAMPLE_ID = 1 << 6,
  WEFT_SAMPLE_CPU = 1 << 7,
  WEFT_SAMPLE_PERIOD = 1 << 8,
  WEFT_SAMPLE_STREAM_ID = 1 << 9,
  WEFT_SAMPLE_RAW = 1 << 10,
  WEFT_SAMPLE_BRANCH_STACK = 1 << 11,
  WEFT_SAMPLE_REGS_USER = 1 << 12,
  WEFT_SAMPLE_STACK_USER = 1 << 13,
  WEFT_SAMPLE_WEIGHT = 1 << 14,
  WEFT_SAMPLE_DATA_SRC = 1 << 15,
  WEFT_SAMPLE_IDENTIFIER = 1 << 16,
  WEFT_SAMPLE_TRANSACTION = 1 << 17,
  WEFT_SAMPLE_REGS_INTR = 1 << 18,
  WEFT_SAMPLE_PHYS_ADDR = 1 << 19,
  WEFT_SAMPLE_AUX = 1 << 20,
  WEFT_SAMPLE_CGROUP = 1 << 21,
  WEFT_SAMPLE_DATA_PAGE_SIZE = 1 << 22,
  WEFT_SAMPLE_CODE_PAGE_SIZE = 1 << 23,
  WEFT_SAMPLE_WEIGHT_STRUCT = 1 << 24,
};

/* read_format */
enum
{
  WEFT_READ_ENABLED = 1 << 0,
  WEFT_READ_RUNNING = 1 << 1,
  WEFT_READ_ID = 1 << 2,
  WEFT_READ_GROUP = 1 << 3,
  WEFT_READ_LOST = 1 << 4,
};

/* branch_sample_type */
enum
{
  WEFT_BRANCH_CALL_STACK = 1 << 11,
  WEFT_BRANCH_HW_INDEX = 1 << 17,
  WEFT_BRANCH_COUNTERS = 1 << 19,
};

/* The word before a sample's registers */
enum
{
  WEFT_REGS_ABI_64 = 2,
  WEFT_REGS_ABI_SIMD = 4,
};

/* The attr's flags */
enum
{
  WEFT_ATTR_INHERIT = 1 << 1,
  WEFT_ATTR_EXCLUDE_USER = 1 << 4,
  WEFT_ATTR_EXCLUDE_KERNEL = 1 << 5,
  WEFT_ATTR_FREQ = 1 << 10,
  WEFT_ATTR_SAMPLE_ID_ALL = 1 << 18,
  WEFT_ATTR_CONTEXT_SWITCH = 1 << 26,
  WEFT_ATTR_WRITE_BACKWARD = 1 << 27,
};

enum
{
  WEFT_MISC_CPU_MODE = 7,
  WEFT_MISC_COMM_EXEC = 0x2000,
  WEFT_MISC_EXACT_IP = 0x4000,
  WEFT_MISC_MMAP_BUILD_ID = 0x4000,
  WEFT_MISC_BUILD_ID_SIZE = 0x8000,
};

/* Markers in a call chain */
#define WEFT_CONTEXT_HYPERVISOR ((guint64) -32)
#define WEFT_CONTEXT_KERNEL ((guint64) -128)
#define WEFT_CONTEXT_USER ((guint64) -512)
#define WEFT_CONTEXT_USER_DEFERRED ((guint64) -640)
#define WEFT_CONTEXT_GUEST ((guint64) -2048)
#define WEFT_CONTEXT_GUEST_KERNEL ((guint64) -2176)
#define WEFT_CONTEXT_GUEST_USER ((guint64) -2560)
#define WEFT_CONTEXT_FIRST ((guint64) -4095)

#define WEFT_PERF_RECORD_HEADER_SIZE 8
#define WEFT_PERF_PIPE_HEADER_SIZE 16
#define WEFT_PERF_FILE_HEADER_SIZE 104
#define WEFT_PERF_SECTION_SIZE 16
#define WEFT_PERF_OLDEST_ATTR_SIZE 64
#define WEFT_PERF_BUILD_ID_SIZE 20

/* Weft's limits; docs/limits.md lists them. */
#define WEFT_PERF_MAX_EVENTS 65535
#define WEFT_PERF_MAX_IDS (1 << 22)
#define WEFT_PERF_MAX_ATTR_SIZE 4096
#define WEFT_PERF_MAX_SECTION_SIZE (256 << 20)

/* perf record --off-cpu writes its totals last, with times that count up from this. */
#define WEFT_PERF_MADE_UP_TIME (G_MAXUINT64 << 32)

/* perf puts tracing data after its record, and old versions of simpleperf inside it. */
static inline gboolean
_weft_perf_holds_tracing_data (guint64 record_size, guint64 data_size)
{
  return record_size >= WEFT_PERF_RECORD_HEADER_SIZE + sizeof (guint32) + data_size;
}

/* A big-endian compiler lays out bit fields from the top bit down. */
static inline guint64
_weft_perf_bit_field (guint64 word, guint start, guint width, gboolean swap)
{
  gboolean is_big_endian = (G_BYTE_ORDER == G_BIG_ENDIAN) != swap;

  return (word >> (is_big_endian ? 64 - start - width : start)) &
         ((G_GUINT64_CONSTANT (1) << width) - 1);
}
