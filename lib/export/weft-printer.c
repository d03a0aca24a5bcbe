/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-pool-private.h"
#include "weft-printer-private.h"

#define PAGE_ITEMS 1024
#define PAGES_PER_WORKER 3
#define MAX_PAGES 32
/* An item may be a stack of megabytes. What does not fit is left to the thread that writes. */
#define MAX_PAGE_SIZE (1 << 20)

typedef struct
{
  WeftWork work;
  const WeftPrinter *printer;
  guint8 *items;
  guint n_items;
  guint n_printed;
  WeftText text;
} Page;

struct _WeftPrinter
{
  WeftPool *pool;
  GOutputStream *stream;
  GCancellable *cancellable;
  gsize item_size;
  WeftPrintFunc print;
  gconstpointer data;
  Page *open;
  GQueue pushed;
  guint max_pushed;
};

static void
print_page (WeftWork *work, guint worker)
{
  Page *page = (Page *) work;
  const WeftPrinter *printer = page->printer;
  guint i = page->n_printed;

  for (; i < page->n_items && page->text.string->len < MAX_PAGE_SIZE; i++)
    printer->print (printer->data, worker, page->items + i * printer->item_size, page->n_items - i,
                    &page->text);
  page->n_printed = i;
}

static Page *
page_new (const WeftPrinter *printer)
{
  Page page = { .work.run = print_page,
                .printer = printer,
                .items = g_malloc (PAGE_ITEMS * printer->item_size),
                .text.string = g_string_new (NULL) };

  return g_memdup2 (&page, sizeof page);
}

static void
page_free (gpointer data)
{
  Page *page = data;

  g_free (page->items);
  g_string_free (page->text.string, TRUE);
  g_free (page);
}

WeftPrinter *
_weft_printer_new (const WeftExport *export, GOutputStream *stream, gsize item_size,
                   WeftPrintFunc print, gconstpointer data)
{
  WeftPrinter *self = g_new (WeftPrinter, 1);

  *self =
      (WeftPrinter){ .pool = _weft_pool_new (export->n_workers),
                     .stream = stream,
                     .cancellable = export->cancellable,
                     .item_size = item_size,
                     .print = print,
                     .data = data,
                     .max_pushed = MIN ((export->n_workers - 1) * PAGES_PER_WORKER, MAX_PAGES) };
  self->open = page_new (self);
  return self;
}

void
_weft_printer_free (WeftPrinter *self)
{
  _weft_pool_free (self->pool);
  g_queue_clear_full (&self->pushed, page_free);
  g_clear_pointer (&self->open, page_free);
  g_free (self);
}

/* Writes the oldest page, which becomes the open one. */
static gboolean
write_page (WeftPrinter *self, GError **error)
{
  Page *page = g_queue_pop_head (&self->pushed);
  gboolean written;

  g_clear_pointer (&self->open, page_free);
  self->open = page;
  _weft_pool_wait (self->pool, &page->work);
  while ((written = _weft_text_flush (&page->text, self->stream, self->cancellable, error)) &&
         page->n_printed < page->n_items)
    print_page (&page->work, 0);
  page->n_items = page->n_printed = 0;
  return written;
}

static void
push_page (WeftPrinter *self)
{
  g_queue_push_tail (&self->pushed, self->open);
  _weft_pool_push (self->pool, &g_steal_pointer (&self->open)->work);
}

/* Copies @item. What it points to must last as long as the printer. */
gboolean
_weft_printer_add (WeftPrinter *self, gconstpointer item, GError **error)
{
  Page *page = self->open;

  memcpy (page->items + page->n_items * self->item_size, item, self->item_size);
  if (++page->n_items < PAGE_ITEMS)
    return TRUE;
  push_page (self);
  if (self->pushed.length > self->max_pushed)
    return write_page (self, error);
  self->open = page_new (self);
  return TRUE;
}

/* Writes all that has been added. */
gboolean
_weft_printer_finish (WeftPrinter *self, GError **error)
{
  push_page (self);
  while (self->pushed.length > 0)
    if (!write_page (self, error))
      return FALSE;
  return TRUE;
}
