/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-perf-advice-private.h"

#define FEATURE_VERSION 5
#define TYPE_SOFTWARE 1
#define CONFIG_TASK_CLOCK 1

static void
learn_event (WeftRecordedWith *self, WeftPerfEvent *event)
{
  g_autoptr (GVariant) attr = weft_perf_event_describe (event);
  guint64 stack_size = 0;

  if (event->sample_type & WEFT_SAMPLE_STACK_USER)
    g_variant_lookup (attr, "sample_stack_user", "t", &stack_size);
  self->stack_size = MAX (self->stack_size, stack_size);
  self->max_stack = MAX (self->max_stack, event->max_stack);
  self->has_branch_stacks |= (event->branch_sample_type & WEFT_BRANCH_CALL_STACK) != 0;
  self->has_cpu_clock |= event->type == TYPE_SOFTWARE && event->config <= CONFIG_TASK_CLOCK;
}

void
_weft_recorded_with_init (WeftRecordedWith *self, WeftPerfHeader *header)
{
  g_autofree char *version = _weft_perf_header_dup_text (header, FEATURE_VERSION);
  gboolean is_by_weft = version != NULL && g_str_has_prefix (version, "weft ");

  *self = (WeftRecordedWith){ .is_by_weft = is_by_weft,
                              .tool = is_by_weft ? "weft record" : "perf record" };
  self->words = _weft_perf_header_dup_words (header);
  for (guint i = 0; i < header->events->len; i++)
    learn_event (self, header->events->pdata[i]);
}

void
_weft_recorded_with_clear (WeftRecordedWith *self)
{
  g_clear_pointer (&self->words, g_strfreev);
}

/* Whether a word of the command line begins with @flag. */
gboolean
_weft_recorded_with_flag (const WeftRecordedWith *self, const char *flag)
{
  for (char **word = self->words; *word != NULL; word++)
    if (g_str_has_prefix (*word, flag))
      return TRUE;
  return FALSE;
}

char *
_weft_advise_on_losses (const WeftRecordedWith *self)
{
  gboolean may_have_size = self->is_by_weft || _weft_recorded_with_flag (self, "-m") ||
                           _weft_recorded_with_flag (self, "--mmap-pages");

  return g_strdup_printf (may_have_size
                              ? _ ("Record at a lower rate (%s -F), or with a larger buffer.")
                              : _ ("Record with a larger buffer (%s -m 1024), or at a lower rate."),
                          self->tool);
}
