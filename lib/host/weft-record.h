/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"
#include <glib-object.h>

G_BEGIN_DECLS

typedef struct _WeftRecord WeftRecord;

/**
 * WeftRecordClass: (skip)
 * @kind: the kind's name, which is also its signal's
 * @get_type: gives the kind's boxed type
 * @free: frees a record whose last reference is gone
 * @to_string: implements weft_record_to_string()
 * @to_json: implements weft_record_to_json()
 * @lookup: implements weft_record_lookup()
 *
 * What a reader's author supplies for each kind of record.
 *
 * Since: 1.0
 */
typedef struct
{
  const char *kind;
  GType (*get_type) (void);
  void (*free) (WeftRecord *self);
  char *(*to_string) (WeftRecord *self);
  char *(*to_json) (WeftRecord *self);
  gboolean (*lookup) (WeftRecord *self, const char *field, GValue *value);

  /*< private >*/
  gpointer padding[8];
} WeftRecordClass;

/**
 * WeftRecord: (skip)
 * @klass: the record's kind
 * @time: its time in nanoseconds, or 0
 * @ref_count: its reference count
 *
 * How every record begins. C code may cast any record to this type, so a host that links only
 * libweft-host can read the records that a plugin hands it.
 *
 * Since: 1.0
 */
struct _WeftRecord
{
  const WeftRecordClass *klass;
  guint64 time;
  gatomicrefcount ref_count;

  /*< private >*/
  guint32 reserved;
};

WEFT_AVAILABLE_IN_1_0
void weft_record_init (WeftRecord *self, const WeftRecordClass *klass, guint64 time);
WEFT_AVAILABLE_IN_1_0
GType weft_record_get_gtype (WeftRecord *self);
WEFT_AVAILABLE_IN_1_0
WeftRecord *weft_record_ref (WeftRecord *self);
WEFT_AVAILABLE_IN_1_0
void weft_record_unref (WeftRecord *self);
WEFT_AVAILABLE_IN_1_0
const char *weft_record_get_kind (WeftRecord *self);
WEFT_AVAILABLE_IN_1_0
guint64 weft_record_get_time (WeftRecord *self);
WEFT_AVAILABLE_IN_1_0
char *weft_record_to_string (WeftRecord *self);
WEFT_AVAILABLE_IN_1_0
char *weft_record_to_json (WeftRecord *self);
WEFT_AVAILABLE_IN_1_0
gboolean weft_record_lookup (WeftRecord *self, const char *field, GValue *value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftRecord, weft_record_unref)

G_END_DECLS
