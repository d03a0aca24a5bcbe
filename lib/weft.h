/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

#define WEFT_INSIDE
#include "weft-archive.h"
#include "weft-diff-flamegraph.h"
#include "weft-eventlog-header.h"
#include "weft-eventlog-reader.h"
#include "weft-eventlog-records.h"
#include "weft-eventlog-type.h"
#include "weft-eventlog-unknown.h"
#include "weft-eventlog-writer.h"
#include "weft-exporters.h"
#include "weft-format-reader.h"
#include "weft-importers.h"
#include "weft-mapping.h"
#include "weft-perf-event.h"
#include "weft-perf-header.h"
#include "weft-perf-reader.h"
#include "weft-perf-records.h"
#include "weft-perf-writer.h"
#include "weft-processes.h"
#include "weft-recorder.h"
#include "weft-recording-importer.h"
#include "weft-report.h"
#undef WEFT_INSIDE
