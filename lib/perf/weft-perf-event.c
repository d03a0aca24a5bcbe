/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-event-private.h"

/**
 * WeftPerfEvent:
 *
 * One event of a recording: its name, its ids and its `perf_event_attr`.
 *
 * Since: 1.0
 */
G_DEFINE_BOXED_TYPE (WeftPerfEvent, weft_perf_event, weft_perf_event_ref, weft_perf_event_unref)

#define PRECISE_IP_BIT 15
#define FIXED_SAMPLE_FIELDS                                                                        \
  (WEFT_SAMPLE_IDENTIFIER | WEFT_SAMPLE_IP | WEFT_SAMPLE_TID | WEFT_SAMPLE_TIME |                  \
   WEFT_SAMPLE_ADDR | WEFT_SAMPLE_ID | WEFT_SAMPLE_STREAM_ID | WEFT_SAMPLE_CPU |                   \
   WEFT_SAMPLE_PERIOD)

/* The names are those of the kernel's header. */
static const char *const flag_names[] = { "disabled",
                                          "inherit",
                                          "pinned",
                                          "exclusive",
                                          "exclude_user",
                                          "exclude_kernel",
                                          "exclude_hv",
                                          "exclude_idle",
                                          "mmap",
                                          "comm",
                                          "freq",
                                          "inherit_stat",
                                          "enable_on_exec",
                                          "task",
                                          "watermark",
                                          NULL,
                                          NULL,
                                          "mmap_data",
                                          "sample_id_all",
                                          "exclude_host",
                                          "exclude_guest",
                                          "exclude_callchain_kernel",
                                          "exclude_callchain_user",
                                          "mmap2",
                                          "comm_exec",
                                          "use_clockid",
                                          "context_switch",
                                          "write_backward",
                                          "namespaces",
                                          "ksymbol",
                                          "bpf_event",
                                          "aux_output",
                                          "cgroup",
                                          "text_poke",
                                          "build_id",
                                          "inherit_thread",
                                          "remove_on_exec",
                                          "sigtrap",
                                          "defer_callchain",
                                          "defer_output" };
static const char *const sample_names[] = { "ip",
                                            "tid",
                                            "time",
                                            "addr",
                                            "read",
                                            "callchain",
                                            "id",
                                            "cpu",
                                            "period",
                                            "stream_id",
                                            "raw",
                                            "branch_stack",
                                            "regs_user",
                                            "stack_user",
                                            "weight",
                                            "data_src",
                                            "identifier",
                                            "transaction",
                                            "regs_intr",
                                            "phys_addr",
                                            "aux",
                                            "cgroup",
                                            "data_page_size",
                                            "code_page_size",
                                            "weight_struct" };
static const char *const read_names[] = { "total_time_enabled", "total_time_running", "id", "group",
                                          "lost" };

static const struct
{
  const char *name;
  guint8 offset;
  guint8 width;
  gboolean is_hex;
} attr_fields[] = {
  { "type", 0, 4 },
  { "size", 4, 4 },
  { "config", 8, 8, TRUE },
  { "sample_type", 24, 8, TRUE },
  { "read_format", 32, 8, TRUE },
  { "wakeup", 48, 4 },
  { "bp_type", 52, 4 },
  { "config1", 56, 8, TRUE },
  { "config2", 64, 8, TRUE },
  { "branch_sample_type", 72, 8, TRUE },
  { "sample_regs_user", 80, 8, TRUE },
  { "sample_stack_user", 88, 4 },
  { "clockid", 92, 4 },
  { "sample_regs_intr", 96, 8, TRUE },
  { "aux_watermark", 104, 4 },
  { "sample_max_stack", 108, 2 },
  { "aux_sample_size", 112, 4 },
  { "aux_action", 116, 4, TRUE },
  { "sig_data", 120, 8, TRUE },
  { "config3", 128, 8, TRUE },
  { "config4", 136, 8, TRUE },
};

/* What a short attr lacks is zero. */
static guint64
attr_number (const WeftPerfEvent *self, guint offset, guint width)
{
  WeftCursor cursor = _weft_cursor_for_bytes (self->attr, self->swap);

  _weft_cursor_take (&cursor, offset, 1);
  return _weft_cursor_number (&cursor, width);
}

static void
take_name (WeftPerfEvent *self, char *name, WeftNaming naming)
{
  self->name = name;
  self->name_slice = _weft_slice_of_text (name);
  self->naming = naming;
  self->generic_name = _weft_perf_event_derive_generic_name (self);
  self->is_off_cpu = self->type == WEFT_PERF_PMU_SOFTWARE &&
                     self->config == WEFT_PERF_SOFTWARE_BPF_OUTPUT &&
                     g_str_has_prefix (name, "offcpu-time");
}

static guint
count_words (guint64 bits)
{
  return __builtin_popcountll (bits);
}

WeftPerfEvent *
_weft_perf_event_new (const WeftSlice *attr, const WeftSlice *ids, gboolean swap)
{
  WeftPerfEvent *self = g_atomic_rc_box_new0 (WeftPerfEvent);
  guint64 flags;

  self->attr = g_bytes_new (attr->data, attr->length);
  self->swap = swap;
  self->ids = g_array_sized_new (TRUE, FALSE, sizeof (guint64), ids->length);
  for (guint i = 0; i < ids->length; i++)
    {
      guint64 id = _weft_slice_number (ids, i);

      g_array_append_val (self->ids, id);
    }

  self->type = attr_number (self, 0, 4);
  self->config = attr_number (self, 8, 8);
  self->period = attr_number (self, 16, 8);
  self->sample_type = attr_number (self, 24, 8);
  self->read_format = attr_number (self, 32, 8);
  self->branch_sample_type = attr_number (self, 72, 8);
  self->user_regs_mask = attr_number (self, 80, 8);
  self->interrupt_regs_mask = attr_number (self, 96, 8);
  self->max_stack = attr_number (self, 108, 2);
  self->signal_data = attr_number (self, 120, 8);
  flags = attr_number (self, 40, 8);
  for (guint bit = 0, width; bit < 64; bit += width)
    {
      width = bit == PRECISE_IP_BIT ? 2 : 1;
      self->flags |= _weft_perf_bit_field (flags, bit, width, swap) << bit;
    }

  self->n_user_regs = count_words (self->user_regs_mask);
  self->n_interrupt_regs = count_words (self->interrupt_regs_mask);
  self->counter_size = 8 + 8 * count_words (self->read_format & (WEFT_READ_ID | WEFT_READ_LOST));
  self->time_offset = 8 + 8 * count_words (self->sample_type & (WEFT_SAMPLE_IDENTIFIER |
                                                                WEFT_SAMPLE_IP | WEFT_SAMPLE_TID));
  self->head_end = 8 + 8 * count_words (self->sample_type & FIXED_SAMPLE_FIELDS);
  self->period_offset = self->head_end - 8;
  self->is_plain =
      (self->sample_type & ~(guint64) (FIXED_SAMPLE_FIELDS | WEFT_SAMPLE_CALLCHAIN)) == 0 &&
      (self->sample_type & WEFT_SAMPLE_TIME) != 0;
  if (self->flags & WEFT_ATTR_SAMPLE_ID_ALL)
    self->trailer_size =
        8 * count_words (self->sample_type &
                         (WEFT_SAMPLE_TID | WEFT_SAMPLE_TIME | WEFT_SAMPLE_ID |
                          WEFT_SAMPLE_STREAM_ID | WEFT_SAMPLE_CPU | WEFT_SAMPLE_IDENTIFIER));
  take_name (self, _weft_perf_event_derive_name (self), WEFT_NAMED_BY_CONFIG);
  return self;
}

/* Events never change, since another thread may hold them. */
WeftPerfEvent *
_weft_perf_event_copy_renamed (const WeftPerfEvent *self, const WeftSlice *name, WeftNaming naming)
{
  WeftPerfEvent *copy = g_atomic_rc_box_new (WeftPerfEvent);

  *copy = *self;
  g_bytes_ref (copy->attr);
  g_array_ref (copy->ids);
  take_name (copy, _weft_slice_dup_text (name), naming);
  return copy;
}

gboolean
_weft_perf_event_is_dummy (const WeftPerfEvent *self)
{
  return self->type == WEFT_PERF_PMU_SOFTWARE && self->config == WEFT_PERF_SOFTWARE_DUMMY;
}

/* Whether the two are one event for the user: the same, or the same on two kinds of core. */
gboolean
_weft_perf_event_is_twin (const WeftPerfEvent *self, const WeftPerfEvent *other)
{
  return self == other ||
         (self->generic_name != NULL && g_strcmp0 (self->generic_name, other->generic_name) == 0);
}

/**
 * weft_perf_event_ref: (skip)
 * @self: the event
 *
 * Takes a reference.
 *
 * Returns: (transfer full): @self
 *
 * Since: 1.0
 */
WeftPerfEvent *
weft_perf_event_ref (WeftPerfEvent *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftPerfEvent *self = data;

  g_free (self->name);
  g_free (self->generic_name);
  g_bytes_unref (self->attr);
  g_array_unref (self->ids);
}

/**
 * weft_perf_event_unref: (skip)
 * @self: (transfer full): the event
 *
 * Releases a reference.
 *
 * Since: 1.0
 */
void
weft_perf_event_unref (WeftPerfEvent *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

/**
 * weft_perf_event_get_name:
 * @self: the event
 *
 * Gets the event's name.
 *
 * Returns: the name from the file, or else one made from the type and config
 *
 * Since: 1.0
 */
const char *
weft_perf_event_get_name (WeftPerfEvent *self)
{
  return self->name;
}

/**
 * weft_perf_event_get_unit:
 * @self: the event
 *
 * Gets the event's unit.
 *
 * Returns: what the event's periods count: `nanoseconds` or `count`
 *
 * Since: 1.0
 */
const char *
weft_perf_event_get_unit (WeftPerfEvent *self)
{
  WeftEventKind kind = _weft_perf_event_get_kind (self);

  return kind == WEFT_EVENT_KIND_CPU_TIME || kind == WEFT_EVENT_KIND_OFF_CPU ? "nanoseconds"
                                                                             : "count";
}

/**
 * weft_perf_event_get_pmu_type:
 * @self: the event
 *
 * Gets the event's PMU type.
 *
 * Returns: the attr's `type`: 0 hardware, 1 software, 2 tracepoint, 3 cache, 4 raw, 5
 *   breakpoint, or a PMU's number
 *
 * Since: 1.0
 */
guint
weft_perf_event_get_pmu_type (WeftPerfEvent *self)
{
  return self->type;
}

/**
 * weft_perf_event_get_config:
 * @self: the event
 *
 * Gets which event of its PMU this is.
 *
 * Returns: the attr's `config`; [method@Weft.PerfEvent.describe] has it in hexadecimal
 *
 * Since: 1.0
 */
guint64
weft_perf_event_get_config (WeftPerfEvent *self)
{
  return self->config;
}

/**
 * weft_perf_event_get_sample_type:
 * @self: the event
 *
 * Gets which fields the event's samples have.
 *
 * Returns: the attr's `sample_type`, a mask of `PERF_SAMPLE_` bits
 *
 * Since: 1.0
 */
guint64
weft_perf_event_get_sample_type (WeftPerfEvent *self)
{
  return self->sample_type;
}

/**
 * weft_perf_event_get_read_format:
 * @self: the event
 *
 * Gets which fields the event's counters have.
 *
 * Returns: the attr's `read_format`, a mask of `PERF_FORMAT_` bits
 *
 * Since: 1.0
 */
guint64
weft_perf_event_get_read_format (WeftPerfEvent *self)
{
  return self->read_format;
}

/**
 * weft_perf_event_get_ids:
 * @self: the event
 * @length: (out): how many there are
 *
 * Gets the event's ids.
 *
 * Returns: (transfer none) (array length=length): the ids by which records name this event
 *
 * Since: 1.0
 */
const guint64 *
weft_perf_event_get_ids (WeftPerfEvent *self, gsize *length)
{
  *length = self->ids->len;
  return &g_array_index (self->ids, guint64, 0);
}

/**
 * weft_perf_event_has_flag:
 * @self: the event
 * @name: a one-bit field of the attr, such as `exclude_kernel`
 *
 * Checks one flag of the attr.
 *
 * Returns: whether it is set
 *
 * Since: 1.0
 */
gboolean
weft_perf_event_has_flag (WeftPerfEvent *self, const char *name)
{
  for (guint bit = 0; bit < G_N_ELEMENTS (flag_names); bit++)
    if (flag_names[bit] != NULL && g_strcmp0 (flag_names[bit], name) == 0)
      return ((self->flags >> bit) & 1) != 0;
  return FALSE;
}

/**
 * weft_perf_event_get_attr:
 * @self: the event
 *
 * Gets the bytes of the `perf_event_attr`.
 *
 * Returns: (transfer none): the attr as the file has it
 *
 * Since: 1.0
 */
GBytes *
weft_perf_event_get_attr (WeftPerfEvent *self)
{
  return self->attr;
}

static GVariant *
name_bits (guint64 bits, const char *const *names, guint n_names)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  for (guint bit = 0; bit < 64; bit++)
    {
      if (((bits >> bit) & 1) == 0)
        continue;
      if (bit >= n_names)
        g_variant_builder_add_value (&list, g_variant_new_printf ("bit_%u", bit));
      else if (names[bit] != NULL)
        g_variant_builder_add (&list, "s", names[bit]);
    }
  return g_variant_builder_end (&list);
}

/**
 * weft_perf_event_describe:
 * @self: the event
 *
 * Gives the name, the ids and every field of the attr under the kernel's name for it. Ids,
 * masks and configs are `0x…` strings. `flags`, `sample_fields` and `read_fields` list the set
 * bits by name.
 *
 * Returns: (transfer full): a dictionary of type `a{sv}`
 *
 * Since: 1.0
 */
GVariant *
weft_perf_event_describe (WeftPerfEvent *self)
{
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);
  WeftSlice ids = _weft_slice_of_numbers (&g_array_index (self->ids, guint64, 0), self->ids->len);
  g_auto (GStrv) hex_ids = _weft_slice_dup_hex (&ids);

  g_variant_dict_insert (&dict, "name", "s", self->name);
  g_variant_dict_insert (&dict, "ids", "^as", hex_ids);
  for (guint i = 0; i < G_N_ELEMENTS (attr_fields); i++)
    {
      guint64 number = attr_number (self, attr_fields[i].offset, attr_fields[i].width);

      g_variant_dict_insert_value (&dict, attr_fields[i].name,
                                   attr_fields[i].is_hex
                                       ? g_variant_new_take_string (_weft_dup_hex (number))
                                       : g_variant_new_uint64 (number));
    }
  g_variant_dict_insert (&dict, self->flags & WEFT_ATTR_FREQ ? "sample_freq" : "sample_period", "t",
                         self->period);
  g_variant_dict_insert (&dict, "precise_ip", "t", (self->flags >> PRECISE_IP_BIT) & 3);
  g_variant_dict_insert_value (&dict, "flags",
                               name_bits (self->flags, flag_names, G_N_ELEMENTS (flag_names)));
  g_variant_dict_insert_value (
      &dict, "sample_fields",
      name_bits (self->sample_type, sample_names, G_N_ELEMENTS (sample_names)));
  g_variant_dict_insert_value (
      &dict, "read_fields", name_bits (self->read_format, read_names, G_N_ELEMENTS (read_names)));
  return g_variant_ref_sink (g_variant_dict_end (&dict));
}
