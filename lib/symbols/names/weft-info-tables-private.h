/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* Where a closure or a stack frame comes from, in a program built with -finfo-table-map. */
typedef struct
{
  guint64 address;
  const char *table_name; /* its symbol */
  const char *label;      /* the enclosing binding; may be empty */
  const char *module;
  const char *location; /* such as "File.hs:12:1-30", or NULL */
  const char *file;     /* NULL with no location */
  guint line;
  guint closure_type; /* the runtime's number */
} WeftGhcInfoTable;

/* The info tables that an eventlog has for a binary. All zero, there are none. */
typedef struct
{
  const WeftGhcInfoTable *(*find) (gconstpointer log, guint64 address);
  gconstpointer log;
  guint64 shift; /* from an offset in the binary to its address in the logged process */
} WeftInfoTables;
