/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-import-private.h"
#include "weft-importers.h"
#include "weft-packing-private.h"

/* Enough for a few lines of folded C++. */
#define HEAD_SIZE (1 << 18)

typedef struct
{
  const char *type_name;
  const char *name;
  const char *title;
  gboolean (*recognizes) (GBytes *head, const char *name);
  void (*parse) (WeftImport *import);
} Format;

/* Extension points hold types, so each row becomes a type whose class points back at the row.
 * Formats with a magic number come first. */
static const Format formats[] = {
  { "WeftSyscapImporter", "syscap", N_ ("Sysprof capture"), _weft_is_syscap, _weft_import_syscap },
  { "WeftPprofImporter", "pprof", N_ ("pprof profile"), _weft_is_pprof, _weft_import_pprof },
  { "WeftHpImporter", "hp", N_ ("GHC heap profile"), _weft_is_hp, _weft_import_hp },
  { "WeftFoldedImporter", "folded", N_ ("Folded stacks"), _weft_is_folded, _weft_import_folded },
};

typedef struct
{
  GObjectClass parent_class;
  const Format *format;
} ImporterClass;

static const Format *
get_format (WeftImporter *self)
{
  return ((ImporterClass *) G_OBJECT_GET_CLASS (self))->format;
}

static const char *
get_name (WeftImporter *self)
{
  return get_format (self)->name;
}

static const char *
get_title (WeftImporter *self)
{
  return _ (get_format (self)->title);
}

static WeftImporterFlags
get_flags (WeftImporter *self)
{
  return WEFT_IMPORTER_FLAGS_INTERNS;
}

static gboolean
recognizes (WeftImporter *self, WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (GBytes) head = _weft_input_peek_unpacked (input, HEAD_SIZE, cancellable, error);

  return head != NULL && get_format (self)->recognizes (head, weft_input_get_name (input));
}

static gboolean
load (WeftImporter *self, WeftJob *job, WeftSink *sink, GCancellable *cancellable, GError **error)
{
  return _weft_import_run (get_format (self)->parse, job, sink, cancellable, error);
}

static void
class_init (gpointer klass, gpointer format)
{
  ((ImporterClass *) klass)->format = format;
}

static void
importer_init (gpointer data, gpointer unused)
{
  WeftImporterInterface *iface = data;

  iface->get_name = get_name;
  iface->get_title = get_title;
  iface->get_flags = get_flags;
  iface->recognizes = recognizes;
  iface->load = load;
}

/**
 * weft_get_profile_importer_types:
 * @n_types: (out): how many there are
 *
 * Lists the importers of the profiles that other tools store, such as pprof's, for the plugin and
 * for programs that do without it. Each type implements [iface@Weft.Importer] and has no
 * properties. Recordings are read by [class@Weft.RecordingImporter].
 *
 * Returns: (transfer none) (array length=n_types): their types
 *
 * Since: 1.1
 */
const GType *
weft_get_profile_importer_types (guint *n_types)
{
  static GType types[G_N_ELEMENTS (formats)];
  static gsize registered;

  if (g_once_init_enter (&registered))
    {
      for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
        {
          GTypeInfo info = { sizeof (ImporterClass), .class_init = class_init,
                             .class_data = &formats[i], .instance_size = sizeof (GObject) };

          types[i] = g_type_register_static (G_TYPE_OBJECT, formats[i].type_name, &info,
                                             G_TYPE_FLAG_FINAL);
          g_type_add_interface_static (types[i], WEFT_TYPE_IMPORTER,
                                       &(GInterfaceInfo){ importer_init });
        }
      g_once_init_leave (&registered, TRUE);
    }
  *n_types = G_N_ELEMENTS (formats);
  return types;
}
