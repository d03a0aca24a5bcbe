/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-export-private.h"
#include "weft-names-private.h"
#include "weft-text-private.h"

/* The order of the profile's categories. */
typedef enum
{
  WEFT_FIREFOX_OTHER,
  WEFT_FIREFOX_HASKELL,
  WEFT_FIREFOX_C,
  WEFT_FIREFOX_KERNEL,
  WEFT_FIREFOX_GC,
  WEFT_FIREFOX_JIT,
} WeftFirefoxCategory;

/* A processed profile while it is written. Its tables are objects that hold one array for each
 * column. */
typedef struct
{
  const WeftExport *export;
  GOutputStream *packer;
  WeftText text;
  GError *error;

  WeftNames strings;
  guint *stack_nodes;   /* by the profile's stack: a node plus one, or 0 */
  WeftStackTable nodes; /* a frame, and the caller's node plus one */
  guint *frame_numbers; /* by twice the profile's frame, plus 1 in a collection: plus one, or 0 */
  GArray *frames;       /* those same keys, by number */
} WeftFirefox;

/* Writes a column's value for one row. */
typedef void (*WeftFirefoxCell) (WeftFirefox *self, gconstpointer table, guint row);

void _weft_firefox_printf (WeftFirefox *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
void _weft_firefox_add_string (WeftFirefox *self, const char *before, const char *text);
void _weft_firefox_add_index (WeftFirefox *self, const char *text);
void _weft_firefox_add_double (WeftFirefox *self, double number);
void _weft_firefox_add_time (WeftFirefox *self, guint64 time);
void _weft_firefox_add_column (WeftFirefox *self, const char *name, WeftFirefoxCell cell,
                               gconstpointer table, guint length);
void _weft_firefox_add_constant (WeftFirefox *self, const char *name, const char *json,
                                 guint length);

guint _weft_firefox_find_node (WeftFirefox *self, guint stack);
void _weft_firefox_add_tables (WeftFirefox *self);
