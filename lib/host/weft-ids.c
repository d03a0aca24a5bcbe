/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-error.h"
#include "weft-ids-private.h"

/* The messages are for whoever wrote the importer, so they name the Sink's methods. */
static const char *const methods[WEFT_N_ID_KINDS] = { "add_event", "add_process", "add_track",
                                                      "add_frame", "add_stack",   "add_counter" };

gboolean
_weft_ids_refuse (WeftIdKind kind, guint id, GError **error)
{
  g_set_error (error, WEFT_ERROR, WEFT_ERROR_FAILED, _ ("the id %u was used before %s declared it"),
               id, methods[kind]);
  return FALSE;
}

/* A process or a track may be declared again, which renames it. */
gboolean
_weft_ids_declare (WeftIds *self, WeftIdKind kind, guint id, GError **error)
{
  if (id == self->counts[kind])
    self->counts[kind]++;
  else if (id > self->counts[kind] || (kind != WEFT_ID_PROCESS && kind != WEFT_ID_TRACK))
    {
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_FAILED,
                   _ ("%s was given the id %u, but ids count from 0 and the next is %u"),
                   methods[kind], id, self->counts[kind]);
      return FALSE;
    }
  return TRUE;
}

gboolean
_weft_ids_declare_stack (WeftIds *self, guint id, const guint *frames, guint n_frames,
                         GError **error)
{
  guint greatest = 0;

  if (n_frames == 0)
    {
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_FAILED, _ ("the stack %u has no frames"), id);
      return FALSE;
    }
  for (guint i = 0; i < n_frames; i++)
    greatest = MAX (greatest, frames[i]);
  return _weft_ids_check (self, WEFT_ID_FRAME, greatest, error) &&
         _weft_ids_declare (self, WEFT_ID_STACK, id, error);
}

/* Checks the stacks of its waits. */
gboolean
_weft_ids_check_lifetime (const WeftIds *self, WeftLifetime *lifetime, GError **error)
{
  for (guint i = 0; i < weft_lifetime_get_n_waits (lifetime); i++)
    {
      const char *reason;
      const char *waker;
      guint64 count;
      int stack;

      weft_lifetime_get_wait (lifetime, i, &reason, &waker, &stack, &count);
      if (!_weft_ids_check_optional (self, WEFT_ID_STACK, stack, error))
        return FALSE;
    }
  return TRUE;
}
