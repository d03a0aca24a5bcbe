/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-ghc-private.h"

/* Past this, a thread is named by its label only from the label's own event on. */
#define MAX_EARLY_LABELS (1 << 20)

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

WeftGhcNames *
_weft_ghc_names_new (void)
{
  WeftGhcNames *self = g_new (WeftGhcNames, 1);

  self->version = 1;
  self->strings = g_string_chunk_new (1 << 14);
  self->labels = g_hash_table_new_full (NULL, NULL, NULL, release_label);
  self->texts = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  self->cost_centres = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) weft_frame_unref);
  self->info_tables = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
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
  g_free (self);
}

void
_weft_ghc_names_set_label (WeftGhcNames *self, const WeftEventlogThreadLabel *event)
{
  g_autofree char *label = _weft_slice_dup_text (&event->label);

  self->version++;
  g_hash_table_insert (self->labels, GUINT_TO_POINTER (event->thread),
                       acquire_label (self->texts, label));
}

/* A location is "File.hs:12:1-30" or "File.hs:(12,1)-(14,9)". */
static void
add_cost_centre (WeftGhcNames *self, const WeftEventlogHeapProfCostCentre *event)
{
  g_autofree char *label = _weft_slice_dup_text (&event->label);
  g_autofree char *module = _weft_slice_dup_text (&event->module);
  g_autofree char *file = _weft_slice_dup_text (&event->location);
  g_autofree char *name =
      g_str_equal (label, module) ? g_strdup (label) : g_strconcat (module, ".", label, NULL);
  char *place = strchr (file, ':');
  guint line = place != NULL ? g_ascii_strtoull (place + 1 + (place[1] == '('), NULL, 10) : 0;

  if (line > 0)
    *place = '\0';
  g_hash_table_insert (
      self->cost_centres, GUINT_TO_POINTER (event->id),
      weft_frame_new (WEFT_FRAME_KIND_USER, name, module, NULL, line > 0 ? file : NULL, line));
}

static void
add_info_table (WeftGhcNames *self, const WeftEventlogIpe *event)
{
  g_autofree char *module = _weft_slice_dup_text (&event->module);
  g_autofree char *label =
      _weft_slice_dup_text (event->label.length > 0 ? &event->label : &event->table_name);
  g_autofree char *location = _weft_slice_dup_text (&event->location);
  g_autofree char *name =
      g_strconcat (module, ".", label, location[0] != '\0' ? " at " : NULL, location, NULL);

  g_hash_table_insert (self->info_tables, g_memdup2 (&event->address, sizeof event->address),
                       g_string_chunk_insert (self->strings, name));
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
