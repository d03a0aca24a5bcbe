/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-eventlog-facts-private.h"

#define NANOSECONDS G_GUINT64_CONSTANT (1000000000)

void
_weft_eventlog_facts_init (WeftEventlogFacts *self)
{
  *self = (WeftEventlogFacts){ .pid = -1,
                               .first_time = G_MAXUINT64,
                               .first_cap_time = G_MAXUINT64,
                               .first_task_time = G_MAXUINT64 };
}

void
_weft_eventlog_facts_clear (WeftEventlogFacts *self)
{
  g_free (self->runtime);
  g_strfreev (self->args);
  g_free (self->program);
}

static const gboolean is_telling[WEFT_KIND_FRAMING] = {
  [WEFT_EVENTLOG_KIND_BLOCK_MARKER] = TRUE,   [WEFT_EVENTLOG_KIND_CAP_CREATE] = TRUE,
  [WEFT_EVENTLOG_KIND_RTS_IDENTIFIER] = TRUE, [WEFT_EVENTLOG_KIND_PROGRAM_ARGS] = TRUE,
  [WEFT_EVENTLOG_KIND_OSPROCESS_PID] = TRUE,  [WEFT_EVENTLOG_KIND_WALL_CLOCK_TIME] = TRUE,
  [WEFT_EVENTLOG_KIND_TASK_CREATE] = TRUE,    [WEFT_EVENTLOG_KIND_UNKNOWN] = TRUE,
};

static void
note_cap (WeftEventlogFacts *self, guint cap)
{
  if (cap != WEFT_EVENTLOG_NO_CAP)
    self->n_caps = MAX (self->n_caps, cap + 1);
}

static void
learn (WeftEventlogFacts *self, const WeftRaw *raw)
{
  g_autoptr (WeftRecord) record = _weft_any_new (&weft_eventlog_schema, raw, NULL, 0);
  const WeftEventlogWallClockTime *clock = (WeftEventlogWallClockTime *) record;

  if (raw->kind == WEFT_EVENTLOG_KIND_BLOCK_MARKER)
    {
      note_cap (self, raw->context);
    }
  else if (raw->kind == WEFT_EVENTLOG_KIND_CAP_CREATE)
    {
      note_cap (self, ((WeftEventlogCapCreate *) record)->target_cap);
    }
  else if (raw->kind == WEFT_EVENTLOG_KIND_RTS_IDENTIFIER && self->runtime == NULL)
    {
      self->runtime = g_strdup (
          weft_eventlog_rts_identifier_get_identifier ((WeftEventlogRtsIdentifier *) record));
    }
  else if (raw->kind == WEFT_EVENTLOG_KIND_PROGRAM_ARGS && self->args == NULL)
    {
      self->args = g_strdupv (
          (char **) weft_eventlog_program_args_get_args ((WeftEventlogProgramArgs *) record));
      self->program = self->args[0] != NULL ? g_path_get_basename (self->args[0]) : NULL;
    }
  else if (raw->kind == WEFT_EVENTLOG_KIND_OSPROCESS_PID && self->pid < 0)
    {
      self->pid = (int) ((WeftEventlogOsprocessPid *) record)->pid;
    }
  else if (raw->kind == WEFT_EVENTLOG_KIND_TASK_CREATE && raw->time < self->first_task_time)
    {
      self->first_task_time = raw->time;
      self->first_tid = (int) ((WeftEventlogTaskCreate *) record)->tid;
    }
  else if (raw->kind == WEFT_EVENTLOG_KIND_WALL_CLOCK_TIME && !self->has_wall_clock)
    {
      self->has_wall_clock = TRUE;
      self->wall_origin = clock->seconds * NANOSECONDS + clock->nanoseconds - raw->time;
    }
}

void
_weft_eventlog_facts_observe (WeftEventlogFacts *self, const WeftRaw *records, guint n_records)
{
  for (const WeftRaw *raw = records; raw < records + n_records; raw++)
    {
      self->first_time = MIN (self->first_time, raw->time);
      self->last_time = MAX (self->last_time, raw->time);
      if (G_UNLIKELY (raw->time < self->first_cap_time) && raw->context != WEFT_EVENTLOG_NO_CAP &&
          raw->kind != WEFT_EVENTLOG_KIND_BLOCK_MARKER)
        self->first_cap_time = raw->time;
      if (G_LIKELY (!is_telling[raw->kind]))
        continue;
      if (raw->kind == WEFT_EVENTLOG_KIND_UNKNOWN)
        self->n_unknown++;
      else
        learn (self, raw);
    }
}

/* A child of forkProcess logs the monotonic clock's own times, which count from boot. A log that a
 * program has restarted begins late too, but not with a task. */
gboolean
_weft_eventlog_facts_is_forked (const WeftEventlogFacts *self)
{
  return self->first_time >= NANOSECONDS && self->first_task_time < self->first_cap_time;
}

/* The log's time at the start of its process. */
guint64
_weft_eventlog_facts_get_start (const WeftEventlogFacts *self)
{
  return _weft_eventlog_facts_is_forked (self) ? self->first_time : 0;
}

/* For the end of the log. Before GHC 9.2, a forked child does not log its pid. But its first task
 * is its main thread. */
void
_weft_eventlog_facts_conclude (WeftEventlogFacts *self)
{
  if (self->pid < 0 && _weft_eventlog_facts_is_forked (self))
    self->pid = self->first_tid;
}

/* The "header" of the summary. */
GVariant *
_weft_eventlog_facts_describe (const WeftEventlogFacts *self, WeftEventlogHeader *header)
{
  GVariantBuilder types = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  for (guint i = 0; i < header->types->len; i++)
    {
      WeftEventlogType *type = header->types->pdata[i];

      g_variant_builder_add_parsed (
          &types, "{'id': <%u>, 'size': <%i>, 'kind': <%s>, 'description': <%s>}", type->id,
          type->size, weft_eventlog_type_get_kind (type), type->description);
    }
  g_variant_dict_insert_value (&dict, "types", g_variant_builder_end (&types));
  g_variant_dict_insert (&dict, "capabilities", "u", self->n_caps);
  if (self->runtime != NULL)
    g_variant_dict_insert (&dict, "runtime", "s", self->runtime);
  if (self->args != NULL)
    g_variant_dict_insert (&dict, "args", "^as", self->args);
  if (self->pid >= 0)
    g_variant_dict_insert (&dict, "pid", "i", self->pid);
  if (self->has_wall_clock)
    {
      g_variant_dict_insert (&dict, "wall_seconds", "t", self->wall_origin / NANOSECONDS);
      g_variant_dict_insert (&dict, "wall_nanoseconds", "t", self->wall_origin % NANOSECONDS);
    }
  return g_variant_dict_end (&dict);
}
