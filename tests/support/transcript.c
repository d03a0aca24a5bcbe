/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "transcript.h"

static Transcript *
enter (WeftSink *sink)
{
  g_assert_true (g_thread_self () == TEST_TRANSCRIPT (sink)->thread);
  return TEST_TRANSCRIPT (sink);
}

#define NOTE(sink, ...) (g_string_append_printf (enter (sink)->text, __VA_ARGS__), TRUE)

static gboolean
declare (GPtrArray *array, guint id, char *text)
{
  g_assert_cmpuint (id, ==, array->len);
  g_ptr_array_add (array, text);
  return TRUE;
}

static gboolean
add_event (WeftSink *sink, guint id, const char *name, const char *unit, GError **error)
{
  return NOTE (sink, "event %u %s %s\n", id, name, unit);
}

static gboolean
add_process (WeftSink *sink, guint id, int pid, const char *name, GError **error)
{
  return NOTE (sink, "process %u %d %s\n", id, pid, name);
}

static gboolean
add_track (WeftSink *sink, guint id, guint process, WeftTrackKind kind, int number,
           const char *name, GError **error)
{
  return NOTE (sink, "track %u %u %d %s\n", id, process, number, name);
}

static gboolean
add_frame (WeftSink *sink, guint id, WeftFrame *frame, GError **error)
{
  return declare (enter (sink)->frames, id, g_strdup (weft_frame_get_name (frame)));
}

static gboolean
add_stack (WeftSink *sink, guint id, const guint *frames, guint n_frames, GError **error)
{
  GString *text = g_string_new (NULL);

  for (guint i = n_frames; i > 0; i--)
    g_string_append_printf (text, "%s%s", (char *) enter (sink)->frames->pdata[frames[i - 1]],
                            i > 1 ? ";" : "");
  return declare (enter (sink)->stacks, id, g_string_free (text, FALSE));
}

static gboolean
add_sample (WeftSink *sink, guint track, guint64 time, int cpu, guint event, guint stack,
            guint64 period, GError **error)
{
  if (++enter (sink)->n_samples == enter (sink)->fail_at_sample)
    return FALSE;
  return NOTE (sink, "sample %u %lu %s %lu\n", track, time,
               (char *) enter (sink)->stacks->pdata[stack], period);
}

static gboolean
add_span (WeftSink *sink, guint track, guint64 begin, guint64 end, WeftSpanKind kind,
          WeftSpanFlags flags, const char *name, const char *detail, GError **error)
{
  return NOTE (sink, "span %u %lu-%lu %s (%s)%s\n", track, begin, end, name, detail,
               flags & WEFT_SPAN_FLAGS_UNFINISHED ? " open" : "");
}

static gboolean
add_instant (WeftSink *sink, guint track, guint64 time, const char *name, GError **error)
{
  return NOTE (sink, "instant %u %lu %s\n", track, time, name);
}

static gboolean
add_counter (WeftSink *sink, guint id, guint process, const char *group, const char *name,
             const char *unit, GError **error)
{
  return declare (enter (sink)->counters, id, g_strconcat (group, "/", name, NULL));
}

static gboolean
add_counter_value (WeftSink *sink, guint counter, guint64 time, double value, GError **error)
{
  return NOTE (sink, "counter %lu %s %.0f\n", time, (char *) enter (sink)->counters->pdata[counter],
               value);
}

static gboolean
add_log (WeftSink *sink, guint track, guint64 time, const char *message, GError **error)
{
  return NOTE (sink, "log %u %lu %s\n", track, time, message);
}

static WeftSinkFlags
get_flags (WeftSink *sink)
{
  return enter (sink)->flags;
}

static gboolean
add_lifetime (WeftSink *sink, guint process, WeftLifetime *lifetime, GError **error)
{
  static const char *const kinds[] = { [WEFT_SPAN_KIND_RUNNING] = "running",
                                       [WEFT_SPAN_KIND_STOPPED_FOR_GC] = "gc",
                                       [WEFT_SPAN_KIND_PREEMPTED] = "preempted",
                                       [WEFT_SPAN_KIND_RUNNABLE] = "runnable" };
  GString *text = enter (sink)->text;

  g_string_append_printf (text, "life %s %lu-%lu", weft_lifetime_get_name (lifetime),
                          weft_lifetime_get_begin (lifetime), weft_lifetime_get_end (lifetime));
  for (guint i = 0; i < weft_lifetime_get_n_parts (lifetime); i++)
    {
      const char *reason;
      WeftSpanKind kind;
      guint64 time = weft_lifetime_get_part (lifetime, i, &kind, &reason);

      g_string_append_printf (text, " %s=%lu", reason != NULL ? reason : kinds[kind], time);
    }
  return NOTE (sink, "\n");
}

static gboolean
add_notice (WeftSink *sink, WeftNotice *notice, GError **error)
{
  return NOTE (sink, "notice %s %lu\n", weft_notice_get_code (notice),
               weft_notice_get_count (notice));
}

static gboolean
set_time_range (WeftSink *sink, guint64 origin, guint64 begin, guint64 end, GError **error)
{
  return NOTE (sink, "range %lu-%lu from %lu\n", begin, end, origin);
}

static gboolean
finish (WeftSink *sink, GError **error)
{
  return NOTE (sink, "finish\n");
}

static void
sink_init (WeftSinkInterface *iface)
{
  *iface = (WeftSinkInterface){ iface->parent_iface,
                                get_flags,
                                add_event,
                                add_process,
                                add_track,
                                add_frame,
                                add_stack,
                                add_sample,
                                add_span,
                                add_instant,
                                add_counter,
                                add_counter_value,
                                add_log,
                                add_lifetime,
                                add_notice,
                                set_time_range,
                                finish };
}

G_DEFINE_FINAL_TYPE_WITH_CODE (Transcript, transcript, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_SINK, sink_init))

static void
finalize (GObject *object)
{
  Transcript *self = enter (WEFT_SINK (object));

  g_string_free (self->text, TRUE);
  g_ptr_array_unref (self->frames);
  g_ptr_array_unref (self->stacks);
  g_ptr_array_unref (self->counters);
  G_OBJECT_CLASS (transcript_parent_class)->finalize (object);
}

static void
transcript_class_init (TranscriptClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
}

static void
transcript_init (Transcript *self)
{
  self->text = g_string_new (NULL);
  self->frames = g_ptr_array_new_with_free_func (g_free);
  self->stacks = g_ptr_array_new_with_free_func (g_free);
  self->counters = g_ptr_array_new_with_free_func (g_free);
  self->thread = g_thread_self ();
}

Transcript *
transcript_new (void)
{
  return g_object_new (transcript_get_type (), NULL);
}

char *
transcribe (WeftJob *job)
{
  g_autoptr (Transcript) sink = transcript_new ();
  g_autoptr (GError) error = NULL;

  weft_job_load (job, WEFT_SINK (sink), NULL, &error);
  g_assert_no_error (error);
  return g_strdup (sink->text->str);
}
