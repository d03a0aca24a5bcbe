/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "perf-builder.h"

/* Adds a record whose payload is given in pack()'s words. */
void
perf_add (PerfBuilder *self, guint32 type, guint16 misc, const char *format, ...)
{
  g_autoptr (GByteArray) payload = g_byte_array_new ();
  g_autofree char *words = NULL;
  va_list arguments;

  va_start (arguments, format);
  words = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  pack (payload, self->big_endian, "%s", words);
  if (self->data == NULL)
    self->data = g_byte_array_new ();
  pack (self->data, self->big_endian, "4:%u 2:%u 2:%u", type, misc, payload->len + 8);
  g_byte_array_append (self->data, payload->data, payload->len);
}

static guint
get_attr_size (const PerfBuilder *self)
{
  return self->events[0].size > 0 ? self->events[0].size : 128;
}

static void
pack_attr (const PerfBuilder *self, GByteArray *out, const Event *event)
{
  guint start = out->len;
  guint64 flags = 0;

  for (guint bit = 0; bit < 64; bit++)
    flags |= ((event->flags >> bit) & 1) << (self->big_endian ? 63 - bit : bit);
  pack (out, self->big_endian,
        "4:%u 4:%u 8:%lu 8:%lu 8:%lu 8:%lu 8:%lu p:24 8:%lu 8:%lu p:8 8:%lu p:256", event->type,
        get_attr_size (self), event->config, event->period, event->sample_type, event->read_format,
        flags, event->branch_type, event->user_regs, event->interrupt_regs);
  g_byte_array_set_size (out, start + get_attr_size (self));
}

/* NULL if the file is not to have the feature. */
static GByteArray *
make_feature (const PerfBuilder *self, guint feature)
{
  gboolean has_names = feature == 12 && self->events[0].name != NULL;
  GByteArray *out = has_names || self->features[feature] != NULL ? g_byte_array_new () : NULL;

  if (self->features[feature] != NULL)
    pack (out, self->big_endian, "%s", self->features[feature]);
  if (has_names)
    pack (out, self->big_endian, "4:%u 4:%u", self->n_events, get_attr_size (self));
  for (guint i = 0; has_names && i < self->n_events; i++)
    {
      pack_attr (self, out, &self->events[i]);
      pack (out, self->big_endian, "4:1 S:%s 8:%lu", self->events[i].name, self->events[i].id);
    }
  return out;
}

static void
finish_pipe (const PerfBuilder *self, GByteArray *out)
{
  pack (out, self->big_endian, "8:16");
  for (guint i = 0; i < self->n_events; i++)
    {
      pack (out, self->big_endian, "4:64 2:0 2:%u", 16 + get_attr_size (self));
      pack_attr (self, out, &self->events[i]);
      pack (out, self->big_endian, "8:%lu", self->events[i].id);
    }
  for (guint feature = 0; feature < 256; feature++)
    {
      g_autoptr (GByteArray) content = make_feature (self, feature);

      if (content == NULL)
        continue;
      pack (out, self->big_endian, "4:80 2:0 2:%u 8:%u", 16 + content->len, feature);
      g_byte_array_append (out, content->data, content->len);
    }
  pack (out, self->big_endian, "4:80 2:0 2:16 8:32");
  g_byte_array_append (out, self->data->data, self->data->len);
}

static void
finish_file (const PerfBuilder *self, GByteArray *out)
{
  g_autoptr (GByteArray) table = g_byte_array_new ();
  g_autoptr (GByteArray) contents = g_byte_array_new ();
  guint header_size = self->header_size > 0 ? self->header_size : 104;
  guint attrs = header_size + 8 * self->n_events;
  guint entry_size = get_attr_size (self) + 16;
  guint data = attrs + entry_size * self->n_events;
  guint word_bits = self->narrow ? 32 : 64;
  guint n_features = self->events[0].name != NULL;
  guint64 word = 0;

  pack (out, self->big_endian, "8:%u 8:%u 8:%u 8:%u 8:%u 8:%u p:16", header_size, entry_size, attrs,
        data - attrs, data, self->killed ? 0 : self->data->len);
  for (guint feature = 0; feature < 256; feature++)
    n_features += self->features[feature] != NULL;
  for (guint feature = 0; feature < 256 && header_size == 104; feature++)
    {
      g_autoptr (GByteArray) content = make_feature (self, feature);

      if (content != NULL)
        {
          word |= G_GUINT64_CONSTANT (1) << (feature % word_bits);
          pack (table, self->big_endian, "8:%u 8:%u",
                data + self->data->len + 16 * n_features + contents->len, content->len);
          g_byte_array_append (contents, content->data, content->len);
        }
      if ((feature + 1) % word_bits == 0)
        {
          pack (out, self->big_endian, "%u:%lu", word_bits / 8, word);
          word = 0;
        }
    }
  for (guint i = 0; i < self->n_events; i++)
    pack (out, self->big_endian, "8:%lu", self->events[i].id);
  for (guint i = 0; i < self->n_events; i++)
    {
      pack_attr (self, out, &self->events[i]);
      pack (out, self->big_endian, "8:%u 8:8", header_size + 8 * i);
    }
  g_byte_array_append (out, self->data->data, self->data->len);
  if (!self->killed)
    g_byte_array_append (g_byte_array_append (out, table->data, table->len), contents->data,
                         contents->len);
}

/* Returns the file, and empties the builder of records. */
GBytes *
perf_finish (PerfBuilder *self)
{
  GByteArray *out = g_byte_array_new ();

  if (self->data == NULL)
    self->data = g_byte_array_new ();
  pack (out, FALSE, "t:%s",
        self->magic != NULL ? self->magic
        : self->big_endian  ? "2ELIFREP"
                            : "PERFILE2");
  (self->pipe ? finish_pipe : finish_file) (self, out);
  g_clear_pointer (&self->data, g_byte_array_unref);
  return g_byte_array_free_to_bytes (out);
}

/* One event, whose samples are those of perf_add_sample(). */
PerfBuilder
perf_builder_plain (void)
{
  return (PerfBuilder){ .n_events = 1,
                        .events = {
                            { "cpu-clock", PERF_TYPE_SOFTWARE, .period = 10,
                              .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME,
                              .flags = FLAG_SAMPLE_ID_ALL, .id = 1 } } };
}

void
perf_add_sample (PerfBuilder *self, guint64 time, int pid, guint64 ip)
{
  perf_add (self, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER, "8:%lu 4:%d 4:%d 8:%lu", ip, pid, pid,
            time);
}
