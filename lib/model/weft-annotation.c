/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "weft-annotation-private.h"
#include "weft-arrays-private.h"
#include "weft-disassembler-private.h"
#include "weft-list-private.h"
#include "weft-source-search-private.h"

#define MAX_SOURCE_SIZE (64 << 20)

/**
 * WeftAnnotation:
 *
 * A function's source lines and instructions, each with its cost.
 *
 * Load the profile with the job's option `addresses`, and with `lines` if the binary may be
 * missing. Source files are looked for by the options `source-map` (`OLD=NEW`, for the start of a
 * path) and `source-dir`, then where they were when the program was built, and then through
 * debuginfod.
 *
 * Since: 1.1
 */
G_DEFINE_FINAL_TYPE (WeftAnnotation, weft_annotation, G_TYPE_OBJECT)

typedef struct
{
  GFile *file;
  char *text;
} Source;

static void
source_free (gpointer data)
{
  g_clear_object (&((Source *) data)->file);
  g_free (((Source *) data)->text);
  g_free (data);
}

static void
weft_annotation_finalize (GObject *object)
{
  WeftAnnotation *self = WEFT_ANNOTATION (object);

  g_ptr_array_unref (self->lines);
  g_ptr_array_unref (self->instructions);
  g_hash_table_unref (self->sources);
  g_ptr_array_unref (self->notices);

  G_OBJECT_CLASS (weft_annotation_parent_class)->finalize (object);
}

static void
weft_annotation_class_init (WeftAnnotationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = weft_annotation_finalize;
}

static void
weft_annotation_init (WeftAnnotation *self)
{
  self->lines = g_ptr_array_new_with_free_func (g_object_unref);
  self->instructions = g_ptr_array_new_with_free_func (g_object_unref);
  self->sources = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, source_free);
  self->notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref);
}

/* Takes @message. */
static void
warn (WeftAnnotation *self, const char *code, char *message, const char *advice)
{
  g_ptr_array_add (self->notices, weft_notice_new (code, 0, message, advice));
  g_free (message);
}

static void
instruction_clear (gpointer data)
{
  g_free (((WeftInstruction *) data)->text);
  g_ptr_array_unref (((WeftInstruction *) data)->frames);
}

static GArray *
disassemble (WeftAnnotation *self, WeftSelection *selection, WeftFunction *function, WeftJob *job,
             WeftCodeOrigin *origin, GCancellable *cancellable)
{
  GArray *instructions = _weft_array_new (sizeof (WeftInstruction), instruction_clear);
  g_autoptr (GArray) addresses = _weft_list_addresses (selection, function, FALSE);
  g_autoptr (GArray) starts = _weft_list_addresses (selection, function, TRUE);
  const WeftDisassemblerInterface *disassembler = _weft_find_disassembler (job);
  g_autoptr (GError) error = NULL;

  if (addresses->len == 0 || disassembler == NULL || weft_function_get_library (function) == NULL)
    warn (self, "no-instructions",
          g_strdup_printf (_ ("the profile has no addresses in %s"), function->item.name), NULL);
  else if (!disassembler->disassemble (job, function->frame, addresses, starts, instructions,
                                       origin, cancellable, &error))
    warn (self, "no-instructions", g_strdup (error->message), NULL);
  return instructions;
}

static void
read_source (WeftAnnotation *self, Source *source, const char *path, const char *build_id,
             WeftJob *job, const char *binary, GCancellable *cancellable)
{
  gboolean is_download;
  g_autoptr (GFile) file = _weft_find_source (job, path, build_id, &is_download, cancellable);
  g_autofree char *content = NULL;
  GStatBuf status;
  GStatBuf built;
  gsize size;

  if (file == NULL || g_stat (g_file_peek_path (file), &status) != 0)
    {
      warn (self, "no-source", g_strdup_printf (_ ("the source file %s was not found"), path),
            _ ("Give its folder with --source-dir, or set DEBUGINFOD_URLS."));
      return;
    }
  if (status.st_size > MAX_SOURCE_SIZE ||
      !g_file_load_contents (file, cancellable, &content, &size, NULL, NULL))
    {
      warn (
          self, "no-source",
          g_strdup_printf (_ ("the source file %s cannot be read, or has more than 64 MiB"), path),
          NULL);
      return;
    }
  if (!is_download && binary != NULL && g_stat (binary, &built) == 0 &&
      status.st_mtime > built.st_mtime)
    warn (self, "newer-source",
          g_strdup_printf (_ ("%s is newer than the binary, so its lines may have moved"),
                           g_file_peek_path (file)),
          NULL);
  *source = (Source){ g_steal_pointer (&file), g_utf8_make_valid (content, (gssize) size) };
}

/* A large function has code from hundreds of headers, so only the files with a cost are read. */
static void
read_sources (WeftAnnotation *self, WeftFunction *function, WeftJob *job,
              const WeftCodeOrigin *origin, GCancellable *cancellable)
{
  for (guint i = 0; i < self->lines->len; i++)
    {
      const char *path = weft_cost_get_source_file (self->lines->pdata[i]);
      Source *source;

      if (weft_cost_get_total_samples (self->lines->pdata[i]) == 0 ||
          g_hash_table_contains (self->sources, path))
        continue;
      g_hash_table_insert (self->sources, g_strdup (path), source = g_new0 (Source, 1));
      read_source (self, source, path, weft_frame_get_build_id (function->frame), job, origin->path,
                   cancellable);
    }
  if (g_hash_table_size (self->sources) == 0)
    warn (self, "no-lines",
          g_strdup_printf (_ ("the source lines of %s are not known"), function->item.name),
          origin->advice_on_lines);
}

/**
 * weft_annotation_new:
 * @selection: the samples to show
 * @function: one of the profile's functions
 * @job: the job that the profile was loaded from, whose options say where to search
 * @cancellable: (nullable): a cancellable
 * @error: return location for an error
 *
 * Reads a function's code and its source files, and adds the selected samples up by line and by
 * instruction. What cannot be found gives a notice, so this fails only if it is cancelled.
 *
 * Returns: (transfer full): the annotation
 *
 * Since: 1.1
 */
WeftAnnotation *
weft_annotation_new (WeftSelection *selection, WeftFunction *function, WeftJob *job,
                     GCancellable *cancellable, GError **error)
{
  g_autoptr (WeftAnnotation) self = NULL;
  g_autoptr (GArray) instructions = NULL;
  WeftCodeOrigin origin = { NULL };

  g_return_val_if_fail (_weft_selection_owns (selection, FUNCTION, function) && WEFT_IS_JOB (job),
                        NULL);

  self = g_object_new (WEFT_TYPE_ANNOTATION, NULL);
  instructions = disassemble (self, selection, function, job, &origin, cancellable);
  _weft_annotation_add_up (self, selection, function, instructions);
  read_sources (self, function, job, &origin, cancellable);
  g_free (origin.path);
  return g_cancellable_set_error_if_cancelled (cancellable, error) ? NULL : g_steal_pointer (&self);
}

static void
annotate_in_thread (GTask *task, gpointer unused, gpointer data, GCancellable *cancellable)
{
  const GPtrArray *arguments = data;
  GError *error = NULL;
  WeftAnnotation *self = weft_annotation_new (arguments->pdata[0], arguments->pdata[1],
                                              arguments->pdata[2], cancellable, &error);

  if (self != NULL)
    g_task_return_pointer (task, self, g_object_unref);
  else
    g_task_return_error (task, error);
}

/**
 * weft_annotation_new_async:
 * @selection: the samples to show
 * @function: one of the profile's functions
 * @job: the job that the profile was loaded from, whose options say where to search
 * @io_priority: the priority of the callback
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async): called when the operation ends
 * @user_data: data for @callback
 *
 * Starts [ctor@Weft.Annotation.new] in a thread.
 *
 * Since: 1.1
 */
void
weft_annotation_new_async (WeftSelection *selection, WeftFunction *function, WeftJob *job,
                           int io_priority, GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data)
{
  g_autoptr (GTask) task = NULL;
  GPtrArray *arguments;

  g_return_if_fail (_weft_selection_owns (selection, FUNCTION, function) && WEFT_IS_JOB (job));

  arguments = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_add (arguments, g_object_ref (selection));
  g_ptr_array_add (arguments, g_object_ref (function));
  g_ptr_array_add (arguments, g_object_ref (job));
  task = g_task_new (NULL, cancellable, callback, user_data);
  g_task_set_source_tag (task, weft_annotation_new_async);
  g_task_set_priority (task, io_priority);
  g_task_set_task_data (task, arguments, (GDestroyNotify) g_ptr_array_unref);
  g_task_run_in_thread (task, annotate_in_thread);
}

/**
 * weft_annotation_new_finish:
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [func@Weft.Annotation.new_async].
 *
 * Returns: (transfer full): the annotation
 *
 * Since: 1.1
 */
WeftAnnotation *
weft_annotation_new_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, NULL), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}

/**
 * weft_annotation_list_lines:
 * @self: the annotation
 *
 * Lists the source lines that have code, by file and line. A line's total includes what it called
 * and what was inlined there. Inlined code has rows of its own, named after the function that it
 * came from.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost]
 *
 * Since: 1.1
 */
GListModel *
weft_annotation_list_lines (WeftAnnotation *self)
{
  g_return_val_if_fail (WEFT_IS_ANNOTATION (self), NULL);

  return _weft_list_new_take (WEFT_TYPE_COST, g_ptr_array_ref (self->lines));
}

/**
 * weft_annotation_list_instructions:
 * @self: the annotation
 *
 * Lists the instructions in the order of their addresses. A row's name is the instruction's text,
 * and its frame says where the instruction came from. The total of a call includes the callee.
 *
 * Returns: (transfer full): a list of [class@Weft.Cost], which is empty if the code was not found
 *
 * Since: 1.1
 */
GListModel *
weft_annotation_list_instructions (WeftAnnotation *self)
{
  g_return_val_if_fail (WEFT_IS_ANNOTATION (self), NULL);

  return _weft_list_new_take (WEFT_TYPE_COST, g_ptr_array_ref (self->instructions));
}

/**
 * weft_annotation_get_file:
 * @self: the annotation
 * @path: the source file of one of the lines
 *
 * Gets where a source file was found.
 *
 * Returns: (transfer none) (nullable): the file
 *
 * Since: 1.1
 */
GFile *
weft_annotation_get_file (WeftAnnotation *self, const char *path)
{
  const Source *source;

  g_return_val_if_fail (WEFT_IS_ANNOTATION (self) && path != NULL, NULL);

  source = g_hash_table_lookup (self->sources, path);
  return source != NULL ? source->file : NULL;
}

/**
 * weft_annotation_get_text:
 * @self: the annotation
 * @path: the source file of one of the lines
 *
 * Gets the content of a source file.
 *
 * Returns: (nullable): its text, made valid UTF-8, or %NULL if it was not found
 *
 * Since: 1.1
 */
const char *
weft_annotation_get_text (WeftAnnotation *self, const char *path)
{
  const Source *source;

  g_return_val_if_fail (WEFT_IS_ANNOTATION (self) && path != NULL, NULL);

  source = g_hash_table_lookup (self->sources, path);
  return source != NULL ? source->text : NULL;
}

/**
 * weft_annotation_get_notices:
 * @self: the annotation
 *
 * Lists what was not found, and the sources that are newer than their binary.
 *
 * Returns: (transfer none) (element-type WeftNotice): the notices
 *
 * Since: 1.1
 */
GPtrArray *
weft_annotation_get_notices (WeftAnnotation *self)
{
  g_return_val_if_fail (WEFT_IS_ANNOTATION (self), NULL);

  return self->notices;
}
