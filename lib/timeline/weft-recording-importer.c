/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-eventlog-reader.h"
#include "weft-eventlog-source-private.h"
#include "weft-interpreters-private.h"
#include "weft-perf-reader.h"
#include "weft-perf-source-private.h"
#include "weft-recording-importer.h"

/**
 * WeftRecordingImporter:
 *
 * The importer of perf recordings and GHC eventlogs. It is one type for both, because libpeas
 * gives a plugin one extension for each interface.
 *
 * Since: 1.0
 */
struct _WeftRecordingImporter
{
  GObject parent_instance;
};

typedef enum
{
  FORMAT_OTHER,
  FORMAT_PERF,
  FORMAT_EVENTLOG
} Format;

static Format
identify (WeftInput *input, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;

  if (_weft_perf_source_recognizes (input, cancellable, &failure))
    return FORMAT_PERF;
  if (failure == NULL && _weft_eventlog_source_recognizes (input, cancellable, &failure))
    return FORMAT_EVENTLOG;
  if (failure != NULL)
    g_propagate_error (error, failure);
  return FORMAT_OTHER;
}

static Format
require_format (WeftInput *input, GCancellable *cancellable, GError **error)
{
  GError *failure = NULL;
  Format format = identify (input, cancellable, &failure);

  if (failure != NULL)
    g_propagate_error (error, failure);
  else if (format == FORMAT_OTHER)
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_UNKNOWN_FORMAT,
                 _ ("%s: not a perf.data file or a GHC eventlog"), weft_input_get_name (input));
  return format;
}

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

static gboolean
recognizes (WeftImporter *self, WeftInput *input, GCancellable *cancellable, GError **error)
{
  return identify (input, cancellable, error) != FORMAT_OTHER;
}

static WeftReader *
open_reader (WeftImporter *self, WeftInput *input, GCancellable *cancellable, GError **error)
{
  switch (require_format (input, cancellable, error))
    {
    case FORMAT_PERF:
      return (WeftReader *) weft_perf_reader_new (input, cancellable, error);
    case FORMAT_EVENTLOG:
      return (WeftReader *) weft_eventlog_reader_new (input, cancellable, error);
    default:
      return NULL;
    }
}

static gboolean
load (WeftImporter *self, WeftJob *job, WeftSink *sink, GCancellable *cancellable, GError **error)
{
  GPtrArray *inputs = weft_job_get_inputs (job);

  if (inputs->len != 1)
    {
      g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
                           _ ("only eventlogs can be merged, and only into an eventlog"));
      return FALSE;
    }
  switch (require_format (inputs->pdata[0], cancellable, error))
    {
    case FORMAT_PERF:
      return _weft_interpret_perf (job, inputs->pdata[0], sink, cancellable, error);
    case FORMAT_EVENTLOG:
      return _weft_interpret_eventlog (job, inputs->pdata[0], sink, cancellable, error);
    default:
      return FALSE;
    }
}

static void
importer_init (WeftImporterInterface *iface)
{
  iface->get_name = get_name;
  iface->get_title = get_title;
  iface->recognizes = recognizes;
  iface->open_reader = open_reader;
  iface->load = load;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (WeftRecordingImporter, weft_recording_importer, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (WEFT_TYPE_IMPORTER, importer_init))

static void
weft_recording_importer_class_init (WeftRecordingImporterClass *klass)
{
}

static void
weft_recording_importer_init (WeftRecordingImporter *self)
{
}
