/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>

/* Numbers distinct strings, from 0. */
typedef struct
{
  GPtrArray *strings; /* of GString */
  GHashTable *numbers;
} WeftNames;

void _weft_names_init (WeftNames *self);
void _weft_names_clear (WeftNames *self);
guint _weft_names_intern (WeftNames *self, const char *name);

static inline const GString *
_weft_names_get (const WeftNames *self, guint number)
{
  return self->strings->pdata[number];
}
