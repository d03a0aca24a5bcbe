/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <string.h>

#include "weft-ghc-open-spans-private.h"

#define START "START "
#define STOP "STOP "
#define MAX_OPEN_SPANS 100000

struct _WeftGhcOpenSpans
{
  GDestroyNotify free_beginning;
  GHashTable *by_name;   /* to a queue of beginnings, the latest last */
  GHashTable *innermost; /* a set of beginnings, by their name and thread */
  guint count;
};

static gboolean
strip_prefix (const WeftSlice *message, const char *prefix, char **rest)
{
  guint length = strlen (prefix);

  if (message->length < length || memcmp (message->data, prefix, length) != 0)
    return FALSE;
  *rest = _weft_slice_dup_text (
      &(WeftSlice){ .data = message->data + length, .length = message->length - length });
  return TRUE;
}

/* For a START or a STOP, the caller gets @name. */
WeftGhcMark
_weft_ghc_parse_mark (const WeftSlice *message, char **name)
{
  if (strip_prefix (message, START, name))
    return WEFT_GHC_MARK_START;
  return strip_prefix (message, STOP, name) ? WEFT_GHC_MARK_STOP : WEFT_GHC_MARK_NONE;
}

/* By the convention of ghc-events-analyze, "7 request" is one of the spans called "request". */
const char *
_weft_ghc_skip_subscript (const char *name)
{
  gsize n_digits = strspn (name, "0123456789");

  return n_digits > 0 && name[n_digits] == ' ' && name[n_digits + 1] != '\0' ? name + n_digits + 1
                                                                             : name;
}

static guint
beginning_hash (gconstpointer data)
{
  const WeftGhcBeginning *beginning = data;

  return g_direct_hash (beginning->namesakes) + beginning->thread;
}

static gboolean
beginning_equal (gconstpointer a, gconstpointer b)
{
  const WeftGhcBeginning *first = a;
  const WeftGhcBeginning *second = b;

  return first->namesakes == second->namesakes && first->thread == second->thread;
}

WeftGhcOpenSpans *
_weft_ghc_open_spans_new (GDestroyNotify free_beginning)
{
  WeftGhcOpenSpans *self = g_new (WeftGhcOpenSpans, 1);

  *self = (WeftGhcOpenSpans){ free_beginning,
                              g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free),
                              g_hash_table_new (beginning_hash, beginning_equal) };
  return self;
}

static void
free_beginning (gpointer self, const char *name, WeftGhcBeginning *beginning)
{
  ((WeftGhcOpenSpans *) self)->free_beginning (beginning);
}

void
_weft_ghc_open_spans_free (WeftGhcOpenSpans *self)
{
  _weft_ghc_open_spans_foreach (self, free_beginning, self);
  g_hash_table_unref (self->by_name);
  g_hash_table_unref (self->innermost);
  g_free (self);
}

gboolean
_weft_ghc_open_spans_is_full (const WeftGhcOpenSpans *self)
{
  return self->count == MAX_OPEN_SPANS;
}

/* Takes @beginning. */
void
_weft_ghc_open_spans_begin (WeftGhcOpenSpans *self, const char *name, WeftGhcBeginning *beginning)
{
  beginning->namesakes = g_hash_table_lookup (self->by_name, name);
  if (beginning->namesakes == NULL)
    {
      beginning->namesakes = g_new0 (GQueue, 1);
      g_hash_table_insert (self->by_name, g_strdup (name), beginning->namesakes);
    }
  beginning->link = (GList){ beginning };
  g_queue_push_tail_link (beginning->namesakes, &beginning->link);
  beginning->outer = g_hash_table_lookup (self->innermost, beginning);
  g_hash_table_add (self->innermost, beginning);
  self->count++;
}

/* Several threads may use one name, and one thread may end what another began. Gives the beginning
 * to the caller, or returns NULL. */
WeftGhcBeginning *
_weft_ghc_open_spans_end (WeftGhcOpenSpans *self, const char *name, guint32 thread)
{
  GQueue *namesakes = g_hash_table_lookup (self->by_name, name);
  WeftGhcBeginning *beginning;

  if (namesakes == NULL)
    return NULL;
  beginning = g_hash_table_lookup (self->innermost,
                                   &(WeftGhcBeginning){ .thread = thread, .namesakes = namesakes });
  if (beginning == NULL)
    beginning = namesakes->tail->data;
  if (beginning->outer != NULL)
    g_hash_table_add (self->innermost, beginning->outer);
  else
    g_hash_table_remove (self->innermost, beginning);
  g_queue_unlink (namesakes, &beginning->link);
  self->count--;
  if (namesakes->length == 0)
    g_hash_table_remove (self->by_name, name);
  return beginning;
}

/* @func may free the beginning. */
void
_weft_ghc_open_spans_foreach (WeftGhcOpenSpans *self, WeftGhcBeginningFunc func, gpointer data)
{
  GHashTableIter iter;
  gpointer name;
  gpointer open;

  for (g_hash_table_iter_init (&iter, self->by_name); g_hash_table_iter_next (&iter, &name, &open);)
    for (GList *link = ((GQueue *) open)->head, *next; link != NULL; link = next)
      {
        next = link->next;
        func (data, name, link->data);
      }
}
