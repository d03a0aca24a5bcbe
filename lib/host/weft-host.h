/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#define WEFT_INSIDE
#include "weft-annotation.h"
#include "weft-diff.h"
#include "weft-enum-types.h"
#include "weft-error.h"
#include "weft-exporter.h"
#include "weft-filter.h"
#include "weft-frame.h"
#include "weft-importer.h"
#include "weft-input.h"
#include "weft-job.h"
#include "weft-lifetime.h"
#include "weft-live-reader.h"
#include "weft-notice.h"
#include "weft-pause.h"
#include "weft-plugin.h"
#include "weft-profile.h"
#include "weft-reader.h"
#include "weft-record.h"
#include "weft-recording-options.h"
#include "weft-registry.h"
#include "weft-sink.h"
#include "weft-span.h"
#include "weft-version.h"
#undef WEFT_INSIDE
