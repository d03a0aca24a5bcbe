/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-record-lister-private.h"

void _weft_record_lister_init (WeftRecordListerInterface *iface);
