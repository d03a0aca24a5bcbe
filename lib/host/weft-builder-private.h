/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-job.h"

/* The times that an input covers, and the one from which a filter counts. */
typedef struct
{
  guint64 origin;
  guint64 begin;
  guint64 end; /* before begin if it covers none */
} WeftExtent;

#define WEFT_NO_EXTENT ((WeftExtent){ G_MAXUINT64, G_MAXUINT64, 0 })

/* The sink that every importer is given. */
G_DECLARE_FINAL_TYPE (WeftBuilder, _weft_builder, WEFT, BUILDER, GObject)

WeftBuilder *_weft_builder_new (WeftJob *job, WeftSink *sink, gboolean has_several_parts);
void _weft_builder_begin_part (WeftBuilder *self, WeftImporterFlags flags);
gboolean _weft_builder_needs_extent (WeftBuilder *self);
void _weft_builder_foresee_extent (WeftBuilder *self, WeftExtent extent, const char *name);
gboolean _weft_builder_end (WeftBuilder *self, GError **error);

gboolean _weft_build (WeftJob *job, WeftImporter *importer, WeftSink *sink,
                      GCancellable *cancellable, GError **error);
