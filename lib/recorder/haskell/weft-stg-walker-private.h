/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-stg-layout-private.h"
#include "weft-target-memory-private.h"

/* Walks the stack of a Haskell thread. The memory is another program's, so none of it is trusted.
 */

/* What an info table says. All zero if there is none. */
typedef struct
{
  guint32 type;
  guint32 n_words; /* of a frame, with its return address; 0 if the table is not a frame's */
} WeftStgInfo;

/* Reads @length bytes of a binary, @distance bytes from the code in question. */
typedef gboolean (*WeftStgReadFunc) (gpointer data, gint64 distance, guint8 *bytes, gsize length);

typedef struct
{
  WeftTargetMemory *memory;
  WeftStgInfo (*get_info) (gpointer data, guint64 address);
  gpointer data;
} WeftStgTarget;

/* The part of a stack chunk that is in use. */
typedef struct
{
  guint64 sp;
  guint64 end;
} WeftStgStack;

/* The runtime's record of a kernel thread, which knows the Haskell thread of a safe foreign call.
 */
typedef struct
{
  guint64 address;     /* 0 until it is found */
  guint64 incall_slot; /* the address of its field "incall" */
} WeftStgTask;

typedef enum
{
  WEFT_STG_WALK_WHOLE,
  WEFT_STG_WALK_TOO_DEEP, /* for the limit, or for what was copied */
  WEFT_STG_WALK_FAILED,   /* it gives no frames */
} WeftStgWalk;

WeftStgInfo _weft_stg_info_read (WeftStgReadFunc read, gpointer data);
gboolean _weft_stg_find_running_stack (const WeftStgTarget *target, guint64 sp, guint64 sp_lim,
                                       WeftStgStack *stack);
gboolean _weft_stg_task_recognize (WeftStgTask *self, WeftTargetMemory *memory, guint64 address);
gboolean _weft_stg_find_suspended_stack (const WeftStgTarget *target, const WeftStgTask *task,
                                         WeftStgStack *stack);
WeftStgWalk _weft_stg_walk (const WeftStgTarget *target, WeftStgStack stack, guint max_frames,
                            GArray *addresses);
