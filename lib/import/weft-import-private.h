/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#include "weft-cursor-private.h"
#include "weft-frame-table-private.h"
#include "weft-stack-table-private.h"

#define WEFT_IMPORT_MAX_DEPTH 8192

/* One stored profile on its way into a sink. After the first failure every call does nothing, so
 * a parser need only leave its loops. */
typedef struct
{
  WeftJob *job;
  WeftSink *sink;
  WeftInput *input;
  GCancellable *cancellable;
  GError *error;  /* ends the import */
  GError *damage; /* the first; the import goes on */

  GByteArray *buffer;
  guint n_used;   /* of the buffer */
  guint64 offset; /* of the next byte */
  guint n_passes;
  guint pass;

  WeftFrameTable frames;
  guint64 frame_bytes;
  WeftStackTable stacks;
  guint n_stacks;
} WeftImport;

/* Calls weft_sink_METHOD. */
#define WEFT_IMPORT_SEND(self, method, ...)                                                        \
  ((void) ((self)->error == NULL && weft_sink_##method ((self)->sink, __VA_ARGS__, &(self)->error)))

gboolean _weft_import_run (void (*parse) (WeftImport *self), WeftJob *job, WeftSink *sink,
                           GCancellable *cancellable, GError **error);
void _weft_import_fail (WeftImport *self, WeftError code, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

void _weft_import_begin_pass (WeftImport *self, guint pass, guint n_passes);
WeftCursor _weft_import_peek (WeftImport *self, gsize size);
void _weft_import_skip (WeftImport *self, gsize size);
char *_weft_import_read_line (WeftImport *self);

void _weft_import_add_event (WeftImport *self, guint id, const char *name, const char *unit);
guint _weft_import_take_frame (WeftImport *self, WeftFrame *frame);
guint _weft_import_add_stack (WeftImport *self, GArray *frames);
WeftFrame *_weft_import_new_unnamed_frame (WeftFrameKind kind, const char *library,
                                           const char *build_id, guint64 offset);
gboolean _weft_import_is_label (const char *name);
void _weft_import_refuse_time_filter (WeftImport *self);

/* The formats. The first function of each judges a file by its first bytes, unpacked. */
gboolean _weft_is_folded (GBytes *head, const char *name);
void _weft_import_folded (WeftImport *import);
gboolean _weft_is_hp (GBytes *head, const char *name);
void _weft_import_hp (WeftImport *import);
gboolean _weft_is_pprof (GBytes *head, const char *name);
void _weft_import_pprof (WeftImport *import);
gboolean _weft_is_syscap (GBytes *head, const char *name);
void _weft_import_syscap (WeftImport *import);
