/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-import-private.h"

#define WEFT_SYSCAP_MAX_TRACKS (1 << 19)

/* The types of a capture's records, which Sysprof calls frames. */
enum
{
  WEFT_SYSCAP_SAMPLE = 2,
  WEFT_SYSCAP_MAP = 3,
  WEFT_SYSCAP_PROCESS = 4,
  WEFT_SYSCAP_FORK = 5,
  WEFT_SYSCAP_JITMAP = 7,
  WEFT_SYSCAP_COUNTERS = 8,
  WEFT_SYSCAP_COUNTER_VALUES = 9,
  WEFT_SYSCAP_MARK = 10,
  WEFT_SYSCAP_METADATA = 11,
  WEFT_SYSCAP_LOG = 12,
  WEFT_SYSCAP_FILE_CHUNK = 13,
  WEFT_SYSCAP_ALLOCATION = 14,
};

typedef struct
{
  guint type;
  int cpu;
  int pid;
  guint64 time;
  WeftCursor body;
} WeftSyscapRecord;

/* What a capture says about the names of its processes and addresses. */
typedef struct _WeftSyscapNames WeftSyscapNames;

/* What stands at an address. */
typedef struct
{
  guint frame;
  gboolean is_unnamed;
  const char *thread; /* in place of a frame: the name of the sampled thread */
} WeftSyscapPlace;

char *_weft_syscap_dup_text (WeftCursor *body, gsize size);
void _weft_syscap_refuse_tracks (WeftImport *import);

WeftSyscapNames *_weft_syscap_names_new (WeftImport *import);
void _weft_syscap_names_free (WeftSyscapNames *self);
void _weft_syscap_names_add (WeftSyscapNames *self, WeftSyscapRecord *record);
void _weft_syscap_names_finish (WeftSyscapNames *self, gboolean swap);
const char *_weft_syscap_names_get_process (WeftSyscapNames *self, int pid);
const WeftSyscapPlace *_weft_syscap_names_find (WeftSyscapNames *self, int pid, guint64 address,
                                                gboolean is_kernel);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSyscapNames, _weft_syscap_names_free)
