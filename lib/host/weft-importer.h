/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-live-reader.h"
#include "weft-recording-options.h"
#include "weft-sink.h"
#include "weft-types.h"

G_BEGIN_DECLS

#define WEFT_TYPE_IMPORTER (weft_importer_get_type ())

/**
 * WEFT_IMPORTER_EXTENSION_POINT_NAME:
 *
 * The GIO extension point for [iface@Weft.Importer].
 *
 * Since: 1.0
 */
#define WEFT_IMPORTER_EXTENSION_POINT_NAME "weft-importer"

/**
 * WeftImporterFlags:
 * @WEFT_IMPORTER_FLAGS_NONE: it loads one input, whole
 * @WEFT_IMPORTER_FLAGS_FILTERS: it applies the job's filter
 * @WEFT_IMPORTER_FLAGS_JOINS: it puts several inputs on one timeline
 * @WEFT_IMPORTER_FLAGS_RECORDS: it makes recordings too
 * @WEFT_IMPORTER_FLAGS_INTERNS: it declares no frame and no stack twice, which saves the job the
 *   time and memory to see to that; since 1.1
 *
 * What an importer does itself. The job does the rest for it: it filters what the importer
 * delivers, and loads several inputs one after another.
 *
 * Since: 1.0
 */
typedef enum /*< flags >*/
{
  WEFT_IMPORTER_FLAGS_NONE = 0,
  WEFT_IMPORTER_FLAGS_FILTERS = 1 << 0,
  WEFT_IMPORTER_FLAGS_JOINS = 1 << 1,
  WEFT_IMPORTER_FLAGS_RECORDS = 1 << 2,
  WEFT_IMPORTER_FLAGS_INTERNS = 1 << 3,
} WeftImporterFlags;

WEFT_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (WeftImporter, weft_importer, WEFT, IMPORTER, GObject)

/**
 * WeftImporterInterface:
 * @parent_iface: the parent interface
 * @get_name: gives a short name for programs
 * @get_title: gives a translated name for people
 * @get_flags: says what it can do; optional
 * @recognizes: peeks at an input
 * @open_reader: opens a reader; optional
 * @load: feeds a sink
 * @record: starts a recording; optional
 *
 * What an importer implements. It keeps no state, since several threads use it at once.
 *
 * Since: 1.0
 */
struct _WeftImporterInterface
{
  GTypeInterface parent_iface;

  const char *(*get_name) (WeftImporter *self);
  const char *(*get_title) (WeftImporter *self);
  WeftImporterFlags (*get_flags) (WeftImporter *self);
  gboolean (*recognizes) (WeftImporter *self, WeftInput *input, GCancellable *cancellable,
                          GError **error);
  WeftReader *(*open_reader) (WeftImporter *self, WeftInput *input, GCancellable *cancellable,
                              GError **error);
  gboolean (*load) (WeftImporter *self, WeftJob *job, WeftSink *sink, GCancellable *cancellable,
                    GError **error);
  WeftLiveReader *(*record) (WeftImporter *self, WeftRecordingOptions *options,
                             GCancellable *cancellable, GError **error);
};

WEFT_AVAILABLE_IN_1_0
const char *weft_importer_get_name (WeftImporter *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_importer_get_title (WeftImporter *self);
WEFT_AVAILABLE_IN_1_0
WeftImporterFlags weft_importer_get_flags (WeftImporter *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_importer_recognizes (WeftImporter *self, WeftInput *input, GCancellable *cancellable,
                                   GError **error);
WEFT_AVAILABLE_IN_1_0
WeftReader *weft_importer_open_reader (WeftImporter *self, WeftInput *input,
                                       GCancellable *cancellable, GError **error);
WEFT_AVAILABLE_IN_1_0
gboolean weft_importer_load (WeftImporter *self, WeftJob *job, WeftSink *sink,
                             GCancellable *cancellable, GError **error);

WEFT_AVAILABLE_IN_1_0
WeftLiveReader *weft_importer_record (WeftImporter *self, WeftRecordingOptions *options,
                                      GCancellable *cancellable, GError **error);

G_END_DECLS
