/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-folder-private.h"

/* The directory format: a perf.data file called "data", and bare records in "data.N". */

#define PART_PREFIX "data."

/* The header file of a folder, or NULL if it has none. */
WeftInput *
_weft_perf_folder_open_head (WeftInput *folder, GCancellable *cancellable)
{
  g_autoptr (GFile) file = g_file_get_child (weft_input_get_file (folder), "data");

  return g_file_query_file_type (file, G_FILE_QUERY_INFO_NONE, cancellable) == G_FILE_TYPE_REGULAR
             ? weft_input_new_for_file (file)
             : NULL;
}

static int
compare_numbers (gconstpointer a, gconstpointer b)
{
  return (*(const guint *) a > *(const guint *) b) - (*(const guint *) a < *(const guint *) b);
}

/* The numbers of the parts in @folder, in order. */
GArray *
_weft_perf_folder_list_parts (GFile *folder, GCancellable *cancellable, GError **error)
{
  g_autoptr (GFileEnumerator) children = g_file_enumerate_children (
      folder, G_FILE_ATTRIBUTE_STANDARD_NAME "," G_FILE_ATTRIBUTE_STANDARD_TYPE,
      G_FILE_QUERY_INFO_NONE, cancellable, error);
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (guint));
  GFileInfo *info;

  while (children != NULL && g_file_enumerator_iterate (children, &info, NULL, cancellable, error))
    {
      guint64 number;

      if (info == NULL)
        {
          g_array_sort (parts, compare_numbers);
          return g_steal_pointer (&parts);
        }
      if (g_file_info_get_file_type (info) == G_FILE_TYPE_REGULAR &&
          g_str_has_prefix (g_file_info_get_name (info), PART_PREFIX) &&
          g_ascii_string_to_unsigned (g_file_info_get_name (info) + strlen (PART_PREFIX), 10, 0,
                                      G_MAXUINT, &number, NULL))
        g_array_append_vals (parts, &(guint){ number }, 1);
    }
  return NULL;
}

char *
_weft_perf_folder_dup_part_name (guint number)
{
  return g_strdup_printf (PART_PREFIX "%u", number);
}
