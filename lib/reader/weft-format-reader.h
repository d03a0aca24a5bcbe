/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include <weft-host.h>

G_BEGIN_DECLS

#define WEFT_TYPE_FORMAT_READER (weft_format_reader_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_DERIVABLE_TYPE (WeftFormatReader, weft_format_reader, WEFT, FORMAT_READER, WeftReader)

/**
 * WeftFormatReaderClass:
 * @parent_class: the parent class
 *
 * Only Weft's own readers derive from it.
 *
 * Since: 1.0
 */
struct _WeftFormatReaderClass
{
  WeftReaderClass parent_class;
};

G_END_DECLS
