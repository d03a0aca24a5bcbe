/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-error.h"

__attribute__ ((constructor)) static void
bind_text_domain (void)
{
  bindtextdomain (GETTEXT_PACKAGE, WEFT_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
}

/**
 * weft_error_quark:
 *
 * Gets the error domain.
 *
 * Returns: the domain of [error@Weft.Error]
 *
 * Since: 1.0
 */
GQuark
weft_error_quark (void)
{
  return g_quark_from_static_string ("weft-error-quark");
}

/**
 * weft_error_is_damage:
 * @error: (nullable): an error
 *
 * Tells damage from failure. After damage, everything readable has been delivered and an
 * output is whole and usable.
 *
 * Returns: whether @error reports a damaged input
 *
 * Since: 1.0
 */
gboolean
weft_error_is_damage (const GError *error)
{
  return g_error_matches (error, WEFT_ERROR, WEFT_ERROR_TRUNCATED) ||
         g_error_matches (error, WEFT_ERROR, WEFT_ERROR_CORRUPT) ||
         g_error_matches (error, WEFT_ERROR, WEFT_ERROR_UNFINISHED);
}
