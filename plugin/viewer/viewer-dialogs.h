/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <adwaita.h>
#include <weft-gtk.h>

/* @files has at least one. */
typedef void (*ViewerFilesChosen) (GtkWidget *parent, GFile **files, guint n_files);

void viewer_choose_files (GtkWidget *parent, const char *title, GtkFileChooserAction action,
                          gboolean allows_several, ViewerFilesChosen callback);
void viewer_choose_path_for (GtkButton *button, GtkEditable *row);
void viewer_show_failure (GtkWidget *parent, const char *heading, const GError *error);
