/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-record-list-private.h"
#include "weft-record-lister-private.h"

#define MAX_RECORDS 10000

struct _WeftGtkRecordList
{
  WeftGtkView parent_instance;

  GtkLabel *title;
  WeftGtkTable *table;
  GCancellable *reading; /* of the latest question; may be NULL */
  GArray *records;       /* may be NULL */
  guint64 origin;
};

G_DEFINE_FINAL_TYPE (WeftGtkRecordList, _weft_gtk_record_list, WEFT_GTK_TYPE_VIEW)

/* Where a profile's records can be read again. */
typedef struct
{
  WeftGtkFiles *files;
  WeftJob *job;
} Source;

typedef struct
{
  WeftGtkQuestion question;
  GCancellable *cancellable;
  GArray *records; /* NULL after an error, and for a profile that has none */
  GError *error;
} Answer;

static const WeftGtkColumn columns[] = {
  { N_ ("Time"), WEFT_GTK_CELL_TIME },
  { N_ ("File"), WEFT_GTK_CELL_DETAIL, .is_optional = TRUE },
  { N_ ("Content"), WEFT_GTK_CELL_NAME },
  { NULL },
};

static void
source_free (gpointer data)
{
  Source *source = data;

  _weft_gtk_files_unref (source->files);
  g_object_unref (source->job);
  g_free (source);
}

/* Says that @job has loaded @profile from @files. */
void
_weft_gtk_profile_set_files (WeftProfile *profile, WeftGtkFiles *files, WeftJob *job)
{
  Source *source;

  if (!files->can_read_again || !weft_private_job_can_list_records (job))
    return;
  source = g_new (Source, 1);
  *source = (Source){ _weft_gtk_files_ref (files), g_object_ref (job) };
  g_object_set_data_full (G_OBJECT (profile), "weft-gtk-source", source, source_free);
}

static const Source *
get_source (WeftProfile *profile)
{
  return g_object_get_data (G_OBJECT (profile), "weft-gtk-source");
}

gboolean
_weft_gtk_profile_has_records (WeftProfile *profile)
{
  return get_source (profile) != NULL;
}

static void
list_rows (gpointer view, const WeftGtkRow *parent, GArray *rows)
{
  WeftGtkRecordList *self = view;

  for (guint i = 0; self->records != NULL && i < self->records->len; i++)
    {
      WeftListedRecord *record = &g_array_index (self->records, WeftListedRecord, i);
      gboolean has_time = record->time != G_MAXUINT64 && record->time >= self->origin;
      WeftGtkRow row = { .key = i,
                         .name = record->text,
                         .detail = _weft_gtk_get_base_name (record->input),
                         .values = { has_time ? (double) (record->time - self->origin) : -1 },
                         .subject = record };

      g_array_append_val (rows, row);
    }
}

static void
on_row_chosen (WeftGtkRecordList *self, const WeftGtkRow *row)
{
  const WeftListedRecord *record = row != NULL && row->values[0] >= 0 ? row->subject : NULL;
  WeftProfile *profile = weft_gtk_view_get_profile (WEFT_GTK_VIEW (self));
  WeftTrack *track =
      record != NULL ? weft_private_profile_find_record_track (profile, record) : NULL;

  if (track != NULL)
    weft_gtk_state_reveal (_weft_gtk_get_state (self), track, record->time, record->time + 1);
}

/* A search may read a large file to its end, which the next question should not wait for. */
static void
changed (gpointer view, WeftGtkChange changes)
{
  if (changes & (WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_SEARCH))
    g_cancellable_cancel (WEFT_GTK_RECORD_LIST (view)->reading);
}

static void
prepare (gpointer view, gpointer data)
{
  WeftGtkRecordList *self = view;
  Answer *answer = data;

  answer->cancellable = g_cancellable_new ();
  g_set_object (&self->reading, answer->cancellable);
  gtk_label_set_text (self->title, _ ("Reading the records…"));
}

static void
compute (gpointer data)
{
  Answer *answer = data;
  const Source *source = get_source (weft_selection_get_profile (answer->question.selection));
  g_autofree char *changed_name = NULL;

  if (source == NULL)
    return;
  changed_name = _weft_gtk_files_dup_changed_name (source->files);
  if (changed_name != NULL)
    g_set_error (&answer->error, G_IO_ERROR, G_IO_ERROR_FAILED,
                 _ ("“%s” has changed since it was opened; open it again to see its records"),
                 changed_name);
  else
    answer->records = weft_private_selection_list_records (
        answer->question.selection, source->job, answer->question.pattern, MAX_RECORDS + 1,
        answer->cancellable, &answer->error);
}

static void
clear (gpointer data)
{
  Answer *answer = data;

  g_object_unref (answer->cancellable);
  g_clear_pointer (&answer->records, g_array_unref);
  g_clear_error (&answer->error);
}

static char *
dup_title (const Answer *answer)
{
  guint count;

  if (answer == NULL || answer->records == NULL)
    return _weft_gtk_dup_sentence (answer != NULL && answer->error != NULL ? answer->error->message
                                                                           : NULL);
  count = answer->records->len;
  if (count > MAX_RECORDS)
    return g_strdup_printf (
        _ ("The first %'u records of all lanes. Select a time or search to see others."),
        MAX_RECORDS);
  return g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%'u record of all lanes", "%'u records of all lanes", count),
      count);
}

static void
show (gpointer view, gpointer data)
{
  WeftGtkRecordList *self = view;
  Answer *answer = data;
  g_autofree char *title = dup_title (answer);

  if (answer != NULL && g_cancellable_is_cancelled (answer->cancellable))
    return;
  gtk_label_set_text (self->title, title);
  _weft_gtk_table_reset (self->table);
  g_clear_pointer (&self->records, g_array_unref);
  if (answer != NULL && answer->records != NULL)
    {
      self->records = g_steal_pointer (&answer->records);
      g_array_set_size (self->records, MIN (self->records->len, MAX_RECORDS));
      self->origin =
          weft_profile_get_origin (weft_selection_get_profile (answer->question.selection));
    }
  _weft_gtk_table_fill (self->table, (WeftGtkCellFormat){ 0 });
}

static void
_weft_gtk_record_list_dispose (GObject *object)
{
  g_cancellable_cancel (WEFT_GTK_RECORD_LIST (object)->reading);

  G_OBJECT_CLASS (_weft_gtk_record_list_parent_class)->dispose (object);
}

static void
_weft_gtk_record_list_finalize (GObject *object)
{
  WeftGtkRecordList *self = WEFT_GTK_RECORD_LIST (object);

  g_clear_object (&self->reading);
  g_clear_pointer (&self->records, g_array_unref);

  G_OBJECT_CLASS (_weft_gtk_record_list_parent_class)->finalize (object);
}

static void
_weft_gtk_record_list_class_init (WeftGtkRecordListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = _weft_gtk_record_list_dispose;
  G_OBJECT_CLASS (klass)->finalize = _weft_gtk_record_list_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "weft-record-list");
}

static void
_weft_gtk_record_list_init (WeftGtkRecordList *self)
{
  static const WeftGtkPart part = { .changed = changed,
                                    .triggers = WEFT_GTK_CHANGE_SELECTION | WEFT_GTK_CHANGE_SEARCH,
                                    .answer_size = sizeof (Answer),
                                    .prepare = prepare,
                                    .compute = compute,
                                    .show = show,
                                    .clear = clear };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 0));

  self->title = _weft_gtk_new_title ();
  self->table = _weft_gtk_table_new (_ ("Records"), columns, list_rows, self);
  g_signal_connect_swapped (self->table, "row-chosen", G_CALLBACK (on_row_chosen), self);
  gtk_box_append (box, GTK_WIDGET (self->title));
  gtk_box_append (box, GTK_WIDGET (self->table));
  _weft_gtk_view_set_up (self, &part, _ ("Records"), box);
}
