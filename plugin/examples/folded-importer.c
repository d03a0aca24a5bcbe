/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* A plugin for folded stacks: lines of "root;…;leaf WEIGHT". Weft reads these too, with no times. A
 * plugin is asked first, and this one gives each line a millisecond. */

#include <weft-host.h>

static const char *
get_name (WeftImporter *self)
{
  return "folded";
}

static gboolean
recognizes (WeftImporter *self, WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) head = weft_input_peek (input, 4096, cancellable, error);
  g_autofree char *text =
      head != NULL ? g_strndup (g_bytes_get_data (head, NULL), g_bytes_get_size (head)) : NULL;

  return text != NULL && g_regex_match_simple ("^.+;.+ [0-9]+\n", text, G_REGEX_RAW, 0);
}

/* A sink joins frames of equal names, so declaring one again only costs memory. */
static gboolean
add_line (WeftSink *sink, char *line, guint stack, guint *n_frames, GError **error)
{
  char *space = strrchr (line, ' ');
  g_autofree char *path = g_strndup (line, space != NULL ? space - line : 0);
  g_auto (GStrv) names = g_strsplit (path, ";", -1);
  guint depth = g_strv_length (names);
  g_autofree guint *frames = g_new (guint, depth);
  guint64 weight = 0;

  if (!g_ascii_string_to_unsigned (depth > 0 ? space + 1 : "", 10, 0, G_MAXINT64, &weight, error))
    return FALSE;
  for (guint i = 0; i < depth; i++)
    {
      g_autoptr (WeftFrame) frame =
          weft_frame_new (WEFT_FRAME_KIND_USER, names[i], NULL, NULL, NULL, 0);

      frames[depth - 1 - i] = *n_frames;
      if (!weft_sink_add_frame (sink, (*n_frames)++, frame, error))
        return FALSE;
    }
  return weft_sink_add_stack (sink, stack, frames, depth, error) &&
         weft_sink_add_sample (sink, 0, (guint64) stack * 1000000, -1, 0, stack, weight, error);
}

static gboolean
load (WeftImporter *self, WeftJob *job, WeftSink *sink, GCancellable *cancellable, GError **error)
{
  g_autoptr (GDataInputStream) lines =
      g_data_input_stream_new (weft_job_get_inputs (job)->pdata[0]);
  guint n_frames = 0;
  gboolean ok = weft_sink_add_event (sink, 0, "weight", "count", error) &&
                weft_sink_add_process (sink, 0, -1, "stacks", error) &&
                weft_sink_add_track (sink, 0, 0, WEFT_TRACK_KIND_PROCESS, -1, "Lines", error);

  for (guint stack = 0; ok; stack++)
    {
      g_autofree char *line = g_data_input_stream_read_line_utf8 (lines, NULL, cancellable, error);

      if (line == NULL)
        return *error == NULL;
      ok = add_line (sink, line, stack, &n_frames, error);
    }
  return FALSE;
}

static void
importer_init (gpointer data, gpointer unused)
{
  WeftImporterInterface *iface = data;

  iface->get_name = iface->get_title = get_name;
  iface->recognizes = recognizes;
  iface->load = load;
}

WEFT_PLUGIN_STAMP;

void
g_io_module_load (GIOModule *module)
{
  GType type = g_type_register_static_simple (
      G_TYPE_OBJECT, "FoldedImporter", sizeof (GObjectClass), NULL, sizeof (GObject), NULL, 0);

  g_type_module_use (G_TYPE_MODULE (module)); /* a static type must stay loaded */
  g_type_add_interface_static (type, WEFT_TYPE_IMPORTER, &(GInterfaceInfo){ importer_init });
  g_io_extension_point_implement (WEFT_IMPORTER_EXTENSION_POINT_NAME, type, "folded", -1);
}

void
g_io_module_unload (GIOModule *module)
{
}
