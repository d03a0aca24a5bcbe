/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-live-reader.h"

/**
 * WeftLiveReader:
 *
 * A reader whose records are being recorded now. Read it from the start and to its end, even if
 * only the files matter: records are lost while nobody takes them, and the files are whole once the
 * read has ended. [method@Weft.Reader.summarize_async] is the cheapest way to do so.
 *
 * Since: 1.0
 */
G_DEFINE_INTERFACE (WeftLiveReader, weft_live_reader, WEFT_TYPE_READER)

static void
weft_live_reader_default_init (WeftLiveReaderInterface *iface)
{
}

/**
 * weft_live_reader_stop:
 * @self: the reader
 *
 * Ends the recording, and then the command. It returns at once, and may be called from any thread.
 * The read ends when the remaining records have been delivered.
 *
 * Since: 1.0
 */
void
weft_live_reader_stop (WeftLiveReader *self)
{
  g_return_if_fail (WEFT_IS_LIVE_READER (self));

  WEFT_LIVE_READER_GET_IFACE (self)->stop (self);
}

/**
 * weft_live_reader_dup_files:
 * @self: the reader
 *
 * Lists the recording's files.
 *
 * Returns: (transfer full) (element-type GFile): the files that were written, which one job puts on
 *   one timeline; none until the recording has ended
 *
 * Since: 1.0
 */
GPtrArray *
weft_live_reader_dup_files (WeftLiveReader *self)
{
  g_return_val_if_fail (WEFT_IS_LIVE_READER (self), NULL);

  return WEFT_LIVE_READER_GET_IFACE (self)->dup_files (self);
}

/**
 * weft_live_reader_get_exit_status:
 * @self: the reader
 *
 * Tells how the command ended.
 *
 * Returns: the command's exit status as a shell gives it, or -1 if no command has ended
 *
 * Since: 1.0
 */
int
weft_live_reader_get_exit_status (WeftLiveReader *self)
{
  g_return_val_if_fail (WEFT_IS_LIVE_READER (self), -1);

  return WEFT_LIVE_READER_GET_IFACE (self)->get_exit_status (self);
}
