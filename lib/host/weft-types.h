/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include <glib.h>

G_BEGIN_DECLS

typedef struct _WeftExporter WeftExporter;
typedef struct _WeftJob WeftJob;
typedef struct _WeftProfile WeftProfile;

G_END_DECLS
