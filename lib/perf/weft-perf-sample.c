/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-header-private.h"

/* Reads a u64 into a field of the sample, if the event has it. */
#define WORD(bit, field, FIELD)                                                                    \
  if (type & (bit))                                                                                \
    {                                                                                              \
      self->field = _weft_cursor_u64 (cursor);                                                     \
      *present |= WEFT_PERF_SAMPLE_HAS_##FIELD;                                                    \
    }

/* Samples and read records both have these three fields, with consecutive presence bits. Returns
 * those that are present. A single counter has the two times in its middle, so its row includes
 * them. */
static guint64
decode_reading (const WeftPerfEvent *event, WeftCursor *cursor, guint64 *time_enabled,
                guint64 *time_running, WeftSlice *counters)
{
  WeftCursor start = *cursor;
  guint64 first = _weft_cursor_u64 (cursor);

  if (event->read_format & WEFT_READ_ENABLED)
    *time_enabled = _weft_cursor_u64 (cursor);
  if (event->read_format & WEFT_READ_RUNNING)
    *time_running = _weft_cursor_u64 (cursor);
  if (event->read_format & WEFT_READ_GROUP)
    {
      *counters = _weft_cursor_slice (cursor, first, event->counter_size);
    }
  else
    {
      _weft_cursor_take (cursor, event->counter_size - 8, 1);
      *counters = _weft_cursor_slice (&start, 1, cursor->at - start.at);
    }
  return (event->read_format & WEFT_READ_ENABLED ? 1 : 0) |
         (event->read_format & WEFT_READ_RUNNING ? 2 : 0) | 4;
}

G_STATIC_ASSERT (WEFT_PERF_READ_HAS_COUNTERS == 4 * WEFT_PERF_READ_HAS_TIME_ENABLED);
G_STATIC_ASSERT (WEFT_PERF_SAMPLE_HAS_COUNTERS == 4 * WEFT_PERF_SAMPLE_HAS_TIME_ENABLED);

void
_weft_perf_counter_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfCounter *self = (WeftPerfCounter *) any;
  const WeftPerfEvent *event = _weft_perf_any_get_event (any);

  self->value = _weft_cursor_u64 (cursor);
  any->present = WEFT_PERF_COUNTER_HAS_VALUE;
  _weft_cursor_take (cursor, _weft_cursor_left (cursor) + 8 - event->counter_size, 1);
  if (event->read_format & WEFT_READ_ID)
    {
      self->id = _weft_cursor_u64 (cursor);
      any->present |= WEFT_PERF_COUNTER_HAS_ID;
    }
  if (event->read_format & WEFT_READ_LOST)
    {
      self->lost = _weft_cursor_u64 (cursor);
      any->present |= WEFT_PERF_COUNTER_HAS_LOST;
    }
}

void
_weft_perf_read_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfRead *self = (WeftPerfRead *) any;
  const WeftPerfEvent *event = _weft_perf_any_get_event (any);

  _weft_fields_decode (any, cursor);
  if (event != NULL)
    any->present |=
        WEFT_PERF_READ_HAS_TIME_ENABLED *
        decode_reading (event, cursor, &self->time_enabled, &self->time_running, &self->counters);
}

void
_weft_perf_branch_decode (WeftAny *any, WeftCursor *cursor)
{
  WeftPerfBranch *self = (WeftPerfBranch *) any;
  guint64 word;

  _weft_fields_decode (any, cursor);
  word = _weft_cursor_u64 (cursor);
  self->mispredicted = _weft_perf_bit_field (word, 0, 1, cursor->swap);
  self->predicted = _weft_perf_bit_field (word, 1, 1, cursor->swap);
  self->in_transaction = _weft_perf_bit_field (word, 2, 1, cursor->swap);
  self->aborted = _weft_perf_bit_field (word, 3, 1, cursor->swap);
  self->cycles = _weft_perf_bit_field (word, 4, 16, cursor->swap);
  self->branch_type = _weft_perf_bit_field (word, 20, 4, cursor->swap);
  self->speculation = _weft_perf_bit_field (word, 24, 2, cursor->swap);
  self->new_type = _weft_perf_bit_field (word, 26, 4, cursor->swap);
  self->privilege = _weft_perf_bit_field (word, 30, 3, cursor->swap);
}

static void
decode_head (WeftPerfSample *self, const WeftPerfEvent *event, WeftCursor *cursor)
{
  guint64 *present = &self->common.any.present;
  guint64 type = event->sample_type;

  WORD (WEFT_SAMPLE_IDENTIFIER, common.id, ID);
  WORD (WEFT_SAMPLE_IP, ip, IP);
  if (type & WEFT_SAMPLE_TID)
    {
      self->common.pid = _weft_cursor_s32 (cursor);
      self->common.tid = _weft_cursor_s32 (cursor);
      *present |= WEFT_PERF_SAMPLE_HAS_PID | WEFT_PERF_SAMPLE_HAS_TID;
    }
  if (type & WEFT_SAMPLE_TIME)
    {
      self->common.any.record.time = _weft_cursor_u64 (cursor);
      self->common.any.has_time = TRUE;
    }
  WORD (WEFT_SAMPLE_ADDR, addr, ADDR);
  WORD (WEFT_SAMPLE_ID, common.id, ID);
  WORD (WEFT_SAMPLE_STREAM_ID, common.stream_id, STREAM_ID);
  if (type & WEFT_SAMPLE_CPU)
    {
      self->common.cpu = _weft_cursor_s32 (cursor);
      _weft_cursor_u32 (cursor);
      *present |= WEFT_PERF_SAMPLE_HAS_CPU;
    }
  self->period = type & WEFT_SAMPLE_PERIOD ? _weft_cursor_u64 (cursor) : event->period;
  *present |= WEFT_PERF_SAMPLE_HAS_PERIOD;
}

static void
decode_branches (WeftPerfSample *self, const WeftPerfEvent *event, WeftCursor *cursor)
{
  guint64 *present = &self->common.any.present;
  guint64 type = event->branch_sample_type;
  guint64 count = _weft_cursor_u64 (cursor);

  WORD (WEFT_BRANCH_HW_INDEX, branch_hw_index, BRANCH_HW_INDEX);
  self->branches = _weft_cursor_slice (cursor, count, 24);
  *present |= WEFT_PERF_SAMPLE_HAS_BRANCHES;
  if (type & WEFT_BRANCH_COUNTERS)
    {
      self->branch_counters = _weft_cursor_slice (cursor, count, 8);
      *present |= WEFT_PERF_SAMPLE_HAS_BRANCH_COUNTERS;
    }
}

/* The ABI, the registers and the vector registers have consecutive presence bits. */
static guint64
decode_registers (WeftCursor *cursor, guint count, guint64 *abi, WeftSlice *regs, WeftSlice *simd)
{
  guint64 word = _weft_cursor_u64 (cursor);
  WeftCursor start;
  guint64 shape[4];

  *abi = word & 3;
  if (word == 0)
    return 1;
  *regs = _weft_cursor_slice (cursor, count, 8);
  if ((word & WEFT_REGS_ABI_SIMD) == 0)
    return 3;

  start = *cursor;
  for (guint i = 0; i < G_N_ELEMENTS (shape); i++)
    shape[i] = (guint16) _weft_cursor_u64 (cursor);
  *cursor = start;
  *simd = _weft_cursor_slice (cursor,
                              G_N_ELEMENTS (shape) + shape[0] * shape[1] + shape[2] * shape[3], 8);
  return 7;
}

static void
decode_tail (WeftPerfSample *self, const WeftPerfEvent *event, WeftCursor *cursor)
{
  guint64 *present = &self->common.any.present;
  guint64 type = event->sample_type;

  if (type & WEFT_SAMPLE_REGS_USER)
    *present |= WEFT_PERF_SAMPLE_HAS_USER_ABI * decode_registers (cursor, event->n_user_regs,
                                                                  &self->user_abi, &self->user_regs,
                                                                  &self->user_simd);
  if (type & WEFT_SAMPLE_STACK_USER)
    {
      self->user_stack = _weft_cursor_slice (cursor, _weft_cursor_u64 (cursor), 1);
      if (self->user_stack.length > 0)
        {
          guint64 valid = _weft_cursor_u64 (cursor);

          self->user_stack.length = MIN (self->user_stack.length, valid);
        }
      *present |= WEFT_PERF_SAMPLE_HAS_USER_STACK;
    }
  WORD (WEFT_SAMPLE_WEIGHT | WEFT_SAMPLE_WEIGHT_STRUCT, weight, WEIGHT);
  if (type & WEFT_SAMPLE_WEIGHT_STRUCT)
    {
      self->weight2 = (guint16) (self->weight >> 32);
      self->weight3 = self->weight >> 48;
      self->weight = (guint32) self->weight;
      *present |= WEFT_PERF_SAMPLE_HAS_WEIGHT2 | WEFT_PERF_SAMPLE_HAS_WEIGHT3;
    }
  WORD (WEFT_SAMPLE_DATA_SRC, data_source, DATA_SOURCE);
  WORD (WEFT_SAMPLE_TRANSACTION, transaction, TRANSACTION);
  if (type & WEFT_SAMPLE_REGS_INTR)
    *present |= WEFT_PERF_SAMPLE_HAS_INTERRUPT_ABI *
                decode_registers (cursor, event->n_interrupt_regs, &self->interrupt_abi,
                                  &self->interrupt_regs, &self->interrupt_simd);
  WORD (WEFT_SAMPLE_PHYS_ADDR, phys_addr, PHYS_ADDR);
  /* The kernel writes these in another order than its header's comment long said. */
  WORD (WEFT_SAMPLE_CGROUP, cgroup, CGROUP);
  WORD (WEFT_SAMPLE_DATA_PAGE_SIZE, data_page_size, DATA_PAGE_SIZE);
  WORD (WEFT_SAMPLE_CODE_PAGE_SIZE, code_page_size, CODE_PAGE_SIZE);
  if (type & WEFT_SAMPLE_AUX)
    {
      self->aux = _weft_cursor_slice (cursor, _weft_cursor_u64 (cursor), 1);
      *present |= WEFT_PERF_SAMPLE_HAS_AUX;
    }
}

/* Since perf 6.16, the kernel writes a sample of perf record --off-cpu for whichever thread is
 * leaving the processor. The thread that has waited is described in the raw data. */
static void
decode_wait (WeftPerfSample *self)
{
  WeftCursor cursor = _weft_cursor (self->raw.data, self->raw.length, self->raw.swap);
  gint32 pid = _weft_cursor_s32 (&cursor);
  gint32 tid = _weft_cursor_s32 (&cursor);
  guint64 period = _weft_cursor_u64 (&cursor);
  WeftSlice chain = _weft_cursor_slice (&cursor, _weft_cursor_u64 (&cursor), 8);

  if (cursor.overrun)
    return;
  self->common.pid = pid;
  self->common.tid = tid;
  self->common.cpu_mode = WEFT_PERF_CPU_MODE_USER;
  self->period = period;
  self->callchain = chain;
  self->ip = chain.length > 1 ? _weft_slice_number (&chain, 1) : 0;
  self->common.any.present |=
      WEFT_PERF_SAMPLE_HAS_PID | WEFT_PERF_SAMPLE_HAS_TID | WEFT_PERF_SAMPLE_HAS_CALLCHAIN;
}

void
_weft_perf_sample_decode (WeftAny *any, WeftCursor *shared)
{
  WeftPerfSample *self = (WeftPerfSample *) any;
  const WeftPerfEvent *event = _weft_perf_any_get_event (any);
  WeftCursor cursor = *shared; /* a copy can stay in registers */

  if (event == NULL)
    {
      shared->overrun = TRUE;
      return;
    }
  self->exact_ip = (any->header_flags & WEFT_MISC_EXACT_IP) != 0;
  any->present |= WEFT_PERF_SAMPLE_HAS_EXACT_IP;
  decode_head (self, event, &cursor);
  if (event->sample_type & WEFT_SAMPLE_READ)
    any->present |=
        WEFT_PERF_SAMPLE_HAS_TIME_ENABLED *
        decode_reading (event, &cursor, &self->time_enabled, &self->time_running, &self->counters);
  if (event->sample_type & WEFT_SAMPLE_CALLCHAIN)
    {
      self->callchain = _weft_cursor_slice (&cursor, _weft_cursor_u64 (&cursor), 8);
      any->present |= WEFT_PERF_SAMPLE_HAS_CALLCHAIN;
    }
  if (event->sample_type & WEFT_SAMPLE_RAW)
    {
      self->raw = _weft_cursor_slice (&cursor, _weft_cursor_u32 (&cursor), 1);
      any->present |= WEFT_PERF_SAMPLE_HAS_RAW;
      if (event->is_off_cpu)
        decode_wait (self);
    }
  if (event->sample_type & WEFT_SAMPLE_BRANCH_STACK)
    decode_branches (self, event, &cursor);
  if (event->sample_type & ~(guint64) (WEFT_SAMPLE_IDENTIFIER | (WEFT_SAMPLE_REGS_USER - 1)))
    decode_tail (self, event, &cursor);
  *shared = cursor;
}

GVariant *
_weft_perf_sample_build_fields (const WeftAny *any)
{
  const WeftPerfSample *self = (const WeftPerfSample *) any;
  const WeftTracepoint *tracepoint =
      self->raw.data != NULL
          ? _weft_perf_header_find_tracepoint (any->header, _weft_perf_any_get_event (any))
          : NULL;

  return tracepoint != NULL ? _weft_tracepoint_read (tracepoint, &self->raw) : NULL;
}
