/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-code-maps-private.h"
#include "weft-kernel-records-private.h"
#include "weft-system-private.h"

static void
free_space (gpointer space)
{
  _weft_space_clear (space);
  g_free (space);
}

void
_weft_code_maps_init (WeftCodeMaps *self)
{
  self->spaces = g_hash_table_new_full (NULL, NULL, NULL, free_space);
  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free,
                                       (GDestroyNotify) _weft_code_file_free);
}

void
_weft_code_maps_clear (WeftCodeMaps *self)
{
  g_hash_table_unref (self->spaces);
  g_hash_table_unref (self->files);
}

/* NULL for code that is in no file. To a space, a region is only a pointer. */
static WeftRegion *
intern_file (WeftCodeMaps *self, const char *path, const char *build_id, guint64 inode)
{
  g_autofree char *key = g_strdup_printf ("%s %" G_GUINT64_FORMAT " %s",
                                          build_id != NULL ? build_id : "", inode, path);
  WeftCodeFile *file = g_hash_table_lookup (self->files, key);

  if (file == NULL && (inode != 0 || build_id != NULL || g_str_equal (path, "[vdso]")))
    {
      file = _weft_code_file_new (path, build_id, inode);
      g_hash_table_insert (self->files, g_steal_pointer (&key), file);
    }
  return (WeftRegion *) file;
}

static void
add_snapshot_map (WeftCodeMaps *self, WeftSpace *space, GVariant *fields)
{
  WeftMap map = { 0 };
  const char *path = "";
  guint64 length = 0;
  guint64 inode = 0;

  g_variant_lookup (fields, "addr", "t", &map.start);
  g_variant_lookup (fields, "length", "t", &length);
  g_variant_lookup (fields, "offset", "t", &map.offset);
  g_variant_lookup (fields, "inode", "t", &inode);
  g_variant_lookup (fields, "filename", "^&ay", &path);
  map.end = map.start + length;
  map.region = intern_file (self, path, NULL, inode);
  _weft_space_set (space, map);
}

/* For a process that began before the recording. */
static WeftSpace *
read_space (WeftCodeMaps *self, int pid)
{
  g_autoptr (GPtrArray) records = _weft_snapshot_new ();
  WeftSpace *space = g_new0 (WeftSpace, 1);

  _weft_snapshot_add_process (records, "/", pid, 0, FALSE);
  for (guint i = 0; i < records->len; i++)
    {
      g_autoptr (GVariant) fields = NULL;
      const char *kind;

      g_variant_get (records->pdata[i], "(&s@a{sv})", &kind, &fields);
      if (g_str_equal (kind, "mmap"))
        add_snapshot_map (self, space, fields);
    }
  return space;
}

static WeftSpace *
get_space (WeftCodeMaps *self, int pid)
{
  WeftSpace *space = g_hash_table_lookup (self->spaces, GINT_TO_POINTER (pid));

  if (space == NULL)
    {
      space = read_space (self, pid);
      g_hash_table_insert (self->spaces, GINT_TO_POINTER (pid), space);
    }
  return space;
}

static void
apply_mmap (WeftCodeMaps *self, const WeftKernelMmap *mmap)
{
  gboolean has_id = (mmap->header.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0;
  WeftSlice id = { mmap->build_id, .length = mmap->build_id_length };
  g_autofree char *build_id = has_id ? _weft_slice_dup_digest (&id) : NULL;
  WeftMap map = { .start = mmap->address,
                  .end = mmap->address + mmap->length,
                  .offset = mmap->offset,
                  .region = intern_file (self, mmap->path, build_id, has_id ? 0 : mmap->inode) };

  _weft_space_set (get_space (self, mmap->pid), map);
}

static void
replace_space (WeftCodeMaps *self, int pid, WeftSpace space)
{
  g_hash_table_insert (self->spaces, GINT_TO_POINTER (pid), g_memdup2 (&space, sizeof space));
}

/* Records must come in the order of their times. */
void
_weft_code_maps_apply (WeftCodeMaps *self, const struct perf_event_header *record)
{
  const WeftKernelTask *task = (gconstpointer) record;
  const WeftKernelComm *comm = (gconstpointer) record;

  if (record->type == PERF_RECORD_MMAP2)
    apply_mmap (self, (gconstpointer) record);
  else if (_weft_kernel_record_is_exec (record))
    replace_space (self, comm->pid, (WeftSpace){ 0 });
  else if (record->type == PERF_RECORD_FORK && task->pid != task->parent_pid)
    replace_space (self, task->pid, _weft_space_copy (get_space (self, task->parent_pid)));
  else if (record->type == PERF_RECORD_EXIT && task->pid == task->tid)
    g_hash_table_remove (self->spaces, GINT_TO_POINTER (task->pid));
}

/* It lasts until the next record is applied. */
const WeftSpace *
_weft_code_maps_get_space (WeftCodeMaps *self, int pid)
{
  return get_space (self, pid);
}

/* NULL if no binary that can be read is at @address. */
WeftCodePlace *
_weft_code_maps_find_place (const WeftSpace *space, int pid, guint64 address)
{
  const WeftMap *map = _weft_space_lookup (space, address);

  return map != NULL ? _weft_code_file_get_place ((WeftCodeFile *) map->region, pid,
                                                  address - map->start + map->offset)
                     : NULL;
}
