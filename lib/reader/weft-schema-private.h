/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#include "weft-raw-private.h"
#include "weft-slice-private.h"
#include "weft-text-private.h"

/* The tables that build-aux/generate.py makes from a schema, and the code that they drive. */

typedef struct _WeftKind WeftKind;

/* A reference to a header that many records share. A GObject's own count would be
 * touched twice for each, which is slower. */
typedef struct
{
  int ref_count;
  GObject *header;
} WeftHeaderHold;

/* How every record of either format begins. The fields follow. */
typedef struct
{
  WeftRecord record;
  WeftRaw raw;
  guint64 present;      /* a bit for each field */
  guint64 start_time;   /* of the recording */
  gpointer header;      /* the format's header object; a row's is its record's */
  WeftHeaderHold *hold; /* keeps it alive */
  WeftRecord *owner;    /* a row's record */
  gboolean has_time;
  guint16 header_flags;
} WeftAny;

typedef enum
{
  WEFT_FIELD_UNSIGNED,
  WEFT_FIELD_SIGNED,
  WEFT_FIELD_HEX,
  WEFT_FIELD_FLAG,
  WEFT_FIELD_ENUM,
  WEFT_FIELD_DOUBLE,
  WEFT_FIELD_COMPUTED,
  /* These are stored as slices. */
  WEFT_FIELD_TEXT,
  WEFT_FIELD_STRINGS,
  WEFT_FIELD_BYTES,
  WEFT_FIELD_DIGEST,
  WEFT_FIELD_LIST,
  WEFT_FIELD_HEX_LIST,
  WEFT_FIELD_ROWS,
} WeftFieldType;

typedef enum
{
  WEFT_WIRE_NONE,       /* hand-written code finds it */
  WEFT_WIRE_FIXED,      /* size bytes */
  WEFT_WIRE_MISC,       /* the bit size of the record's header_flags */
  WEFT_WIRE_REST,       /* all but the last size bytes */
  WEFT_WIRE_PADDED,     /* the rest, up to a NUL */
  WEFT_WIRE_TERMINATED, /* up to a NUL */
  WEFT_WIRE_COUNTED,    /* a count of size bytes, then the elements */
} WeftWire;

typedef struct
{
  const GEnumValue *values;
  const char *const *texts;
} WeftEnum;

typedef struct
{
  const char *name;
  WeftFieldType type;
  WeftWire wire;
  guint8 is_optional;
  guint8 index; /* of its presence bit */
  guint16 size;
  guint16 element;
  guint16 padding;
  guint16 offset; /* in the record's structure */
  const WeftEnum *enumeration;
  const WeftKind *row;
  GVariant *(*build) (const WeftAny *any);
} WeftField;

/* Literal text and then a field. The last piece of a template has no field. */
typedef struct
{
  const char *literal;
  gsize length;
  const WeftField *field;
  gboolean as_bare_hex;
} WeftPiece;

typedef struct
{
  const char *name;
  const char *layout;
} WeftSection;

typedef struct
{
  const char *name;
  const WeftKind *const *kinds;
  guint n_kinds;
  guint *signals;
  gsize storage_size;
  gboolean (*decode) (WeftAny *any);
  void (*print) (const WeftAny *any, WeftText *text);
} WeftSchema;

struct _WeftKind
{
  WeftRecordClass parent;
  const WeftSchema *schema;
  int id;
  const char *description;
  gsize struct_size;
  const WeftField *fields; /* the inherited ones, then its own in file order */
  guint n_fields;
  guint n_inherited;
  guint least_size;
  int size; /* of the newest layout, or -1 if it varies */
  const WeftPiece *template;
  void (*decode) (WeftAny *any, WeftCursor *cursor);
  void (*print) (const WeftAny *any, WeftText *text);
};

#define WEFT_RECORD_CLASS_INIT(name, get_type)                                                     \
  {                                                                                                \
    name, get_type, _weft_any_free, _weft_any_to_string, _weft_any_to_json, _weft_any_lookup       \
  }

#define WEFT_FIELD_VALUE(Type, any, field) G_STRUCT_MEMBER (Type, any, (field)->offset)

static inline const WeftKind *
_weft_any_get_kind (const WeftAny *self)
{
  return (const WeftKind *) self->record.klass;
}

static inline gboolean
_weft_any_has (const WeftAny *self, const WeftField *field)
{
  return ((self->present >> field->index) & 1) != 0;
}

gboolean _weft_any_decode (WeftAny *self, const WeftSchema *schema, const WeftRaw *raw,
                           gpointer header);
WeftHeaderHold *_weft_header_hold_new (gpointer header);
void _weft_header_hold_release (WeftHeaderHold *self);
WeftRecord *_weft_any_new (const WeftSchema *schema, const WeftRaw *raw, WeftHeaderHold *hold,
                           guint64 start_time);
void _weft_any_free (WeftRecord *record);
void _weft_any_decode_row (const WeftAny *self, const WeftSlice *rows, guint index,
                           const WeftKind *kind, WeftAny *row);
GPtrArray *_weft_any_dup_rows (WeftAny *self, const WeftSlice *rows, const WeftKind *kind);
gint64 _weft_any_get_relative_time (const WeftAny *self);
char *_weft_any_to_string (WeftRecord *record);
const WeftField *_weft_kind_find_field (const WeftKind *kind, const char *name);
gboolean _weft_any_lookup (WeftRecord *record, const char *name, GValue *value);
int _weft_enum_find (const WeftEnum *self, guint64 number);
int _weft_enum_narrow (const WeftEnum *self, guint64 number);
void _weft_fields_decode (WeftAny *self, WeftCursor *cursor);
void _weft_append_big_endian (GByteArray *out, guint64 number, guint width);
void _weft_fields_encode (const WeftAny *self, GByteArray *out);
void _weft_any_print_json (const WeftAny *self, WeftText *text);
void _weft_variant_print_json (GVariant *value, WeftText *text);
char *_weft_any_to_json (WeftRecord *record);

void _weft_enum_print (const WeftEnum *self, guint64 number, WeftText *text);
