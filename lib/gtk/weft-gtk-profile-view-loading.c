/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-profile-view-private.h"
#include "weft-gtk-record-list-private.h"

/* How a profile view reads files: a recording, the same one again, or one to compare with. */

/* Below this many bytes, following the green threads does not delay the first picture. */
#define SMALL_SIZE (2 << 20)

static void
load_free (WeftGtkLoad *self)
{
  if (self->host_cancelled != NULL)
    g_source_destroy (self->host_cancelled);
  g_clear_pointer (&self->host_cancelled, g_source_unref);
  _weft_gtk_files_unref (self->files);
  g_clear_pointer (&self->options, g_hash_table_unref);
  g_ptr_array_unref (self->notices);
  g_clear_object (&self->task);
  g_clear_object (&self->cancellable);
  g_clear_object (&self->profile);
  g_clear_object (&self->baseline);
  g_clear_object (&self->job);
  g_clear_error (&self->error);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftGtkLoad, load_free)

static WeftJob *
new_job (const WeftGtkFiles *files, GHashTable *options)
{
  WeftJob *job = weft_job_new ();
  GHashTableIter iter;
  gpointer name;
  gpointer values;

  for (guint i = 0; i < files->files->len; i++)
    {
      g_autoptr (WeftInput) input = weft_input_new_for_file (files->files->pdata[i]);
      g_autofree char *base = _weft_gtk_dup_file_name (files->files->pdata[i]);

      weft_input_set_name (input, base);
      weft_job_add_input (job, input);
    }
  g_hash_table_iter_init (&iter, options);
  while (g_hash_table_iter_next (&iter, &name, &values))
    for (char **value = values; *value != NULL; value++)
      weft_job_add_option (job, name, *value);
  return job;
}

static WeftGtkDetail
choose_details (const WeftGtkLoad *load)
{
  if (load->kind == WEFT_GTK_LOAD_BASELINE)
    return WEFT_GTK_DETAIL_LIFETIMES;
  if (!load->files->can_read_again)
    return WEFT_GTK_DETAIL_LINES | WEFT_GTK_DETAIL_LIFETIMES;
  return load->view->wanted_details |
         (load->files->size < SMALL_SIZE ? WEFT_GTK_DETAIL_LIFETIMES : 0);
}

static void
set_progress (WeftGtkProfileView *self, double progress)
{
  self->progress = progress;
  g_object_notify (G_OBJECT (self), "progress");
}

static void
on_progress (WeftJob *job, GParamSpec *pspec, WeftGtkLoad *load)
{
  if (load->view != NULL)
    set_progress (load->view, weft_job_get_progress (job));
}

static void
announce (WeftGtkProfileView *self)
{
  _weft_gtk_profile_view_refresh (self);
  g_object_notify (G_OBJECT (self), "file");
  g_object_notify (G_OBJECT (self), "loading");
}

static void
add_error (GPtrArray *notices, const char *code, const GError *error)
{
  g_ptr_array_insert (notices, 0,
                      weft_notice_new_full (code, WEFT_SEVERITY_ERROR, 1, 0, error->message, NULL));
}

static void
forget_notice (WeftGtkProfileView *self, const char *code)
{
  for (guint i = self->notices->len; i-- > 0;)
    if (g_str_equal (weft_notice_get_code (self->notices->pdata[i]), code))
      g_ptr_array_remove_index (self->notices, i);
}

static void
warn (WeftGtkProfileView *self, const char *code, const char *message, const char *advice)
{
  forget_notice (self, code);
  g_ptr_array_insert (self->notices, 0,
                      weft_notice_new_full (code, WEFT_SEVERITY_WARNING, 1, -1, message, advice));
}

/* Whether the shown files still hold what is shown. If not, the user is told. */
static gboolean
check_files (WeftGtkProfileView *self)
{
  g_autofree char *name = _weft_gtk_files_dup_changed_name (self->files);
  g_autofree char *message = NULL;

  if (name == NULL)
    return TRUE;
  message = g_strdup_printf (
      _ ("“%s” has changed since it was opened, so the earlier recording is still shown"), name);
  warn (self, "file-changed", message,
        _ ("Source lines, other settings and Export need the file. Open it again to see what it "
           "holds now."));
  _weft_gtk_profile_view_refresh (self);
  return FALSE;
}

static gboolean
is_usable (WeftProfile *profile, const GError *error)
{
  return error == NULL || (weft_error_is_damage (error) && !_weft_gtk_profile_is_empty (profile));
}

/* Both may be NULL. */
static void
set_baseline (WeftGtkProfileView *self, WeftProfile *baseline, WeftGtkFiles *files)
{
  g_clear_pointer (&self->baseline_files, _weft_gtk_files_unref);
  self->baseline_files = files != NULL ? _weft_gtk_files_ref (files) : NULL;
  weft_gtk_state_set_baseline (_weft_gtk_get_state (self), baseline);
  forget_notice (self, "baseline-dropped");
}

/* Options change names and stacks, which a comparison would take for changes of the program. */
static gboolean
outdates_baseline (const WeftGtkLoad *load)
{
  return load->kind == WEFT_GTK_LOAD_AGAIN && load->view->baseline_files != NULL &&
         load->options != load->view->shown_options;
}

static void
renew_baseline (WeftGtkProfileView *self, WeftGtkLoad *load)
{
  g_autofree char *changed = _weft_gtk_files_dup_changed_name (self->baseline_files);

  if (load->baseline != NULL && changed == NULL)
    {
      weft_gtk_state_set_baseline (_weft_gtk_get_state (self), load->baseline);
      return;
    }
  set_baseline (self, NULL, NULL);
  warn (self, "baseline-dropped",
        _ ("the comparison has ended, because its earlier recording cannot be read again with the "
           "new settings"),
        NULL);
}

static void
take_recording (WeftGtkProfileView *self, WeftGtkLoad *load, gboolean is_good)
{
  g_clear_pointer (&self->files, _weft_gtk_files_unref);
  self->files = _weft_gtk_files_ref (load->files);
  g_ptr_array_unref (self->notices);
  self->notices = g_ptr_array_ref (load->notices);
  g_clear_error (&self->failure);
  if (!is_good)
    self->failure = g_error_copy (load->error);
  else if (load->error != NULL)
    add_error (self->notices, "damage", load->error);
  set_baseline (self, NULL, NULL);
  weft_gtk_state_set_profile (_weft_gtk_get_state (self), is_good ? load->profile : NULL);
}

static void
take (WeftGtkProfileView *self, WeftGtkLoad *load)
{
  WeftGtkState *state = _weft_gtk_get_state (self);
  gboolean is_good = is_usable (load->profile, load->error);

  if (load->kind == WEFT_GTK_LOAD_AGAIN && !check_files (self))
    return;
  _weft_gtk_profile_set_files (load->profile, load->files, load->job);
  self->is_taking = TRUE;
  g_object_freeze_notify (G_OBJECT (state));
  if (load->kind == WEFT_GTK_LOAD_RECORDING)
    take_recording (self, load, is_good);
  else if (!is_good || (load->error != NULL && load->kind == WEFT_GTK_LOAD_BASELINE))
    add_error (self->notices, "unread", load->error);
  if (is_good && load->kind == WEFT_GTK_LOAD_AGAIN)
    _weft_gtk_state_replace_profile (state, load->profile);
  if (is_good && outdates_baseline (load))
    renew_baseline (self, load);
  if (is_good && load->kind == WEFT_GTK_LOAD_BASELINE)
    set_baseline (self, load->profile, load->files);
  else if (is_good)
    {
      weft_gtk_state_set_job (state, load->job);
      g_clear_pointer (&self->shown_options, g_hash_table_unref);
      self->shown_options = g_hash_table_ref (load->options);
      self->details = load->details |
                      (_weft_gtk_has_green_threads (load->profile) ? 0 : WEFT_GTK_DETAIL_LIFETIMES);
    }
  g_object_thaw_notify (G_OBJECT (state));
  self->is_taking = FALSE;
  if (is_good && load->kind == WEFT_GTK_LOAD_BASELINE)
    weft_gtk_profile_view_set_page (self, "comparison");
  if (is_good)
    _weft_gtk_profile_view_follow_page (self);
}

static void run (WeftGtkLoad *load);
static void load_again (WeftGtkProfileView *self);

/* Takes @ended. */
static void
conclude (WeftGtkLoad *ended)
{
  g_autoptr (WeftGtkLoad) load = ended;
  g_autoptr (WeftGtkProfileView) self = load->view != NULL ? g_object_ref (load->view) : NULL;

  if (self != NULL && load->is_outdated)
    {
      run (g_steal_pointer (&load));
      return;
    }
  if (g_cancellable_is_cancelled (load->cancellable))
    {
      g_clear_error (&load->error);
      g_cancellable_set_error_if_cancelled (load->cancellable, &load->error);
    }
  if (self != NULL)
    {
      self->load = NULL;
      if (!g_cancellable_is_cancelled (load->cancellable))
        take (self, load);
      /* A change of the options has waited for the baseline, or was cancelled by it. */
      if (load->kind == WEFT_GTK_LOAD_BASELINE && self->load == NULL &&
          self->options != self->shown_options)
        load_again (self);
      announce (self);
      _weft_gtk_profile_view_loaded (self);
    }
  if (load->task != NULL && load->error != NULL)
    g_task_return_error (load->task, g_steal_pointer (&load->error));
  else if (load->task != NULL)
    g_task_return_boolean (load->task, TRUE);
}

static void
run_job (WeftGtkLoad *load, WeftJob *job, WeftProfile *profile, GAsyncReadyCallback callback)
{
  g_signal_connect (job, "notify::progress", G_CALLBACK (on_progress), load);
  weft_job_load_async (job, WEFT_SINK (profile), G_PRIORITY_DEFAULT, load->cancellable, callback,
                       load);
  set_progress (load->view, 0);
}

static void
on_baseline_loaded (GObject *job, GAsyncResult *result, gpointer data)
{
  WeftGtkLoad *load = data;
  g_autoptr (GError) error = NULL;

  weft_job_load_finish (WEFT_JOB (job), result, &error);
  g_signal_handlers_disconnect_by_data (job, load);
  if (!is_usable (load->baseline, error))
    g_clear_object (&load->baseline);
  conclude (load);
}

static void
on_loaded (GObject *job, GAsyncResult *result, gpointer data)
{
  WeftGtkLoad *load = data;
  g_autoptr (WeftJob) next = NULL;

  weft_job_load_finish (WEFT_JOB (job), result, &load->error);
  g_signal_handlers_disconnect_by_data (job, load);
  if (g_cancellable_is_cancelled (load->cancellable) || !is_usable (load->profile, load->error) ||
      !outdates_baseline (load) || !load->view->baseline_files->can_read_again)
    {
      conclude (load);
      return;
    }
  next = new_job (load->view->baseline_files, load->options);
  load->baseline = weft_profile_new_with_flags (WEFT_PROFILE_FLAGS_TIMELINE);
  run_job (load, next, load->baseline, on_baseline_loaded);
}

static void
run (WeftGtkLoad *load)
{
  WeftGtkProfileView *self = load->view;
  gboolean follows_shown =
      load->kind == WEFT_GTK_LOAD_BASELINE && self->files != NULL && self->failure == NULL;

  g_clear_pointer (&load->options, g_hash_table_unref);
  g_clear_object (&load->cancellable);
  g_clear_object (&load->profile);
  g_clear_object (&load->baseline);
  g_clear_object (&load->job);
  g_clear_error (&load->error);
  load->options = g_hash_table_ref (follows_shown ? self->shown_options : self->options);
  load->job = new_job (load->files, load->options);
  load->details = choose_details (load);
  if (load->details & WEFT_GTK_DETAIL_LINES)
    {
      weft_job_add_option (load->job, "lines", "true");
      weft_job_add_option (load->job, "addresses", "true");
    }
  load->cancellable = g_cancellable_new ();
  load->profile = weft_profile_new_with_flags (
      WEFT_PROFILE_FLAGS_TIMELINE |
      (load->details & WEFT_GTK_DETAIL_LIFETIMES ? 0 : WEFT_PROFILE_FLAGS_NO_LIFETIMES));
  load->is_outdated = FALSE;
  run_job (load, load->job, load->profile, on_loaded);
}

static gboolean
on_host_cancelled (GCancellable *cancellable, gpointer data)
{
  WeftGtkLoad *load = data;

  load->is_outdated = FALSE;
  g_cancellable_cancel (load->cancellable);
  return G_SOURCE_REMOVE;
}

void
_weft_gtk_profile_view_abandon_load (WeftGtkProfileView *self)
{
  WeftGtkLoad *load = g_steal_pointer (&self->load);

  if (load == NULL)
    return;
  load->view = NULL;
  g_cancellable_cancel (load->cancellable);
}

/* Takes @files and @task. */
static void
start (WeftGtkProfileView *self, WeftGtkLoadKind kind, WeftGtkFiles *files, GTask *task)
{
  WeftGtkLoad *load = g_new (WeftGtkLoad, 1);

  *load =
      (WeftGtkLoad){ .view = self,
                     .kind = kind,
                     .files = files,
                     .notices = g_ptr_array_new_with_free_func ((GDestroyNotify) weft_notice_unref),
                     .task = task };
  if (task != NULL && g_task_get_cancellable (task) != NULL)
    {
      load->host_cancelled = g_cancellable_source_new (g_task_get_cancellable (task));
      g_source_set_callback (load->host_cancelled, G_SOURCE_FUNC (on_host_cancelled), load, NULL);
      g_source_attach (load->host_cancelled, g_task_get_context (task));
    }
  _weft_gtk_profile_view_abandon_load (self);
  self->load = load;
  run (load);
  announce (self);
}

/* For a change of the options. */
static void
load_again (WeftGtkProfileView *self)
{
  if (self->load != NULL)
    {
      if (self->load->kind == WEFT_GTK_LOAD_BASELINE || !self->load->files->can_read_again ||
          g_cancellable_is_cancelled (self->load->cancellable))
        return;
      self->load->is_outdated = TRUE;
      g_cancellable_cancel (self->load->cancellable);
      return;
    }
  if (self->files == NULL || !self->files->can_read_again)
    return;
  if (self->failure != NULL)
    start (self, WEFT_GTK_LOAD_RECORDING,
           _weft_gtk_files_new ((GFile **) self->files->files->pdata, self->files->files->len),
           NULL);
  else if (check_files (self))
    start (self, WEFT_GTK_LOAD_AGAIN, _weft_gtk_files_ref (self->files), NULL);
}

/* A load that runs is left to end, since that asks again. */
void
_weft_gtk_profile_view_need (WeftGtkProfileView *self, WeftGtkDetail details)
{
  if (_weft_gtk_get_selection (self) == NULL || _weft_gtk_profile_view_is_opening (self))
    return;
  self->wanted_details |= details;
  if (self->load == NULL && (self->wanted_details & ~self->details) != 0)
    load_again (self);
}

static WeftGtkDetail
get_page_details (WeftGtkProfileView *self)
{
  const char *page = weft_gtk_profile_view_get_page (self);

  if (g_str_equal (page, "summary") || g_str_equal (page, "comparison"))
    return WEFT_GTK_DETAIL_LIFETIMES;
  return g_str_equal (page, "source") ? WEFT_GTK_DETAIL_LINES : 0;
}

void
_weft_gtk_profile_view_follow_page (WeftGtkProfileView *self)
{
  _weft_gtk_profile_view_need (self, get_page_details (self));
}

static GTask *
new_task (WeftGtkProfileView *self, gpointer tag, GCancellable *cancellable,
          GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task;

  /* A task would keep the view from going with its window, and so from cancelling. */
  if (callback == NULL && cancellable == NULL)
    return NULL;
  task = g_task_new (self, cancellable, callback, user_data);
  g_task_set_source_tag (task, tag);
  g_task_set_check_cancellable (task, FALSE);
  return task;
}

/**
 * weft_gtk_profile_view_load_async:
 * @self: the view
 * @files: (array length=n_files): recordings, which are put on one timeline
 * @n_files: how many; at least one
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async) (nullable): called when the files have been read
 * @user_data: data for @callback
 *
 * Loads files and shows them. The view itself shows the progress, a button that cancels, and what
 * went wrong. If the loading is cancelled, it goes back to what it showed before.
 *
 * Since: 1.1
 */
void
weft_gtk_profile_view_load_async (WeftGtkProfileView *self, GFile **files, guint n_files,
                                  GCancellable *cancellable, GAsyncReadyCallback callback,
                                  gpointer user_data)
{
  g_return_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self) && n_files > 0);

  self->wanted_details = get_page_details (self) & WEFT_GTK_DETAIL_LINES;
  start (self, WEFT_GTK_LOAD_RECORDING, _weft_gtk_files_new (files, n_files),
         new_task (self, weft_gtk_profile_view_load_async, cancellable, callback, user_data));
}

/**
 * weft_gtk_profile_view_load_finish:
 * @self: the view
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [method@ProfileView.load_async]. After damage the view shows what was readable, and
 * `weft_error_is_damage` holds for the error.
 *
 * Returns: whether all was read and was sound
 *
 * Since: 1.1
 */
gboolean
weft_gtk_profile_view_load_finish (WeftGtkProfileView *self, GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_task_is_valid (result, self), FALSE);

  return g_task_propagate_boolean (G_TASK (result), error);
}

/**
 * weft_gtk_profile_view_compare_async:
 * @self: the view
 * @files: (array length=n_files): the files of an earlier recording
 * @n_files: how many; at least one
 * @cancellable: (nullable): a cancellable
 * @callback: (scope async) (nullable): called when the files have been read
 * @user_data: data for @callback
 *
 * Loads files as the state's [property@State:baseline], and shows what has changed since. It
 * cancels any other loading.
 *
 * Since: 1.1
 */
void
weft_gtk_profile_view_compare_async (WeftGtkProfileView *self, GFile **files, guint n_files,
                                     GCancellable *cancellable, GAsyncReadyCallback callback,
                                     gpointer user_data)
{
  g_return_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self) && n_files > 0);

  start (self, WEFT_GTK_LOAD_BASELINE, _weft_gtk_files_new (files, n_files),
         new_task (self, weft_gtk_profile_view_compare_async, cancellable, callback, user_data));
}

/**
 * weft_gtk_profile_view_compare_finish:
 * @self: the view
 * @result: the result given to the callback
 * @error: return location for an error
 *
 * Ends [method@ProfileView.compare_async].
 *
 * Returns: whether all was read and was sound
 *
 * Since: 1.1
 */
gboolean
weft_gtk_profile_view_compare_finish (WeftGtkProfileView *self, GAsyncResult *result,
                                      GError **error)
{
  return weft_gtk_profile_view_load_finish (self, result, error);
}

/**
 * weft_gtk_profile_view_get_loading:
 * @self: the view
 *
 * Gets [property@ProfileView:loading].
 *
 * Returns: whether files are being read
 *
 * Since: 1.1
 */
gboolean
weft_gtk_profile_view_get_loading (WeftGtkProfileView *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self), FALSE);

  return self->load != NULL;
}

/**
 * weft_gtk_profile_view_get_progress:
 * @self: the view
 *
 * Gets [property@ProfileView:progress].
 *
 * Returns: the share that has been read
 *
 * Since: 1.1
 */
double
weft_gtk_profile_view_get_progress (WeftGtkProfileView *self)
{
  g_return_val_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self), 0);

  return self->progress;
}

/**
 * weft_gtk_profile_view_dup_files:
 * @self: the view
 *
 * Lists the files that are shown or being loaded. There are none if the view was given its profile.
 *
 * Returns: (transfer container) (element-type GFile): the files
 *
 * Since: 1.1
 */
GPtrArray *
weft_gtk_profile_view_dup_files (WeftGtkProfileView *self)
{
  const WeftGtkFiles *files;

  g_return_val_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self), NULL);

  files = _weft_gtk_profile_view_is_opening (self) ? self->load->files : self->files;
  return files != NULL ? g_ptr_array_copy (files->files, (GCopyFunc) (GCallback) g_object_ref, NULL)
                       : g_ptr_array_new ();
}

/**
 * weft_gtk_profile_view_get_option:
 * @self: the view
 * @name: the name of a job's option
 *
 * Gets what [method@ProfileView.set_option] has set.
 *
 * Returns: (nullable) (array zero-terminated=1) (element-type filename): the values, or %NULL
 *
 * Since: 1.1
 */
const char *const *
weft_gtk_profile_view_get_option (WeftGtkProfileView *self, const char *name)
{
  g_return_val_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self) && name != NULL, NULL);

  return g_hash_table_lookup (self->options, name);
}

static void
copy_option (gpointer name, gpointer values, gpointer options)
{
  g_hash_table_insert (options, g_strdup (name), g_strdupv (values));
}

/**
 * weft_gtk_profile_view_set_option:
 * @self: the view
 * @name: the name of a job's option, such as `inline`, `debug-dir` or `source-dir`
 * @values: (nullable) (array zero-terminated=1) (element-type filename): its values, or none
 *
 * Sets an option for the jobs that the view runs; see [method@Weft.Job.add_option]. Files that are
 * shown are read again, and what is selected stays so. So are those of
 * [method@ProfileView.compare_async]; if they cannot be, the comparison ends.
 *
 * Since: 1.1
 */
void
weft_gtk_profile_view_set_option (WeftGtkProfileView *self, const char *name,
                                  const char *const *values)
{
  const char *const *old = weft_gtk_profile_view_get_option (self, name);
  gboolean has_values = values != NULL && values[0] != NULL;
  g_autoptr (GHashTable) earlier = NULL;

  g_return_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self) && name != NULL);

  if (old != NULL ? has_values && g_strv_equal (old, values) : !has_values)
    return;
  earlier = self->options;
  self->options = g_hash_table_new_similar (earlier);
  g_hash_table_foreach (earlier, copy_option, self->options);
  if (has_values)
    g_hash_table_insert (self->options, g_strdup (name), g_strdupv ((char **) values));
  else
    g_hash_table_remove (self->options, name);
  load_again (self);
}

/**
 * weft_gtk_profile_view_create_job:
 * @self: the view
 * @selection_only: whether to keep only the selected time and tracks
 *
 * Makes a job that reads the shown files with the view's options, to export them. It keeps only
 * the event that is shown. Focusing, hiding and folding do not carry over. An archive takes no
 * filter, so give the job an empty one for that.
 *
 * Returns: (transfer full) (nullable): the job, or %NULL if no files are shown, or if they have
 *   changed since they were opened, which the view then tells the user
 *
 * Since: 1.1
 */
WeftJob *
weft_gtk_profile_view_create_job (WeftGtkProfileView *self, gboolean selection_only)
{
  WeftJob *job;

  g_return_val_if_fail (WEFT_GTK_IS_PROFILE_VIEW (self), NULL);

  if (self->files == NULL || _weft_gtk_get_selection (self) == NULL ||
      _weft_gtk_profile_view_is_opening (self) || !check_files (self))
    return NULL;
  job = new_job (self->files, self->options);
  _weft_gtk_filter_job (job, _weft_gtk_get_selection (self), selection_only);
  return job;
}
