/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-archive-private.h"
#include "weft-disassemble-private.h"
#include "weft-eventlog-reader.h"
#include "weft-interpreters-private.h"
#include "weft-record-listing-private.h"
#include "weft-recorder.h"
#include "weft-recording-importer.h"

/**
 * WeftRecordingImporter:
 *
 * The importer of perf recordings and GHC eventlogs, and of archives of them. It is one type for
 * all, because libpeas gives a plugin one extension for each interface.
 *
 * Since: 1.0
 */
struct _WeftRecordingImporter
{
  GObject parent_instance;
};

static const char *
get_name (WeftImporter *self)
{
  return "weft";
}

static const char *
get_title (WeftImporter *self)
{
  return _ ("perf recordings and GHC eventlogs");
}

static WeftImporterFlags
get_flags (WeftImporter *self)
{
  return WEFT_IMPORTER_FLAGS_FILTERS | WEFT_IMPORTER_FLAGS_JOINS | WEFT_IMPORTER_FLAGS_RECORDS |
         WEFT_IMPORTER_FLAGS_INTERNS;
}

static gboolean
recognizes (WeftImporter *self, WeftInput *input, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;

  if (_weft_is_recording (input, cancellable, &failure) ||
      (failure == NULL && weft_archive_recognizes (input, cancellable, &failure)))
    return TRUE;
  if (failure != NULL)
    g_propagate_error (error, failure);
  return FALSE;
}

static WeftReader *
open_reader (WeftImporter *self, WeftInput *given, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftInput) input = _weft_input_unpack_one (given, cancellable, error);

  switch (input != NULL ? _weft_require_format (input, cancellable, error) : WEFT_FORMAT_OTHER)
    {
    case WEFT_FORMAT_PERF:
      return (WeftReader *) weft_perf_reader_new (input, cancellable, error);
    case WEFT_FORMAT_EVENTLOG:
      return (WeftReader *) weft_eventlog_reader_new (input, cancellable, error);
    default:
      return NULL;
    }
}

static gboolean
load (WeftImporter *self, WeftJob *job, WeftSink *sink, GCancellable *cancellable, GError **error)
{
  return _weft_interpret (job, sink, cancellable, error);
}

static WeftLiveReader *
record (WeftImporter *self, WeftRecordingOptions *options, GCancellable *cancellable,
        GError **error)
{
  return (WeftLiveReader *) weft_recorder_new (options, cancellable, error);
}

static void
importer_init (WeftImporterInterface *iface)
{
  iface->get_name = get_name;
  iface->get_title = get_title;
  iface->get_flags = get_flags;
  iface->recognizes = recognizes;
  iface->open_reader = open_reader;
  iface->load = load;
  iface->record = record;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (
    WeftRecordingImporter, weft_recording_importer, G_TYPE_OBJECT,
    G_IMPLEMENT_INTERFACE (WEFT_TYPE_IMPORTER, importer_init)
        G_IMPLEMENT_INTERFACE (weft_private_disassembler_get_type (), _weft_disassembler_init)
            G_IMPLEMENT_INTERFACE (weft_private_record_lister_get_type (),
                                   _weft_record_lister_init))

static void
weft_recording_importer_class_init (WeftRecordingImporterClass *klass)
{
}

static void
weft_recording_importer_init (WeftRecordingImporter *self)
{
}
