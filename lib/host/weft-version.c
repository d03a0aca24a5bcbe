/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-version.h"

/**
 * weft_check_version:
 * @major: the required major version
 * @minor: the required minor version
 * @micro: the required micro version
 *
 * Checks the library that is running, where `WEFT_CHECK_VERSION` checks the headers.
 *
 * Returns: whether it is of the given version or a later one
 *
 * Since: 1.0
 */
gboolean
weft_check_version (int major, int minor, int micro)
{
  return WEFT_CHECK_VERSION (major, minor, micro);
}
