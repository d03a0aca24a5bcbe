/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

WeftCost *_weft_gtk_find_hottest_line (WeftAnnotation *annotation, WeftFunction *function);
