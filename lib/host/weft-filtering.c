/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-error.h"
#include "weft-filtering-private.h"

/* What readers and interpreters share in applying a WeftFilter. */

static guint64
add_up_to_limit (guint64 a, guint64 b)
{
  return a + MIN (b, G_MAXUINT64 - a);
}

/* The filter's range on a recording's own clock. @origin is G_MAXUINT64 while it is not known. */
void
_weft_filter_get_window (WeftFilter *filter, guint64 origin, guint64 *begin, guint64 *end)
{
  weft_filter_get_time_range (filter, begin, end);
  *begin = *begin > 0 ? add_up_to_limit (origin, *begin) : 0;
  *end = add_up_to_limit (origin, *end);
}

gboolean
_weft_filter_has (WeftFilter *filter, WeftFilterKey key)
{
  return weft_filter_get_values (filter, key) != NULL;
}

/* A name passes if it is the thread's or the process's. */
gboolean
_weft_filter_accepts_process (WeftFilter *filter, int pid, const char *name,
                              const char *thread_name)
{
  return weft_filter_accepts_number (filter, WEFT_FILTER_KEY_PID, pid) &&
         (weft_filter_accepts_name (filter, WEFT_FILTER_KEY_COMM, name) ||
          weft_filter_accepts_name (filter, WEFT_FILTER_KEY_COMM, thread_name));
}

/* Fails with @cause if the filter uses @key. */
gboolean
_weft_filter_refuse_key (WeftFilter *filter, WeftFilterKey key, const char *cause, GError **error)
{
  if (!_weft_filter_has (filter, key))
    return TRUE;
  g_set_error_literal (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION, cause);
  return FALSE;
}

/* For what works on records, which do not say whose they are. */
gboolean
_weft_filter_refuse_labels (WeftFilter *filter, GError **error)
{
  return _weft_filter_refuse_key (
             filter, WEFT_FILTER_KEY_LABEL,
             _ ("--label cannot choose records; write a profile or a timeline"), error) &&
         _weft_filter_refuse_key (filter, WEFT_FILTER_KEY_SPAN,
                                  _ ("--span cannot choose records; write a profile or a timeline"),
                                  error) &&
         _weft_filter_refuse_key (
             filter, WEFT_FILTER_KEY_CPU,
             _ ("records cannot be chosen by their processor; write a profile or a timeline"),
             error);
}

/* Whether @wanted stands for @name, which is one of @names. */
static gboolean
means_event (const char *wanted, const char *name, GPtrArray *names)
{
  return g_str_equal (wanted, name) ||
         (g_str_has_prefix (name, wanted) && strchr (":/,", name[strlen (wanted)]) != NULL &&
          !g_ptr_array_find_with_equal_func (names, wanted, g_str_equal, NULL));
}

/* @names are those of all the recording's events. */
gboolean
_weft_filter_accepts_event (WeftFilter *filter, const char *name, GPtrArray *names)
{
  const char *const *wanted = weft_filter_get_values (filter, WEFT_FILTER_KEY_EVENT);

  for (guint i = 0; wanted != NULL && wanted[i] != NULL; i++)
    if (means_event (wanted[i], name, names))
      return TRUE;
  return wanted == NULL;
}

/* Refuses an event that is not among @names, which must end in NULL. */
gboolean
_weft_filter_check_events (WeftFilter *filter, GPtrArray *names, const char *subject,
                           GError **error)
{
  for (const char *const *wanted = weft_filter_get_values (filter, WEFT_FILTER_KEY_EVENT);
       wanted != NULL && *wanted != NULL; wanted++)
    {
      g_autofree char *list = NULL;
      gboolean exists = FALSE;

      for (guint i = 0; i < names->len; i++)
        exists |= means_event (*wanted, names->pdata[i], names);
      if (exists)
        continue;
      list = names->len > 0 ? g_strjoinv (", ", (char **) names->pdata) : g_strdup (_ ("none"));
      g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                   _ ("%s: there is no event “%s”; the recording has %s"), subject, *wanted, list);
      return FALSE;
    }
  return TRUE;
}

/* @name is an activity's or a green thread's, such as "thread LABEL". */
gboolean
_weft_filter_accepts_activity (WeftFilter *filter, const char *name)
{
  return weft_filter_accepts_name (filter, WEFT_FILTER_KEY_LABEL,
                                   g_str_has_prefix (name, "thread ") ? name + strlen ("thread ")
                                                                      : NULL);
}

void
_weft_list_event_left_out (GString *list, const char *name, guint64 n_samples)
{
  g_string_append (list, list->len > 0 ? ", " : "");
  if (n_samples == WEFT_UNCOUNTED)
    g_string_append (list, name);
  else
    g_string_append_printf (
        list, g_dngettext (GETTEXT_PACKAGE, "%s (%llu sample)", "%s (%llu samples)", n_samples),
        name, (unsigned long long) n_samples);
}

void
_weft_explain_event_choice (WeftJob *job, const char *chosen, const char *left_out)
{
  g_autofree char *message = g_strdup_printf (_ ("the output shows the event %s"), chosen);
  g_autofree char *advice = g_strdup_printf (_ ("Choose another with --event: %s."), left_out);
  g_autoptr (WeftNotice) notice =
      weft_notice_new_full ("event-chosen", WEFT_SEVERITY_INFO, 0, -1, message, advice);

  weft_job_add_notice (job, notice);
}

void
_weft_explain_empty_choice (WeftJob *job)
{
  g_autoptr (WeftNotice) notice = weft_notice_new (
      "nothing-chosen", 0, _ ("nothing in the recording passes the filters"), NULL);

  weft_job_add_notice (job, notice);
}
