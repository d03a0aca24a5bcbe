/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Compiles only if GHC's own headers agree with Weft's idea of its runtime. */

#include <Rts.h>
#include <stddef.h>

#include "weft-stg-layout-private.h"

#define SAME(ours, theirs) _Static_assert((ours) == (theirs), #ours)
#define SAME_TYPE(name) SAME (WEFT_STG_##name, name)

SAME_TYPE (RET_BCO);
SAME_TYPE (RET_SMALL);
SAME_TYPE (RET_BIG);
SAME_TYPE (RET_FUN);
SAME_TYPE (UPDATE_FRAME);
SAME_TYPE (CATCH_FRAME);
SAME_TYPE (UNDERFLOW_FRAME);
SAME_TYPE (STOP_FRAME);
SAME_TYPE (STACK);
SAME_TYPE (ATOMICALLY_FRAME);
SAME_TYPE (CATCH_RETRY_FRAME);
SAME_TYPE (CATCH_STM_FRAME);
SAME (WEFT_STG_N_CLOSURE_TYPES >= N_CLOSURE_TYPES, 1);

SAME (WEFT_STG_WORD, sizeof (StgWord));
SAME (WEFT_STG_INFO_SIZE, sizeof (StgInfoTable));
SAME (WEFT_STG_INFO_LAYOUT, offsetof (StgInfoTable, layout));
SAME (WEFT_STG_INFO_TYPE, offsetof (StgInfoTable, type));
SAME (WEFT_STG_BITMAP_SIZE_MASK, BITMAP_SIZE_MASK);
SAME (0, offsetof (StgLargeBitmap, size));

SAME (WEFT_STG_RET_FUN_SIZE, offsetof (StgRetFun, size));
SAME (WEFT_STG_RET_FUN_WORDS, sizeofW (StgRetFun));
SAME (WEFT_STG_UNDERFLOW_NEXT_CHUNK, offsetof (StgUnderflowFrame, next_chunk));

SAME (WEFT_STG_TSO_STACK, offsetof (StgTSO, stackobj));
SAME (WEFT_STG_STACK_N_WORDS, offsetof (StgStack, stack_size));
SAME (WEFT_STG_STACK_SP, offsetof (StgStack, sp));
SAME (WEFT_STG_STACK_WORDS, offsetof (StgStack, stack));
SAME (WEFT_STG_STACK_SP_LIM, offsetof (StgStack, stack) + RESERVED_STACK_WORDS * sizeof (StgWord));
