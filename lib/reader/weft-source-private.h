/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-schema-private.h"
#include "weft-sorter-private.h"

/* Turns an input into batches of records in the wanted order. A format supplies the framing.
 * One thread at a time uses a source. */
typedef struct _WeftSource WeftSource;

typedef struct
{
  const WeftSchema *schema;
  /* Does a bounded amount of work, with at most one _weft_source_emit(). Returns FALSE at the end,
   * and on a failure, which is not the same as damage. */
  gboolean (*advance) (WeftSource *self, GCancellable *cancellable, GError **error);
  /* Checks that the filter can apply. */
  gboolean (*begin_sifting) (WeftSource *self, GError **error);
  /* Applies the filter's keys, other than kind and time, to each record in turn. */
  gboolean (*passes) (WeftSource *self, const WeftRaw *raw, GObject *header);
  /* Adds the last notices. */
  void (*conclude) (WeftSource *self);
  /* Adds the format's keys to the summary. */
  void (*summarize) (WeftSource *self, GVariantDict *summary);
  /* Prints what comes before the records in a text dump; optional. */
  void (*print_prologue) (GObject *header, WeftText *text);
  const char *epilogue;
  int unprinted_kind; /* what a text dump leaves out, or -1 */
  /* Frees the files and buffers that only advancing needs. It may be called twice. */
  void (*close) (WeftSource *self);
  void (*clear) (WeftSource *self);
} WeftSourceClass;

struct _WeftSource
{
  const WeftSourceClass *klass;
  WeftInput *input;
  GObject *header;
  WeftOrder order;
  gboolean follow;
  WeftFilter *filter; /* NULL if everything passes */
  double progress;    /* of the framing */
  guint64 start_time; /* G_MAXUINT64 until it is known */
  gboolean start_is_final;

  WeftRaw *found; /* room for WEFT_BATCH_RECORDS */
  guint n_found;
  WeftBatch *ready;
  WeftSorter *sorter;
  gboolean releasing;
  guint64 release_limit;

  GPtrArray *notices;
  guint n_damaged_places;
  GError *damage; /* the first */
  guint64 damage_offset;
  GError *failure;
  gboolean ended;
};

gpointer _weft_source_new (const WeftSourceClass *klass, gsize size, WeftInput *input);
void _weft_source_close (WeftSource *self);
void _weft_source_free (WeftSource *self);
void _weft_source_emit (WeftSource *self, WeftChunk *chunk);
void _weft_source_release (WeftSource *self, guint64 limit);
gboolean _weft_source_read (WeftSource *self, WeftInput *input, WeftWindow *window, gsize needed,
                            guint64 limit, GCancellable *cancellable, GError **error);
void _weft_source_add_notice (WeftSource *self, const char *code, guint64 count,
                              const char *message, const char *advice);
void _weft_source_add_cut (WeftSource *self, guint64 offset, const char *cause);
WeftBatch *_weft_source_next (WeftSource *self, GCancellable *cancellable);
gboolean _weft_source_get_outcome (WeftSource *self, GError **error);
void _weft_source_add_damage (WeftSource *self, WeftError code, guint64 offset, const char *format,
                              ...) G_GNUC_PRINTF (4, 5);

gboolean _weft_refuse (WeftInput *input, WeftError code, const char *cause, GError **error);
gboolean _weft_refuse_cut_header (WeftInput *input, guint64 size, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftSource, _weft_source_free)
