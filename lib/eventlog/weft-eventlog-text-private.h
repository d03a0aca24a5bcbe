/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-eventlog-header-private.h"

void _weft_eventlog_print_prologue (GObject *header, WeftText *text);
