/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-binary-private.h"

#define WEFT_KERNEL_NAME "[kernel.kallsyms]"

typedef enum
{
  WEFT_KERNEL_FOUND,
  WEFT_KERNEL_MISSING,
  WEFT_KERNEL_DIFFERENT,
  WEFT_KERNEL_HIDDEN,
} WeftKernelState;

/* The names of the recorded kernel and its modules. */
typedef struct
{
  const WeftSearch *search;
  char *build_id;
  char *copied_kallsyms; /* where --kcore would have put it */
  char *anchor;          /* a symbol whose run-time address the recording gives */
  guint64 anchor_address;

  GThread *loader;
  int is_started; /* atomic */
  GMutex lock;    /* for loading; what follows does not change after that */
  gboolean loaded;
  WeftKernelState state;
  WeftSymtab *symtab; /* a module's names end in a tab and "[module]" */
  guint64 shift;      /* from the symbols' addresses to the recording's */
} WeftKernel;

WeftKernel *_weft_kernel_new (const WeftSearch *search);
char *_weft_kernel_dup_running_build_id (void);
void _weft_kernel_free (WeftKernel *self);
gboolean _weft_kernel_is_started (WeftKernel *self);
gboolean _weft_kernel_is_foreign (WeftKernel *self);
gboolean _weft_kernel_has_running_anchor (WeftKernel *self);
void _weft_kernel_prefetch (WeftKernel *self);
char *_weft_kernel_dup_name (WeftKernel *self, guint64 address, const char *module, guint64 *start);
