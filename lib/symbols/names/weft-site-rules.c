/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-locks-private.h"
#include "weft-sites-private.h"

/* Finds how to unwind from a site. */

static guint
hash_rule (gconstpointer data)
{
  const WeftRule *rule = data;

  return g_direct_hash (rule->general) + (guint) rule->cfa_offset * 31 + rule->n_saved;
}

static gboolean
are_rules_equal (gconstpointer a, gconstpointer b)
{
  /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): rules are made from zeros */
  return memcmp (a, b, sizeof (WeftRule)) == 0;
}

void
_weft_rule_table_init (WeftRuleTable *self)
{
  g_mutex_init (&self->lock);
  self->rules =
      g_hash_table_new_full (hash_rule, are_rules_equal, (GDestroyNotify) _weft_rule_free, NULL);
}

void
_weft_rule_table_clear (WeftRuleTable *self)
{
  g_hash_table_unref (self->rules);
  g_mutex_clear (&self->lock);
}

/* Returns a rule that equals @rule. Few differ, and shared ones stay in the processor's cache. */
static const WeftRule *
take_rule (WeftRuleTable *self, WeftRule *rule)
{
  const WeftRule *known = g_hash_table_lookup (self->rules, rule);

  if (known == NULL)
    g_hash_table_add (self->rules, rule);
  else
    _weft_rule_free (rule);
  return known != NULL ? known : rule;
}

static Dwarf_Frame *
dup_call_frame (WeftRegion *region, guint64 address)
{
  Dwarf_Frame *frame = _weft_binary_dup_eh_frame (region->binary, address);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = NULL;

  if (frame != NULL)
    return frame;
  locker = _weft_lock_briefly (&region->lock);
  return _weft_binary_dup_debug_frame (region->binary, address);
}

/* What _weft_site_get_rule() does the first time. Naming the site has opened its binary. */
const WeftRule *
_weft_site_load_rule (WeftSite *self, const WeftThreadState *state)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = NULL;
  Dwarf_Frame *frame = NULL;
  WeftRule *rule;
  guint64 address;

  if (self->region == NULL || self->region->kind != WEFT_REGION_FILE)
    return NULL;
  locker = _weft_lock_briefly (&self->region->rules.lock);
  if (g_atomic_int_get (&self->has_tried_rule))
    return self->rule;
  if (_weft_binary_find_address (self->region->binary, self->key, &address))
    frame = dup_call_frame (self->region, address);
  rule = frame != NULL ? _weft_rule_new (frame, state) : NULL;
  if (rule != NULL)
    self->rule = take_rule (&self->region->rules, rule);
  g_atomic_int_set (&self->has_tried_rule, TRUE);
  return self->rule;
}

/* Whether __kernel_vsyscall returns to @offset. That may come from any word of a stack, so only one
 * that points into code is a reason to open the file. */
gboolean
_weft_region_follows_vsyscall (WeftRegion *self, guint64 offset)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = _weft_lock_briefly (&self->lock);
  WeftBinary *binary = self->binary;

  return binary != NULL && offset - binary->evidence.offset < binary->evidence.length &&
         _weft_binary_open (binary) && _weft_binary_ends_vsyscall (binary, offset - 1);
}
