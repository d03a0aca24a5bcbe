/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include <weft-gtk.h>

int
main (int argc, char **argv)
{
  g_autoptr (GFile) file = g_file_new_for_commandline_arg (argc > 1 ? argv[1] : "perf.data");

  gtk_init ();
  gtk_window_present (g_object_new (GTK_TYPE_WINDOW, "default-width", 960, "default-height", 600,
                                    "child", weft_gtk_profile_view_new_for_file (file), NULL));
  while (g_list_model_get_n_items (gtk_window_get_toplevels ()) > 0)
    g_main_context_iteration (NULL, TRUE);
  return 0;
}
