/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-version.h"

G_BEGIN_DECLS

#define WEFT_ERROR (weft_error_quark ())

/**
 * WeftError:
 * @WEFT_ERROR_FAILED: a sink or a plugin failed and gave no reason
 * @WEFT_ERROR_UNKNOWN_FORMAT: the input is empty, or no importer knows it
 * @WEFT_ERROR_INVALID_HEADER: the header is cut or wrong, so no record can be read
 * @WEFT_ERROR_UNSUPPORTED: the request cannot be met for this input
 * @WEFT_ERROR_LIMIT: the input is past one of the documented limits
 * @WEFT_ERROR_INVALID_OPTION: an option's value is wrong
 * @WEFT_ERROR_TRUNCATED: the input ends early; what came before was delivered
 * @WEFT_ERROR_CORRUPT: some bytes make no sense; what could be trusted was delivered
 * @WEFT_ERROR_UNFINISHED: the recorder never closed the file; its records were delivered
 *
 * Why an operation failed. Errors of the operating system are in `G_IO_ERROR`.
 *
 * Since: 1.0
 */
typedef enum
{
  WEFT_ERROR_FAILED,
  WEFT_ERROR_UNKNOWN_FORMAT,
  WEFT_ERROR_INVALID_HEADER,
  WEFT_ERROR_UNSUPPORTED,
  WEFT_ERROR_LIMIT,
  WEFT_ERROR_INVALID_OPTION,
  WEFT_ERROR_TRUNCATED,
  WEFT_ERROR_CORRUPT,
  WEFT_ERROR_UNFINISHED,
} WeftError;

WEFT_AVAILABLE_IN_1_0
GQuark weft_error_quark (void);
WEFT_AVAILABLE_IN_1_0
gboolean weft_error_is_damage (const GError *error);

G_END_DECLS
