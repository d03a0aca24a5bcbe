/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-archive-private.h"

/* Puts the recordings of an archive in its place, for jobs and readers. */

#define PERF_ARCHIVE_EXTENSION ".tar.bz2"

static gboolean
load_symbols (WeftSymbolFiles *into, GFile *file, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftInput) input = weft_input_new_for_file (file);
  g_autoptr (WeftArchive) archive = _weft_archive_unpack (input, cancellable, error);

  if (archive == NULL)
    return FALSE;
  _weft_symbol_files_add_all (into, _weft_archive_get_symbols (archive));
  if (weft_archive_get_damage (archive) != NULL)
    g_propagate_error (error, g_error_copy (weft_archive_get_damage (archive)));
  return weft_archive_get_damage (archive) == NULL;
}

/* `perf archive NAME` writes NAME.tar.bz2. */
static void
look_beside (WeftInput *input, GCancellable *cancellable)
{
  GFile *file = weft_input_get_file (input);
  g_autofree char *uri = file != NULL ? g_file_get_uri (file) : NULL;
  g_autofree char *longer = uri != NULL ? g_strconcat (uri, PERF_ARCHIVE_EXTENSION, NULL) : NULL;
  g_autoptr (GFile) archive = longer != NULL ? g_file_new_for_uri (longer) : NULL;
  g_autoptr (WeftSymbolFiles) symbols = NULL;

  if (archive == NULL ||
      g_file_query_file_type (archive, G_FILE_QUERY_INFO_NONE, cancellable) != G_FILE_TYPE_REGULAR)
    return;
  symbols = _weft_symbol_files_new_lazy (load_symbols, archive);
  _weft_input_set_symbols (input, WEFT_SYMBOLS_BESIDE, symbols);
}

/* Sets @archive, to NULL for any other input. */
static gboolean
unpack_if_archive (WeftInput *input, WeftArchive **archive, GCancellable *cancellable,
                   GError **error)
{
  GError *failure = NULL;

  if (weft_archive_recognizes (input, cancellable, &failure))
    *archive = _weft_archive_unpack (input, cancellable, &failure);
  else
    look_beside (input, cancellable);
  if (failure != NULL)
    g_propagate_error (error, failure);
  return failure == NULL;
}

static void
note_damage (WeftJob *job, const GError *fault, GError **damage)
{
  g_autoptr (WeftNotice) notice =
      weft_notice_new_full ("damage", WEFT_SEVERITY_ERROR, 0, -1, fault->message, NULL);

  weft_job_add_notice (job, notice);
  if (*damage == NULL)
    *damage = g_error_copy (fault);
}

/* The job's inputs, with each archive's recordings in its place. An archive that has only symbols
 * serves the recordings that are in none. Sets @damage for the first damaged archive. */
GPtrArray *
_weft_job_unpack_inputs (WeftJob *job, GError **damage, GCancellable *cancellable, GError **error)
{
  GPtrArray *given = weft_job_get_inputs (job);
  g_autoptr (GPtrArray) inputs = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (WeftSymbolFiles) loose_symbols = _weft_symbol_files_new ();

  for (guint i = 0; i < given->len; i++)
    {
      WeftInput *input = given->pdata[i];
      g_autoptr (WeftArchive) archive = NULL;
      g_autoptr (GList) symbols = NULL;
      GPtrArray *recordings;

      if (!unpack_if_archive (input, &archive, cancellable, error))
        return NULL;
      if (archive == NULL)
        {
          WeftSymbolFiles *own = _weft_input_get_symbols (input, WEFT_SYMBOLS_ARCHIVED);

          /* An annotation needs them after the input has been closed. */
          _weft_input_set_symbols (input, WEFT_SYMBOLS_ARCHIVED, own != NULL ? own : loose_symbols);
          g_ptr_array_add (inputs, g_object_ref (input));
          continue;
        }
      recordings = weft_archive_get_recordings (archive);
      symbols = _weft_symbol_files_list (_weft_archive_get_symbols (archive));
      if (recordings->len == 0 && (symbols == NULL || (inputs->len == 0 && i + 1 == given->len)))
        {
          _weft_archive_refuse (archive, input, error);
          return NULL;
        }
      if (recordings->len == 0)
        _weft_symbol_files_add_all (loose_symbols, _weft_archive_get_symbols (archive));
      _weft_input_set_symbols (input, WEFT_SYMBOLS_ARCHIVED, _weft_archive_get_symbols (archive));
      for (guint j = 0; j < recordings->len; j++)
        _weft_input_set_symbols (recordings->pdata[j], WEFT_SYMBOLS_ARCHIVED,
                                 _weft_archive_get_symbols (archive));
      g_ptr_array_extend (inputs, recordings, (GCopyFunc) (GCallback) g_object_ref, NULL);
      if (weft_archive_get_damage (archive) != NULL)
        note_damage (job, weft_archive_get_damage (archive), damage);
    }
  return g_steal_pointer (&inputs);
}

/* A reference to @input, or to the one recording that it holds if it is an archive. */
WeftInput *
_weft_input_unpack_one (WeftInput *input, GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftArchive) archive = NULL;
  GPtrArray *recordings;

  if (!unpack_if_archive (input, &archive, cancellable, error))
    return NULL;
  if (archive == NULL)
    return g_object_ref (input);
  recordings = weft_archive_get_recordings (archive);
  if (recordings->len == 1)
    return g_object_ref (recordings->pdata[0]);
  if (recordings->len == 0)
    _weft_archive_refuse (archive, input, error);
  else
    g_set_error (
        error, WEFT_ERROR, WEFT_ERROR_UNSUPPORTED,
        _ ("%s: this archive has several recordings; Weft.Archive gives an input for each"),
        weft_input_get_name (input));
  return NULL;
}
