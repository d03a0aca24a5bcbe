/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-arrays-private.h"
#include "weft-job-private.h"
#include "weft-profile.h"
#include "weft-record-lister-private.h"

G_DEFINE_INTERFACE (WeftRecordLister, weft_private_record_lister, G_TYPE_OBJECT)

static void
weft_private_record_lister_default_init (WeftRecordListerInterface *iface)
{
}

static const WeftRecordListerInterface *
find_lister (WeftJob *job)
{
  WeftImporter *importer = _weft_job_get_loader (job);

  return importer != NULL ? g_type_interface_peek (G_OBJECT_GET_CLASS (importer),
                                                   weft_private_record_lister_get_type ())
                          : NULL;
}

/* For a job that has loaded files. Other tools' profiles have no records. */
gboolean
weft_private_job_can_list_records (WeftJob *self)
{
  return find_lister (self) != NULL;
}

/* A job that reads the files of @loaded again. It gets the same clock only with the same options,
 * since fitting a log needs symbols. */
static WeftJob *
repeat_job (WeftJob *loaded)
{
  const GPtrArray *inputs = weft_job_get_inputs (loaded);
  WeftJob *job = _weft_job_new_with_options_of (loaded);

  for (guint i = 0; i < inputs->len; i++)
    {
      g_autoptr (WeftInput) input =
          weft_input_new_for_file (weft_input_get_file (inputs->pdata[i]));

      weft_input_set_name (input, weft_input_get_name (inputs->pdata[i]));
      weft_job_add_input (job, input);
    }
  return job;
}

static void
clear_record (gpointer data)
{
  WeftListedRecord *record = data;

  g_free (record->input);
  g_free (record->text);
}

/* Lists up to @limit records of the selected time, on any track. A damaged file gives those before
 * the damage, of which the load has told already. */
GArray *
weft_private_selection_list_records (WeftSelection *self, WeftJob *loaded, GRegex *pattern,
                                     guint limit, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) records = _weft_array_new (sizeof (WeftListedRecord), clear_record);
  g_autoptr (WeftJob) job = repeat_job (loaded);
  WeftRecordChoice choice = { .pattern = pattern, .limit = limit };

  if (!weft_selection_get_time_range (self, &choice.begin, &choice.end))
    {
      choice.begin = 0;
      choice.end = G_MAXUINT64;
    }
  return find_lister (loaded)->list (job, &choice, records, cancellable, error)
             ? g_steal_pointer (&records)
             : NULL;
}

/* The record's capability or thread, or else the profile's first track. NULL if it has none. */
WeftTrack *
weft_private_profile_find_record_track (WeftProfile *self, const WeftListedRecord *record)
{
  g_autoptr (GListModel) tracks = weft_profile_list_tracks (self);
  WeftTrackKind kind = record->cap >= 0 ? WEFT_TRACK_KIND_CAPABILITY : WEFT_TRACK_KIND_THREAD;
  int number = record->cap >= 0 ? record->cap : record->tid;
  WeftTrack *found = NULL;

  for (guint i = 0; i < g_list_model_get_n_items (tracks); i++)
    {
      g_autoptr (WeftTrack) track = g_list_model_get_item (tracks, i);
      WeftProcess *process = weft_track_get_process (track);

      if (weft_track_get_kind (track) == kind && weft_track_get_number (track) == number &&
          process != NULL && weft_process_get_pid (process) == record->pid)
        return track;
      if (i == 0)
        found = track;
    }
  return found;
}
