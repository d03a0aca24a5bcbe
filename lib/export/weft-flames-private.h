/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#define WEFT_FLAMES_MAX_DEPTH 1024

/* A flame graph while it is drawn. Its boxes must come depth first. */
typedef struct
{
  GString *boxes;
  double total; /* the weight of the full width */
  guint depth;
} WeftFlames;

typedef struct
{
  const char *name;
  const char *tooltip;
  const char *fill;
  guint depth;
  double start; /* the weight to its left */
  double weight;
} WeftFlameBox;

gboolean _weft_flames_can_show (const WeftFlames *self, double weight);
void _weft_flames_add (WeftFlames *self, const WeftFlameBox *box);
gboolean _weft_flames_write (const WeftFlames *self, WeftJob *job, const char *title,
                             const char *subtitle, GOutputStream *stream, GCancellable *cancellable,
                             GError **error);
