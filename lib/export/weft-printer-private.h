/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-export-private.h"
#include "weft-text-private.h"

/* Turns small items into the bytes of an output. The job's workers format a page of items each,
 * while the caller's thread writes the pages before, in order. */
typedef struct _WeftPrinter WeftPrinter;

/* Adds the first of @n_items to @text. It may look ahead at the others, and change only what
 * belongs to the thread @worker. */
typedef void (*WeftPrintFunc) (gconstpointer data, guint worker, gconstpointer items, guint n_items,
                               WeftText *text);

WeftPrinter *_weft_printer_new (const WeftExport *export, GOutputStream *stream, gsize item_size,
                                WeftPrintFunc print, gconstpointer data);
void _weft_printer_free (WeftPrinter *self);
gboolean _weft_printer_add (WeftPrinter *self, gconstpointer item, GError **error);
gboolean _weft_printer_finish (WeftPrinter *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftPrinter, _weft_printer_free)
