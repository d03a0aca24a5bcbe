/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-perf-outline-private.h"
#include "weft-perf-writer.h"

struct _WeftPerfWriter
{
  GObject parent_instance;

  GOutputStream *stream;
  gboolean is_pipe;
  WeftPerfOut out; /* what is not yet written */
  guint64 n_written;
  gboolean has_begun;
  gboolean finished;

  WeftPerfOutline outline;
  WeftPerfHeader *adopted;               /* last */
  gboolean is_own[WEFT_PERF_N_FEATURES]; /* the caller's, which no header replaces */
  gboolean is_sent[WEFT_PERF_N_FEATURES];
  gboolean has_news;
  guint n_declared_events;

  /* The rest is a file's. */
  int fd; /* -1 if the stream itself seeks */
  goffset origin;
  WeftPerfPlaces places;
  GByteArray *build_ids;
  GArray *traces; /* the offset and size of each */
  guint64 first_sample;
  guint64 last_sample;
};

gboolean _weft_perf_writer_adopt (WeftPerfWriter *self, WeftPerfHeader *header, GError **error);
gboolean _weft_perf_writer_write_out (WeftPerfWriter *self, GCancellable *cancellable,
                                      GError **error);
gboolean _weft_perf_writer_add_raw (WeftPerfWriter *self, const WeftRaw *raw,
                                    GCancellable *cancellable, GError **error);
gboolean _weft_perf_writer_can_write_file (GOutputStream *stream);
gboolean _weft_perf_writer_begin_file (WeftPerfWriter *self, GError **error);
gboolean _weft_perf_writer_end_file (WeftPerfWriter *self, GCancellable *cancellable,
                                     GError **error);
