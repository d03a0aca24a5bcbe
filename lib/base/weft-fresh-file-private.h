/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <gio/gio.h>

int _weft_get_fresh_file (GOutputStream *stream);
