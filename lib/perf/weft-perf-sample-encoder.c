/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-encoder-private.h"

/* Lays a sample out as its event says; weft-perf-sample.c reads the same order. */

static void
put_word (WeftPerfEncoder *self, guint64 bit, const char *name)
{
  if (self->event->sample_type & bit)
    _weft_perf_encoder_put (self, name, 8);
}

static void
put_times (WeftPerfEncoder *self)
{
  if (self->event->read_format & WEFT_READ_ENABLED)
    _weft_perf_encoder_put (self, "time_enabled", 8);
  if (self->event->read_format & WEFT_READ_RUNNING)
    _weft_perf_encoder_put (self, "time_running", 8);
}

void
_weft_perf_encoder_put_reading (WeftPerfEncoder *self)
{
  g_autoptr (GVariant) counters = _weft_perf_encoder_dup_array (self, "counters", "aa{sv}");
  gboolean is_group = (self->event->read_format & WEFT_READ_GROUP) != 0;

  if (is_group)
    {
      _weft_put (self->out, g_variant_n_children (counters), 8);
      put_times (self);
    }
  else if (g_variant_n_children (counters) != 1)
    {
      self->wrong = "counters";
    }
  for (gsize i = 0; i < g_variant_n_children (counters); i++)
    {
      g_autoptr (GVariant) counter = g_variant_get_child_value (counters, i);

      _weft_put (self->out, _weft_perf_encoder_get (self, counter, "value", 0), 8);
      if (!is_group)
        put_times (self);
      if (self->event->read_format & WEFT_READ_ID)
        _weft_perf_encoder_put_id (self, counter, "id");
      if (self->event->read_format & WEFT_READ_LOST)
        _weft_put (self->out, _weft_perf_encoder_get (self, counter, "lost", 0), 8);
    }
}

static void
put_branch (WeftPerfEncoder *self, GVariant *branch)
{
  static const struct
  {
    const char *name;
    guint width;
  } bits[] = { { "mispredicted", 1 }, { "predicted", 1 }, { "in_transaction", 1 },
               { "aborted", 1 },      { "cycles", 16 },   { "branch_type", 4 },
               { "speculation", 2 },  { "new_type", 4 },  { "privilege", 3 } };
  gboolean is_big_endian = self->out.swap == WEFT_SWAP_FOR_BIG_ENDIAN;
  guint64 word = 0;

  for (guint i = 0, start = 0; i < G_N_ELEMENTS (bits); start += bits[i++].width)
    word |= (_weft_perf_encoder_get (self, branch, bits[i].name, 0) & ((1U << bits[i].width) - 1))
            << (is_big_endian ? 64 - start - bits[i].width : start);
  _weft_put (self->out, _weft_perf_encoder_get (self, branch, "from", 0), 8);
  _weft_put (self->out, _weft_perf_encoder_get (self, branch, "to", 0), 8);
  _weft_put (self->out, word, 8);
}

static void
put_branches (WeftPerfEncoder *self)
{
  g_autoptr (GVariant) branches = _weft_perf_encoder_dup_array (self, "branches", "aa{sv}");

  _weft_put (self->out, g_variant_n_children (branches), 8);
  if (self->event->branch_sample_type & WEFT_BRANCH_HW_INDEX)
    _weft_perf_encoder_put (self, "branch_hw_index", 8);
  for (gsize i = 0; i < g_variant_n_children (branches); i++)
    {
      g_autoptr (GVariant) branch = g_variant_get_child_value (branches, i);

      put_branch (self, branch);
    }
  if (self->event->branch_sample_type & WEFT_BRANCH_COUNTERS)
    _weft_perf_encoder_put_numbers (self, "branch_counters", g_variant_n_children (branches), 8);
}

static void
put_registers (WeftPerfEncoder *self, guint count, const char *abi_name, const char *name,
               const char *simd_name)
{
  guint64 abi = _weft_perf_encoder_get (
      self, self->fields, abi_name,
      _weft_perf_encoder_count (self, name, "at") > 0 ? WEFT_REGS_ABI_64 : 0);
  gsize n_simd = abi != 0 ? _weft_perf_encoder_count (self, simd_name, "at") : 0;

  _weft_put (self->out, abi | (n_simd > 0 ? WEFT_REGS_ABI_SIMD : 0), 8);
  if (abi != 0)
    _weft_perf_encoder_put_numbers (self, name, count, 8);
  if (n_simd > 0)
    _weft_perf_encoder_put_numbers (self, simd_name, n_simd, 8);
}

/* The size, in @width bytes, counts the padding. Returns the length without that. */
static gsize
put_sized (WeftPerfEncoder *self, const char *name, guint width)
{
  g_autoptr (GBytes) data = _weft_perf_encoder_dup_bytes (self, name);
  gsize size = _weft_round_up (width + g_bytes_get_size (data), 8) - width;

  _weft_put (self->out, size, width);
  _weft_put_field (self->out, _weft_slice_of_bytes (data), size);
  return g_bytes_get_size (data);
}

static void
put_weight (WeftPerfEncoder *self)
{
  guint64 weight = _weft_perf_encoder_get (self, self->fields, "weight", 0);

  if (self->event->sample_type & WEFT_SAMPLE_WEIGHT_STRUCT)
    weight = (guint32) weight |
             (_weft_perf_encoder_get (self, self->fields, "weight2", 0) & 0xffff) << 32 |
             _weft_perf_encoder_get (self, self->fields, "weight3", 0) << 48;
  _weft_put (self->out, weight, 8);
}

static void
put_tail (WeftPerfEncoder *self)
{
  guint64 type = self->event->sample_type;
  gsize stack_size;

  if (type & WEFT_SAMPLE_REGS_USER)
    put_registers (self, self->event->n_user_regs, "user_abi", "user_regs", "user_simd");
  stack_size = type & WEFT_SAMPLE_STACK_USER ? put_sized (self, "user_stack", 8) : 0;
  if (stack_size > 0)
    _weft_put (self->out, stack_size, 8);
  if (type & (WEFT_SAMPLE_WEIGHT | WEFT_SAMPLE_WEIGHT_STRUCT))
    put_weight (self);
  put_word (self, WEFT_SAMPLE_DATA_SRC, "data_source");
  put_word (self, WEFT_SAMPLE_TRANSACTION, "transaction");
  if (type & WEFT_SAMPLE_REGS_INTR)
    put_registers (self, self->event->n_interrupt_regs, "interrupt_abi", "interrupt_regs",
                   "interrupt_simd");
  put_word (self, WEFT_SAMPLE_PHYS_ADDR, "phys_addr");
  put_word (self, WEFT_SAMPLE_CGROUP, "cgroup");
  put_word (self, WEFT_SAMPLE_DATA_PAGE_SIZE, "data_page_size");
  put_word (self, WEFT_SAMPLE_CODE_PAGE_SIZE, "code_page_size");
  if (type & WEFT_SAMPLE_AUX)
    put_sized (self, "aux", 8);
}

void
_weft_perf_encoder_put_sample (WeftPerfEncoder *self)
{
  guint64 type = self->event->sample_type;

  if (type & WEFT_SAMPLE_IDENTIFIER)
    _weft_perf_encoder_put_id (self, self->fields, "id");
  put_word (self, WEFT_SAMPLE_IP, "ip");
  if (type & WEFT_SAMPLE_TID)
    {
      _weft_perf_encoder_put (self, "pid", 4);
      _weft_perf_encoder_put (self, "tid", 4);
    }
  put_word (self, WEFT_SAMPLE_TIME, "time");
  put_word (self, WEFT_SAMPLE_ADDR, "addr");
  _weft_perf_encoder_put_origin (self);
  put_word (self, WEFT_SAMPLE_PERIOD, "period");
  if (type & WEFT_SAMPLE_READ)
    _weft_perf_encoder_put_reading (self);
  if (type & WEFT_SAMPLE_CALLCHAIN)
    {
      gsize depth = _weft_perf_encoder_count (self, "callchain", "at");

      _weft_put (self->out, depth, 8);
      _weft_perf_encoder_put_numbers (self, "callchain", depth, 8);
    }
  if (type & WEFT_SAMPLE_RAW)
    put_sized (self, "raw", 4);
  if (type & WEFT_SAMPLE_BRANCH_STACK)
    put_branches (self);
  put_tail (self);
}
