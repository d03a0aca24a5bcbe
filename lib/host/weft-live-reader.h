/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-reader.h"

G_BEGIN_DECLS

#define WEFT_TYPE_LIVE_READER (weft_live_reader_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_INTERFACE (WeftLiveReader, weft_live_reader, WEFT, LIVE_READER, WeftReader)

/**
 * WeftLiveReaderInterface:
 * @parent_iface: the parent interface
 * @stop: asks the recording to end
 * @dup_files: lists what was written
 * @get_exit_status: tells how the command ended
 *
 * What a reader of a recording in progress implements.
 *
 * Since: 1.0
 */
struct _WeftLiveReaderInterface
{
  GTypeInterface parent_iface;

  void (*stop) (WeftLiveReader *self);
  GPtrArray *(*dup_files) (WeftLiveReader *self);
  int (*get_exit_status) (WeftLiveReader *self);
};

WEFT_AVAILABLE_IN_1_0
void weft_live_reader_stop (WeftLiveReader *self);
WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_live_reader_dup_files (WeftLiveReader *self);
WEFT_AVAILABLE_IN_1_0
int weft_live_reader_get_exit_status (WeftLiveReader *self);

G_END_DECLS
