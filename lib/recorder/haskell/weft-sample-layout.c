/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-haskell-chain-private.h"
#include "weft-sample-layout-private.h"

#define WORD sizeof (guint64)

/* @counters must outlast @self. */
void
_weft_sample_layout_init (WeftSampleLayout *self, const WeftCounters *counters)
{
  const WeftOpenEvent *first = _weft_counters_get (counters, 0);

  *self = (WeftSampleLayout){ .has_ids = (first->attr.sample_type & PERF_SAMPLE_IDENTIFIER) != 0,
                              .first_event = first,
                              .events = g_hash_table_new (g_int64_hash, g_int64_equal),
                              .register_mask = first->attr.sample_regs_user };
  for (guint i = 0; i < counters->events->len; i++)
    {
      WeftOpenEvent *event = _weft_counters_get (counters, i);

      for (guint j = 0; j < event->ids->len; j++)
        g_hash_table_insert (self->events, &g_array_index (event->ids, guint64, j), event);
    }
}

void
_weft_sample_layout_clear (WeftSampleLayout *self)
{
  g_clear_pointer (&self->events, g_hash_table_unref);
}

/* Turns the attr that the kernel was given into the file's. */
void
_weft_sample_layout_describe (struct perf_event_attr *attr, guint max_frames)
{
  attr->sample_type &= ~(guint64) (PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER);
  attr->sample_regs_user = attr->sample_stack_user = 0;
  attr->exclude_callchain_user = 0;
  attr->sample_max_stack = PERF_MAX_STACK_DEPTH + max_frames + 1;
  attr->sig_data = WEFT_HASKELL_CHAIN_SIGNATURE;
}

static gsize
get_origin_offset (const WeftSampleLayout *self)
{
  return sizeof (struct perf_event_header) + (self->has_ids ? WORD : 0) + WORD;
}

static gsize
get_chain_offset (const WeftSampleLayout *self)
{
  return get_origin_offset (self) + sizeof (WeftKernelOrigin) + WORD;
}

/* Of any record. */
WeftKernelOrigin *
_weft_sample_layout_get_origin (const WeftSampleLayout *self,
                                const struct perf_event_header *record)
{
  gsize offset = record->type == PERF_RECORD_SAMPLE
                     ? get_origin_offset (self)
                     : record->size - sizeof (WeftKernelOrigin) - (self->has_ids ? WORD : 0);

  return (gpointer) ((guint8 *) record + offset);
}

void
_weft_sample_layout_parse (const WeftSampleLayout *self, const struct perf_event_header *record,
                           WeftKernelSample *sample)
{
  WeftCursor cursor = _weft_cursor ((const guint8 *) record, record->size, FALSE);
  WeftSlice registers;
  guint64 abi;

  *sample = (WeftKernelSample){ record, self->first_event };
  if (self->has_ids)
    sample->event = g_hash_table_lookup (self->events, record + 1);
  _weft_cursor_take (&cursor, get_chain_offset (self) - WORD, 1);
  sample->period = _weft_cursor_u64 (&cursor);
  sample->kernel_chain = _weft_cursor_slice (&cursor, _weft_cursor_u64 (&cursor), WORD);
  if (sample->event->attr.sample_type & PERF_SAMPLE_RAW)
    {
      WeftCursor ahead = cursor;

      sample->raw = _weft_cursor_slice (&cursor, sizeof (guint32) + _weft_cursor_u32 (&ahead), 1);
    }
  abi = _weft_cursor_u64 (&cursor);
  registers = _weft_cursor_slice (
      &cursor, abi != PERF_SAMPLE_REGS_ABI_NONE ? __builtin_popcountll (self->register_mask) : 0,
      WORD);
  sample->c_stack = _weft_cursor_slice (&cursor, _weft_cursor_u64 (&cursor), 1);
  if (sample->c_stack.length > 0)
    sample->c_stack.length = _weft_cursor_u64 (&cursor); /* how much of it could be read */
  sample->has_state = abi == PERF_SAMPLE_REGS_ABI_64 &&
                      _weft_thread_state_init (&sample->state, EM_X86_64, self->register_mask,
                                               &registers, &(WeftSlice){ 0 });
}

static void
append_word (GByteArray *out, guint64 word)
{
  g_byte_array_append (out, (const guint8 *) &word, sizeof word);
}

/* Takes @out, which has all that comes before the chain. */
static struct perf_event_header *
finish (GByteArray *out, const WeftSlice *kernel_chain, const GArray *chain, const WeftSlice *raw)
{
  append_word (out, kernel_chain->length + (chain->len > 0) + chain->len);
  g_byte_array_append (out, kernel_chain->data, kernel_chain->length * WORD);
  if (chain->len > 0)
    append_word (out, PERF_CONTEXT_USER);
  g_byte_array_append (out, (const guint8 *) chain->data, chain->len * WORD);
  g_byte_array_append (out, raw->data, raw->length);
  ((struct perf_event_header *) (gpointer) out->data)->size = out->len;
  return (gpointer) g_byte_array_free (out, FALSE);
}

/* Makes the file's sample from the kernel's. @chain is the user part. */
struct perf_event_header *
_weft_sample_layout_rewrite (const WeftSampleLayout *self, const WeftKernelSample *sample,
                             const GArray *chain)
{
  GByteArray *out = g_byte_array_new ();

  g_byte_array_append (out, (const guint8 *) sample->record, get_chain_offset (self));
  return finish (out, &sample->kernel_chain, chain, &sample->raw);
}

/* Makes a sample of the first event, in user space. */
struct perf_event_header *
_weft_sample_layout_create (const WeftSampleLayout *self, WeftKernelOrigin origin, guint64 period,
                            const GArray *chain)
{
  struct perf_event_header header = { PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER };
  GByteArray *out = g_byte_array_new ();

  g_byte_array_append (out, (const guint8 *) &header, sizeof header);
  if (self->has_ids)
    append_word (out, g_array_index (self->first_event->ids, guint64, 0));
  append_word (out, g_array_index (chain, guint64, 0));
  g_byte_array_append (out, (const guint8 *) &origin, sizeof origin);
  append_word (out, period);
  return finish (out, &(WeftSlice){ 0 }, chain, &(WeftSlice){ 0 });
}
