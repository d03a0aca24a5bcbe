/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-export-private.h"
#include "weft-exporters-private.h"
#include "weft-names-private.h"
#include "weft-printer-private.h"

/* One line for each distinct stack: "process;root;…;leaf WEIGHT". A line has only names, so what
 * reads alike is added up. */

typedef struct
{
  const WeftExport *export;
  const GString **frame_names;
  WeftNames names;
} Folder;

static guint
intern (Folder *self, const WeftItem *item)
{
  g_autofree char *printable = _weft_dup_printable (item->name);

  return _weft_names_intern (&self->names, g_strdelimit (printable, ";", ':'));
}

/* Returns, for each frame, the first that has the same name. */
static guint *
name_frames (Folder *self)
{
  const WeftProfile *profile = self->export->profile;
  g_autofree guint *firsts = g_new (guint, profile->frames->len);
  guint *stand_ins = g_new (guint, profile->frames->len);

  for (guint id = 0; id < profile->frames->len; id++)
    {
      guint n_known = self->names.strings->len;
      guint name = intern (self, &_weft_profile_get_frame_function (profile, id)->item);

      if (name == n_known)
        firsts[name] = id;
      stand_ins[id] = firsts[name];
      self->frame_names[id] = _weft_names_get (&self->names, name);
    }
  return stand_ins;
}

/* A process without a name, as from folded stacks that were read, adds no root. */
static void
print_line (gconstpointer data, guint worker, gconstpointer items, guint n_items, WeftText *text)
{
  const Folder *self = data;
  const WeftGroup *group = items;
  const GString *root = _weft_names_get (&self->names, group->track_key);

  _weft_text_add_len (text, root->str, root->len);
  _weft_text_add_len (text, ";", root->len > 0);
  for (guint i = _weft_row_length (group->frames); i > 0; i--)
    {
      const GString *name = self->frame_names[_weft_row_get (group->frames, i - 1)];
      char *out = _weft_text_extend (text, name->len + 1);

      memcpy (out, name->str, name->len);
      out[name->len] = i > 1 ? ';' : ' ';
    }
  _weft_text_add_decimal (text, self->export->by_period ? group->period : group->count);
  _weft_text_add (text, "\n");
}

static gboolean
write_lines (const Folder *self, WeftGroups *groups, GError **error)
{
  g_autoptr (WeftPrinter) printer =
      _weft_printer_new (self->export, self->export->stream, sizeof (WeftGroup), print_line, self);
  WeftGroup group;

  while (weft_private_groups_next (groups, &group))
    if (!_weft_printer_add (printer, &group, error))
      return FALSE;
  return _weft_printer_finish (printer, error);
}

static gboolean
write_profile (const WeftExport *export, GError **error)
{
  const GPtrArray *tracks = export->profile->tracks;
  g_autoptr (WeftSelection) selection = weft_profile_select (export->profile);
  g_auto (WeftGroups) groups = { 0 };
  g_autofree const GString **frame_names = g_new (const GString *, export->profile->frames->len);
  g_autofree guint *process_names = g_new (guint, tracks->len);
  g_autofree guint *stand_ins = NULL;
  Folder self = { export, frame_names };
  gboolean written;

  if (weft_selection_get_event (selection) == NULL)
    return _weft_export_refuse_samples (export, error);
  _weft_names_init (&self.names);
  stand_ins = name_frames (&self);
  for (guint id = 0; id < tracks->len; id++)
    process_names[id] = intern (&self, &WEFT_TRACK (tracks->pdata[id])->process->item);
  weft_private_groups_init (&groups, selection, stand_ins, process_names);
  written = write_lines (&self, &groups, error);
  _weft_names_clear (&self.names);
  return written;
}

gboolean
_weft_write_folded (WeftJob *job, GOutputStream *stream, GCancellable *cancellable, GError **error)
{
  return _weft_export_profile (job, WEFT_PROFILE_FLAGS_ONE_EVENT | WEFT_PROFILE_FLAGS_SAMPLES_ONLY,
                               write_profile, stream, cancellable, error);
}
