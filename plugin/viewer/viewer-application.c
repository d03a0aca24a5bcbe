/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n.h>
#include <locale.h>

#include "viewer-application.h"
#include "viewer-resources.h"
#include "viewer-window.h"

#define APPLICATION_ID "org.weft.Viewer"

/* The flags that are a job's options, as in the weft command. */
static const GOptionEntry job_options[] = {
  { .long_name = "inline", .description = N_ ("Show inlined functions") },
  { .long_name = "green-threads", .description = N_ ("Give each Haskell thread a lane") },
  { .long_name = "debug-dir",
    .arg = G_OPTION_ARG_FILENAME_ARRAY,
    .description = N_ ("Look for debug symbols in this folder too"),
    .arg_description = N_ ("FOLDER") },
  { .long_name = "source-dir",
    .arg = G_OPTION_ARG_FILENAME_ARRAY,
    .description = N_ ("Look for source code in this folder too"),
    .arg_description = N_ ("FOLDER") },
  { .long_name = "source-map",
    .arg = G_OPTION_ARG_FILENAME_ARRAY,
    .description = N_ ("Look for source code whose path begins with OLD under NEW"),
    .arg_description = N_ ("OLD=NEW") },
  { .long_name = "sysroot",
    .arg = G_OPTION_ARG_FILENAME_ARRAY,
    .description = N_ ("Take binaries from this copy of the recorded machine’s root"),
    .arg_description = N_ ("FOLDER") },
  { .long_name = "kallsyms",
    .arg = G_OPTION_ARG_FILENAME_ARRAY,
    .description = N_ ("Take the kernel’s symbols from this file"),
    .arg_description = N_ ("FILE") },
  { NULL },
};

static void
pass_options (GVariantDict *given, WeftGtkProfileView *view)
{
  for (const GOptionEntry *option = job_options; option->long_name != NULL; option++)
    {
      g_autofree const char **paths = NULL;

      if (g_variant_dict_lookup (given, option->long_name, "^a&ay", &paths))
        weft_gtk_profile_view_set_option (view, option->long_name, paths);
      else if (g_variant_dict_contains (given, option->long_name))
        weft_gtk_profile_view_set_option (view, option->long_name,
                                          (const char *[]){ "true", NULL });
    }
}

static void
on_open (GApplication *application, GFile **files, int n_files)
{
  ViewerWindow *window = g_object_new (VIEWER_TYPE_WINDOW, "application", application, NULL);

  pass_options (g_object_get_data (G_OBJECT (application), "options"),
                viewer_window_get_view (window));
  viewer_window_open (window, files, n_files);
  gtk_window_set_icon_name (GTK_WINDOW (window), APPLICATION_ID);
  gtk_window_present (GTK_WINDOW (window));
}

static void
on_activate (GApplication *application)
{
  on_open (application, NULL, 0);
}

static int
on_options (GApplication *application, GVariantDict *options)
{
  g_object_set_data_full (G_OBJECT (application), "options", g_variant_dict_ref (options),
                          (GDestroyNotify) g_variant_dict_unref);
  if (!g_variant_dict_contains (options, "version"))
    return -1;
  g_print ("weft-viewer %s\n", PACKAGE_VERSION);
  return 0;
}

static void
show_about (GSimpleAction *action, GVariant *parameter, gpointer application)
{
  adw_show_about_window (gtk_application_get_active_window (application), "application-name",
                         _ ("Weft"), "application-icon", APPLICATION_ID, "developer-name",
                         _ ("The Weft authors"), "version", PACKAGE_VERSION, "license-type",
                         GTK_LICENSE_LGPL_2_1, NULL);
}

/* Each start is a process of its own, so that it has its shell's environment and frees its memory.
 */
GApplication *
viewer_application_new (void)
{
  static const GActionEntry actions[] = { { "about", show_about } };
  GApplication *self = G_APPLICATION (
      adw_application_new (APPLICATION_ID, G_APPLICATION_HANDLES_OPEN | G_APPLICATION_NON_UNIQUE));

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, WEFT_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  viewer_register_resource ();

  g_application_set_option_context_parameter_string (self, _ ("[FILE…]"));
  g_application_set_option_context_summary (self, _ ("Shows recordings on one timeline."));
  g_application_add_main_option_entries (self, job_options);
  g_application_add_main_option (self, "version", 0, G_OPTION_FLAG_NONE, G_OPTION_ARG_NONE,
                                 _ ("Print the version"), NULL);
  g_action_map_add_action_entries (G_ACTION_MAP (self), actions, G_N_ELEMENTS (actions), self);
  g_signal_connect (self, "handle-local-options", G_CALLBACK (on_options), NULL);
  g_signal_connect (self, "activate", G_CALLBACK (on_activate), NULL);
  g_signal_connect (self, "open", G_CALLBACK (on_open), NULL);
  return self;
}
