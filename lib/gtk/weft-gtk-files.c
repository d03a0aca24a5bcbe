/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-gtk-files-private.h"
#include "weft-gtk-state-private.h"

static GFileInfo *
query (GFile *file)
{
  return g_file_query_info (file,
                            G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_STANDARD_SIZE
                                                           "," G_FILE_ATTRIBUTE_ETAG_VALUE
                                                           "," G_FILE_ATTRIBUTE_ID_FILE,
                            G_FILE_QUERY_INFO_NONE, NULL, NULL);
}

/* A pipe gives its data only once, and its times change while it does. */
static gboolean
is_pipe (GFileInfo *info)
{
  return info != NULL && g_file_info_get_attribute_uint32 (info, G_FILE_ATTRIBUTE_STANDARD_TYPE) ==
                             G_FILE_TYPE_SPECIAL;
}

static guint64
get_size (GFileInfo *info)
{
  return g_file_info_get_attribute_uint64 (info, G_FILE_ATTRIBUTE_STANDARD_SIZE);
}

/* @info is NULL for a file that is not there. */
static char *
dup_stamp (GFileInfo *info)
{
  const char *id;
  const char *tag;

  if (info == NULL || is_pipe (info))
    return g_strdup ("");
  id = g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ID_FILE);
  tag = g_file_info_get_attribute_string (info, G_FILE_ATTRIBUTE_ETAG_VALUE);
  return g_strdup_printf ("%s %s %" G_GUINT64_FORMAT, id != NULL ? id : "", tag != NULL ? tag : "",
                          get_size (info));
}

WeftGtkFiles *
_weft_gtk_files_new (GFile *const *files, guint n_files)
{
  WeftGtkFiles *self = g_atomic_rc_box_new (WeftGtkFiles);

  *self = (WeftGtkFiles){ .files = g_ptr_array_new_with_free_func (g_object_unref),
                          .stamps = g_ptr_array_new_with_free_func (g_free),
                          .can_read_again = TRUE };
  for (guint i = 0; i < n_files; i++)
    {
      g_autoptr (GFileInfo) info = query (files[i]);
      guint64 size = info != NULL && g_file_is_native (files[i]) ? get_size (info) : G_MAXINT64;

      g_ptr_array_add (self->files, g_object_ref (files[i]));
      g_ptr_array_add (self->stamps, dup_stamp (info));
      self->can_read_again &= !is_pipe (info);
      self->size += (goffset) MIN (size, (guint64) (G_MAXINT64 - self->size));
    }
  return self;
}

WeftGtkFiles *
_weft_gtk_files_ref (WeftGtkFiles *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  WeftGtkFiles *self = data;

  g_ptr_array_unref (self->files);
  g_ptr_array_unref (self->stamps);
}

void
_weft_gtk_files_unref (WeftGtkFiles *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

char *
_weft_gtk_dup_file_name (GFile *file)
{
  g_autofree char *path = g_file_get_parse_name (file);

  return g_strdup (_weft_gtk_get_base_name (path));
}

/* The name of a file that was written, replaced or removed since it was opened, or NULL. */
char *
_weft_gtk_files_dup_changed_name (const WeftGtkFiles *self)
{
  for (guint i = 0; i < self->files->len; i++)
    {
      g_autoptr (GFileInfo) info = query (self->files->pdata[i]);
      g_autofree char *stamp = dup_stamp (info);

      if (!g_str_equal (stamp, self->stamps->pdata[i]))
        return _weft_gtk_dup_file_name (self->files->pdata[i]);
    }
  return NULL;
}
