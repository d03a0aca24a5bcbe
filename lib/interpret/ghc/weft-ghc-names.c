/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-names-private.h"
#include "weft-text-private.h"

/* Past this, a thread is named by its label only from the label's own event on. */
#define MAX_EARLY_LABELS (1 << 20)
#define PREFIX "thread "

struct _WeftGhcNames
{
  GStringChunk *strings;
  GHashTable *labels;    /* by thread: the first, until the interpreter meets another */
  GHashTable *texts;     /* of the labels, each once */
  guint32 last_labelled; /* no later thread has a label, which spares most lookups */
  char numbered_name[WEFT_GHC_NUMBERED_NAME_SIZE];
  guint version;            /* of the labels */
  GHashTable *cost_centres; /* by id */
  GHashTable *info_tables;  /* a set, by address */
  WeftText thread_name;
};

/* Threads share their label. GLib's interned strings would be shared with other jobs too, and
 * GLib 2.74 can hand one out while another thread frees it. */
typedef struct
{
  GHashTable *texts;
  guint n_threads;
  char text[];
} Label;

static char *
acquire_label (GHashTable *texts, const char *text)
{
  Label *label = g_hash_table_lookup (texts, text);

  if (label == NULL)
    {
      gsize size = strlen (text) + 1;

      label = g_malloc0 (sizeof *label + size);
      label->texts = texts;
      g_hash_table_insert (texts, memcpy (label->text, text, size), label);
    }
  label->n_threads++;
  return label->text;
}

static void
release_label (gpointer text)
{
  Label *label = (Label *) (gpointer) ((char *) text - offsetof (Label, text));

  if (--label->n_threads == 0)
    g_hash_table_remove (label->texts, text);
}

static void
cost_centre_free (gpointer data)
{
  weft_frame_unref (((WeftGhcCostCentre *) data)->frame);
  g_free (data);
}

WeftGhcNames *
_weft_ghc_names_new (void)
{
  WeftGhcNames *self = g_new0 (WeftGhcNames, 1);

  self->version = 1;
  self->strings = g_string_chunk_new (1 << 14);
  self->labels = g_hash_table_new_full (NULL, NULL, NULL, release_label);
  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  self->cost_centres = g_hash_table_new_full (NULL, NULL, NULL, cost_centre_free);
  self->info_tables = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  self->thread_name.string = g_string_new (NULL);
  return self;
}

void
_weft_ghc_names_free (WeftGhcNames *self)
{
  g_string_chunk_free (self->strings);
  g_hash_table_unref (self->labels);
  g_hash_table_unref (self->texts);
  g_hash_table_unref (self->cost_centres);
  g_hash_table_unref (self->info_tables);
  g_string_free (self->thread_name.string, TRUE);
  g_free (self);
}

static void
label_thread (WeftGhcNames *self, guint32 thread, const char *label)
{
  self->version++;
  self->last_labelled = MAX (self->last_labelled, thread);
  g_hash_table_insert (self->labels, GUINT_TO_POINTER (thread), acquire_label (self->texts, label));
}

void
_weft_ghc_names_set_label (WeftGhcNames *self, const WeftEventlogThreadLabel *event)
{
  g_autofree char *label = _weft_slice_dup_text (&event->label);

  label_thread (self, event->thread, label);
}

/* For a thread that the program may have left without one. */
void
_weft_ghc_names_set_default_label (WeftGhcNames *self, guint32 thread, const char *label)
{
  if (_weft_ghc_names_get_label (self, thread) == NULL)
    label_thread (self, thread, label);
}

void
_weft_ghc_names_forget_thread (WeftGhcNames *self, guint32 thread)
{
  if (thread <= self->last_labelled)
    g_hash_table_remove (self->labels, GUINT_TO_POINTER (thread));
}

/* NULL for a thread that has none. */
const char *
_weft_ghc_names_get_label (const WeftGhcNames *self, guint32 thread)
{
  const char *label = thread <= self->last_labelled
                          ? g_hash_table_lookup (self->labels, GUINT_TO_POINTER (thread))
                          : NULL;

  return label != NULL && label[0] != '\0' ? label : NULL;
}

/* The result points into @buffer. */
const char *
_weft_ghc_name_by_number (guint32 thread, char buffer[WEFT_GHC_NUMBERED_NAME_SIZE])
{
  char *start = buffer + WEFT_GHC_NUMBERED_NAME_SIZE - 1;

  *start = '\0';
  do
    *--start = (char) ('0' + thread % 10);
  while ((thread /= 10) != 0);
  return memcpy (start - strlen (PREFIX), PREFIX, strlen (PREFIX));
}

/* "thread LABEL", or its number if it has no label. It lasts until the next call. */
const char *
_weft_ghc_names_get_thread (WeftGhcNames *self, guint32 thread)
{
  const char *label = _weft_ghc_names_get_label (self, thread);

  if (label == NULL)
    return _weft_ghc_name_by_number (thread, self->numbered_name);
  g_string_truncate (self->thread_name.string, 0);
  _weft_text_add (&self->thread_name, PREFIX);
  _weft_text_add (&self->thread_name, label);
  return self->thread_name.string->str;
}

/* Whether it is one of those that base starts to wait on behalf of the others. */
gboolean
_weft_ghc_names_is_runtime_thread (const WeftGhcNames *self, guint32 thread)
{
  const char *label = _weft_ghc_names_get_label (self, thread);

  return label != NULL &&
         (g_str_has_prefix (label, "IOManager on cap ") || g_str_equal (label, "TimerManager"));
}

/* It changes whenever a thread's name may have. */
guint
_weft_ghc_names_get_version (const WeftGhcNames *self)
{
  return self->version;
}

static const char *
intern (WeftGhcNames *self, const WeftSlice *stored)
{
  g_autofree char *text = _weft_slice_dup_text (stored);

  return g_string_chunk_insert_const (self->strings, text);
}

/* A location is "File.hs:12:1-30" or "File.hs:(12,1)-(14,9)". Where there is none, runtimes write
 * nothing, ":" or words such as "<built-in>". Returns the line, or 0. */
static guint
parse_location (WeftGhcNames *self, const char *location, const char **file)
{
  for (const char *colon = strchr (location, ':'); colon != NULL; colon = strchr (colon + 1, ':'))
    {
      guint line = g_ascii_strtoull (colon + 1 + (colon[1] == '('), NULL, 10);

      if (line > 0)
        {
          g_autofree char *path = g_strndup (location, colon - location);

          *file = g_string_chunk_insert_const (self->strings, path);
          return line;
        }
    }
  *file = NULL;
  return 0;
}

static WeftGhcCostCentre *
keep_cost_centre (WeftGhcNames *self, guint id, WeftGhcCostCentre centre)
{
  WeftGhcCostCentre *kept = g_memdup2 (&centre, sizeof centre);

  g_hash_table_insert (self->cost_centres, GUINT_TO_POINTER (id), kept);
  return kept;
}

static void
add_cost_centre (WeftGhcNames *self, const WeftEventlogHeapProfCostCentre *event)
{
  const char *label = intern (self, &event->label);
  const char *module = intern (self, &event->module);
  const char *location = intern (self, &event->location);
  g_autofree char *name =
      g_str_equal (label, module) ? g_strdup (label) : g_strconcat (module, ".", label, NULL);
  const char *file;
  guint line = parse_location (self, location, &file);
  WeftFrame *frame = weft_frame_new (WEFT_FRAME_KIND_USER, name, module, NULL, file, line);

  weft_frame_set_module (frame, NULL, module);
  keep_cost_centre (self, event->id, (WeftGhcCostCentre){ frame, line > 0 ? location : NULL });
}

/* One that the log does not declare is made up. The id 0 stands for MAIN, which stacks leave out.
 */
const WeftGhcCostCentre *
_weft_ghc_names_get_cost_centre (WeftGhcNames *self, guint id)
{
  const WeftGhcCostCentre *centre = g_hash_table_lookup (self->cost_centres, GUINT_TO_POINTER (id));
  g_autofree char *name = NULL;
  WeftFrame *frame;

  if (centre != NULL)
    return centre;
  name = id == 0 ? g_strdup ("MAIN") : g_strdup_printf ("cost centre %u", id);
  frame = weft_frame_new (WEFT_FRAME_KIND_USER, name, NULL, NULL, NULL, 0);
  weft_frame_set_module (frame, NULL, id == 0 ? name : NULL);
  return keep_cost_centre (self, id, (WeftGhcCostCentre){ frame });
}

static void
add_info_table (WeftGhcNames *self, const WeftEventlogIpe *event)
{
  g_autofree char *table_name = _weft_slice_dup_text (&event->table_name);
  WeftGhcInfoTable *table = g_new (WeftGhcInfoTable, 1);
  const char *location = intern (self, &event->location);

  table->address = event->address;
  table->table_name = g_string_chunk_insert (self->strings, table_name);
  table->label = intern (self, &event->label);
  table->module = intern (self, &event->module);
  table->line = parse_location (self, location, &table->file);
  table->location = table->line > 0 ? location : NULL;
  table->closure_type = g_ascii_strtoull (intern (self, &event->closure_type), NULL, 10);
  g_hash_table_add (self->info_tables, table);
}

/* @address must be the table's own. Returns NULL if the log has none there. */
const WeftGhcInfoTable *
_weft_ghc_names_find_info_table (const WeftGhcNames *self, guint64 address)
{
  return g_hash_table_lookup (self->info_tables, &address);
}

/* A WeftEventlogSurvey. */
void
_weft_ghc_names_survey (const WeftRaw *records, guint n_records, WeftEventlogHeader *header,
                        gpointer data)
{
  WeftGhcNames *self = data;
  WeftEventlogStorage record;

  for (const WeftRaw *raw = records; raw < records + n_records; raw++)
    {
      if (G_LIKELY (raw->kind != WEFT_EVENTLOG_KIND_THREAD_LABEL &&
                    raw->kind != WEFT_EVENTLOG_KIND_HEAP_PROF_COST_CENTRE &&
                    raw->kind != WEFT_EVENTLOG_KIND_IPE))
        continue;
      _weft_any_decode (&record.any, &weft_eventlog_schema, raw, header);
      if (raw->kind == WEFT_EVENTLOG_KIND_IPE)
        add_info_table (self, &record.ipe_record);
      else if (raw->kind == WEFT_EVENTLOG_KIND_HEAP_PROF_COST_CENTRE)
        add_cost_centre (self, &record.heap_prof_cost_centre_record);
      else if (g_hash_table_size (self->labels) < MAX_EARLY_LABELS &&
               !g_hash_table_contains (self->labels,
                                       GUINT_TO_POINTER (record.thread_label_record.thread)))
        _weft_ghc_names_set_label (self, &record.thread_label_record);
    }
}
