/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <linux/fs.h>
#include <linux/magic.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "weft-binary-private.h"
#include "weft-dates-private.h"

/* Whether a file is the one that was mapped, where no build id from the kernel settles it. */

static gboolean
is_in_memory (int fd)
{
  struct statfs system;

  return fstatfs (fd, &system) == 0 && system.f_type == TMPFS_MAGIC;
}

/* Devices alone prove little: btrfs and overlays show programs other ones than the recorder sees,
 * and an overlay changes an inode's top bits too. But every tmpfs counts its inodes from the same
 * start. A rebuilt file often gets the old one's inode, with a new generation. */
static gboolean
has_inode (const WeftEvidence *recorded, int fd, const struct stat *status)
{
  long generation = 0;

  return (guint32) status->st_ino == (guint32) recorded->inode &&
         (status->st_dev == recorded->device || !is_in_memory (fd)) &&
         (recorded->generation == 0 || ioctl (fd, FS_IOC_GETVERSION, &generation) != 0 ||
          (guint32) generation == (guint32) recorded->generation);
}

/* A loader maps each segment in whole pages, but the first with room for all the others. */
static gboolean
fits_mapping (const WeftEvidence *recorded, Elf *elf)
{
  guint64 page = sysconf (_SC_PAGESIZE);
  gboolean is_first = TRUE;
  GElf_Phdr header;

  for (int i = 0; gelf_getphdr (elf, i, &header) != NULL; i++)
    {
      guint64 lead = header.p_offset % page;
      guint64 length = (lead + header.p_filesz + page - 1) / page * page;

      if (header.p_type != PT_LOAD)
        continue;
      if (header.p_offset - lead == recorded->offset &&
          (length == recorded->length || (is_first && length < recorded->length)))
        return TRUE;
      is_first = FALSE;
    }
  return recorded->length == 0;
}

/* A file that was overwritten after perf had linked it is there under its former id. */
static gboolean
is_linked_into_cache (Elf *elf, const struct stat *status)
{
  g_autofree char *id = status->st_nlink > 1 ? _weft_elf_dup_build_id (elf) : NULL;
  g_autofree char *path = id != NULL ? _weft_search_dup_cached (id, "/elf") : NULL;
  struct stat cached;

  return path != NULL && stat (path, &cached) == 0 && cached.st_dev == status->st_dev &&
         cached.st_ino == status->st_ino;
}

/* A package manager replaces files, and never writes into them. */
static gboolean
is_packaged (const char *path)
{
  return (g_str_has_prefix (path, "/usr/") && !g_str_has_prefix (path, "/usr/local/")) ||
         g_str_has_prefix (path, "/lib/") || g_str_has_prefix (path, "/lib64/") ||
         g_str_has_prefix (path, "/bin/") || g_str_has_prefix (path, "/sbin/") ||
         g_str_has_prefix (path, "/nix/store/");
}

/* When the file got its content, relative to the mapping. cp -p can set the modification date back,
 * but not the date of the inode's last change. That, however, also moves with a chmod or a link. */
static WeftDateOrder
date_content (const WeftBinary *self, const WeftElfFile *file, const struct stat *status)
{
  const WeftEvidence *recorded = &self->evidence;
  gint64 modified = _weft_microseconds (status->st_mtim);
  WeftDateOrder written = _weft_search_compare_date (self->search, modified, recorded->time);
  WeftDateOrder changed;

  if (written != WEFT_DATE_BEFORE)
    return fits_mapping (recorded, file->elf) ? written : WEFT_DATE_AFTER;
  if (is_packaged (self->path) || is_linked_into_cache (file->elf, status))
    return WEFT_DATE_BEFORE;
  changed = _weft_search_compare_date (self->search, _weft_microseconds (status->st_ctim),
                                       recorded->time);
  if (changed == WEFT_DATE_BEFORE)
    return WEFT_DATE_BEFORE;
  /* Content that is older than its file was copied into it. */
  if (changed == WEFT_DATE_AFTER && status->st_nlink == 1 &&
      modified < _weft_get_birth_date (file->fd, ""))
    return WEFT_DATE_AFTER;
  return fits_mapping (recorded, file->elf) ? WEFT_DATE_UNCLEAR : WEFT_DATE_AFTER;
}

/* For a binary without a build id. Notes any doubt about a file that it accepts. */
WeftBinaryState
_weft_binary_compare_file (WeftBinary *self, const WeftElfFile *file)
{
  struct stat status;
  WeftDateOrder order;

  if (fstat (file->fd, &status) != 0)
    return WEFT_BINARY_MISSING;
  if (!has_inode (&self->evidence, file->fd, &status))
    return status.st_dev == self->evidence.device ? WEFT_BINARY_REPLACED : WEFT_BINARY_ELSEWHERE;
  order = date_content (self, file, &status);
  self->is_doubtful = order == WEFT_DATE_UNCLEAR;
  return order == WEFT_DATE_AFTER ? WEFT_BINARY_REPLACED : WEFT_BINARY_FOUND;
}

/* For a @file that has the build id which perf found at the path when the recording ended. One that
 * came later is a copy of what perf found, and tells nothing. perf links the file into its cache,
 * which changes its inode within a tick of the recording's end. */
gboolean
_weft_binary_was_replaced_while_recording (WeftBinary *self, const WeftElfFile *file)
{
  const WeftEvidence *recorded = &self->evidence;
  gint64 end = _weft_search_get_latest_date (self->search, 0);
  gint64 born = _weft_get_birth_date (file->fd, "");
  WeftDateOrder order = WEFT_DATE_BEFORE;
  struct stat status;
  gboolean is_untouched;

  if (fstat (file->fd, &status) != 0)
    return FALSE;
  is_untouched = _weft_microseconds (status.st_ctim) <= end;
  if (!is_untouched && MAX (born, _weft_microseconds (status.st_mtim)) > end)
    return FALSE;
  if (!has_inode (recorded, file->fd, &status))
    {
      /* An older file may have been moved here before the end, or after it. */
      order = is_untouched || _weft_search_compare_date (self->search, born, recorded->time) !=
                                  WEFT_DATE_BEFORE
                  ? WEFT_DATE_AFTER
                  : WEFT_DATE_UNCLEAR;
    }
  else if (is_untouched && status.st_nlink == 1)
    {
      order = date_content (self, file, &status);
    }
  else
    {
      order = _weft_search_compare_date (self->search, _weft_microseconds (status.st_mtim),
                                         recorded->time);
    }
  if (order == WEFT_DATE_UNCLEAR && !fits_mapping (recorded, file->elf))
    return TRUE;
  self->is_doubtful = order == WEFT_DATE_UNCLEAR;
  return order == WEFT_DATE_AFTER;
}
