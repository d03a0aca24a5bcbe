/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-lifetime.h"

typedef enum
{
  WEFT_ID_EVENT,
  WEFT_ID_PROCESS,
  WEFT_ID_TRACK,
  WEFT_ID_FRAME,
  WEFT_ID_STACK,
  WEFT_ID_COUNTER,
  WEFT_N_ID_KINDS
} WeftIdKind;

/* Holds a sink's caller to the rule that ids count from 0 and are declared before their use. */
typedef struct
{
  guint counts[WEFT_N_ID_KINDS];
} WeftIds;

gboolean _weft_ids_declare (WeftIds *self, WeftIdKind kind, guint id, GError **error);
gboolean _weft_ids_declare_stack (WeftIds *self, guint id, const guint *frames, guint n_frames,
                                  GError **error);
gboolean _weft_ids_check_lifetime (const WeftIds *self, WeftLifetime *lifetime, GError **error);
gboolean _weft_ids_refuse (WeftIdKind kind, guint id, GError **error);

static inline gboolean
_weft_ids_check (const WeftIds *self, WeftIdKind kind, guint id, GError **error)
{
  return G_LIKELY (id < self->counts[kind]) || _weft_ids_refuse (kind, id, error);
}

/* Also lets -1 pass. */
static inline gboolean
_weft_ids_check_optional (const WeftIds *self, WeftIdKind kind, int id, GError **error)
{
  return id == -1 || _weft_ids_check (self, kind, id, error);
}
