/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-header-private.h"

guint _weft_eventlog_status_from_782 (guint status);
guint _weft_eventlog_status_to_782 (guint status);
