/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

/* The files of one recording, and how they looked when they were opened. It never changes. */
typedef struct
{
  GPtrArray *files;
  GPtrArray *stamps;
  gboolean can_read_again;
  goffset size; /* G_MAXINT64 if they are slow to read or do not say */
} WeftGtkFiles;

WeftGtkFiles *_weft_gtk_files_new (GFile *const *files, guint n_files);
WeftGtkFiles *_weft_gtk_files_ref (WeftGtkFiles *self);
void _weft_gtk_files_unref (WeftGtkFiles *self);
char *_weft_gtk_files_dup_changed_name (const WeftGtkFiles *self);
char *_weft_gtk_dup_file_name (GFile *file);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftGtkFiles, _weft_gtk_files_unref)
