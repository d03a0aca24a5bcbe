/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

/* The advance of the pictures' monospaced type. */
#define WEFT_SVG_CHAR_WIDTH 7.2

void _weft_svg_add_text (GString *svg, const char *text);
void _weft_svg_add_fitted_text (GString *svg, const char *text, double width);
void _weft_svg_add_number (GString *svg, const char *before, double number, const char *after);
GString *_weft_svg_begin (WeftJob *job, int width, int height, const char *title,
                          const char *subtitle);
void _weft_svg_add_search (GString *svg, int width, const char *hint);
void _weft_svg_add_script (GString *svg, const char *resource);
gboolean _weft_svg_finish (GString *svg, GOutputStream *stream, GCancellable *cancellable,
                           GError **error);
