/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-job.h"

typedef struct
{
  guint64 address;
  guint size;
  char *text;
  GPtrArray *frames; /* at the address, innermost first; may be empty */
} WeftInstruction;

/* What was learnt of a function's binary. Each part may be NULL. */
typedef struct
{
  char *path;
  const char *advice_on_lines; /* what would give it some */
} WeftCodeOrigin;

/* What Weft's own importer does beside importing. Hosts link no decoder, so an annotation finds it
 * among the registry's importers. */
typedef struct _WeftDisassembler WeftDisassembler;

typedef struct
{
  GTypeInterface parent_iface;

  /* Appends to @instructions those of each function in the binary of @frame that has one of
   * @addresses, in their order. @addresses and @starts are sorted, and @starts are known to begin
   * an instruction. Fills @origin if it finds the binary. */
  gboolean (*disassemble) (WeftJob *job, WeftFrame *frame, const GArray *addresses,
                           const GArray *starts, GArray *instructions, WeftCodeOrigin *origin,
                           GCancellable *cancellable, GError **error);
  /* Returns the path of a copy, or NULL. */
  char *(*download_source) (const char *build_id, const char *path, GCancellable *cancellable);
} WeftDisassemblerInterface;

WEFT_AVAILABLE_IN_1_1
GType weft_private_disassembler_get_type (void);
const WeftDisassemblerInterface *_weft_find_disassembler (WeftJob *job);
