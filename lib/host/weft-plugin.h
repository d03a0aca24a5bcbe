/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"

/**
 * WEFT_PLUGIN_STAMP: (skip)
 *
 * Records in a plugin which version of the interfaces it was built for. Write it once, outside any
 * function, with a semicolon. The registry skips a plugin that has no stamp, or that of another
 * major version or a later minor one.
 *
 * Since: 1.0
 */
#define WEFT_PLUGIN_STAMP                                                                          \
  WEFT_AVAILABLE_IN_1_0                                                                            \
  const guint weft_plugin_stamp[2];                                                                \
  const guint weft_plugin_stamp[2] = { WEFT_MAJOR_VERSION, WEFT_MINOR_VERSION }
G_BEGIN_DECLS

G_END_DECLS
