/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-view-private.h"

/* The callers and the callees of the state's function. */
#define WEFT_GTK_TYPE_CALLS (_weft_gtk_calls_get_type ())
G_DECLARE_FINAL_TYPE (WeftGtkCalls, _weft_gtk_calls, WEFT_GTK, CALLS, WeftGtkView)
