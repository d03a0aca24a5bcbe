/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-job.h"
#include "weft-selection.h"

/* A profile keeps no records, so those of a stretch of time are read from the files again. */

typedef struct
{
  guint64 time; /* on the profile's clock, or G_MAXUINT64 if it has none */
  int pid;      /* this and the next two are -1 if the record does not say */
  int tid;
  int cap;
  char *input; /* the name of its file */
  char *text;  /* as in a dump, without the time */
} WeftListedRecord;

typedef struct
{
  guint64 begin;
  guint64 end;
  GRegex *pattern; /* for the text; may be NULL */
  guint limit;
} WeftRecordChoice;

/* What Weft's own importer does for hosts, which link no decoder. */
typedef struct _WeftRecordLister WeftRecordLister;

typedef struct
{
  GTypeInterface parent_iface;

  /* Appends the first records of @choice to @records, in time order. */
  gboolean (*list) (WeftJob *job, const WeftRecordChoice *choice, GArray *records,
                    GCancellable *cancellable, GError **error);
} WeftRecordListerInterface;

WEFT_AVAILABLE_IN_1_1
GType weft_private_record_lister_get_type (void);
WEFT_AVAILABLE_IN_1_1
gboolean weft_private_job_can_list_records (WeftJob *self);
WEFT_AVAILABLE_IN_1_1
GArray *weft_private_selection_list_records (WeftSelection *self, WeftJob *loaded, GRegex *pattern,
                                             guint limit, GCancellable *cancellable,
                                             GError **error);
WEFT_AVAILABLE_IN_1_1
WeftTrack *weft_private_profile_find_record_track (WeftProfile *self,
                                                   const WeftListedRecord *record);
