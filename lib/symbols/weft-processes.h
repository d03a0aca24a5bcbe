/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#if !defined(WEFT_INSIDE) && !defined(WEFT_COMPILATION)
#error "Only <weft.h> or <weft-host.h> can be included directly."
#endif

#include "weft-mapping.h"
#include "weft-perf-reader.h"

G_BEGIN_DECLS

#define WEFT_TYPE_PROCESSES (weft_processes_get_type ())

WEFT_AVAILABLE_IN_1_0
G_DECLARE_FINAL_TYPE (WeftProcesses, weft_processes, WEFT, PROCESSES, GObject)

WEFT_AVAILABLE_IN_1_0
WeftProcesses *weft_processes_new (WeftPerfReader *reader);
WEFT_AVAILABLE_IN_1_0
void weft_processes_add_record (WeftProcesses *self, WeftRecord *record);
WEFT_AVAILABLE_IN_1_0
void weft_processes_set_sysroot (WeftProcesses *self, const char *folder);
WEFT_AVAILABLE_IN_1_0
void weft_processes_add_debug_dir (WeftProcesses *self, const char *folder);
WEFT_AVAILABLE_IN_1_0
void weft_processes_set_kallsyms (WeftProcesses *self, const char *path);
WEFT_AVAILABLE_IN_1_0
void weft_processes_set_inline (WeftProcesses *self, gboolean inlines);
WEFT_AVAILABLE_IN_1_0
const char *weft_processes_get_process_name (WeftProcesses *self, int pid);
WEFT_AVAILABLE_IN_1_0
const char *weft_processes_get_thread_name (WeftProcesses *self, int tid);
WEFT_AVAILABLE_IN_1_0
WeftMapping *weft_processes_dup_mapping_at (WeftProcesses *self, int pid, guint64 address);
WEFT_AVAILABLE_IN_1_0
WeftMapping *weft_processes_dup_mapping (WeftProcesses *self, WeftPerfSample *sample);
WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_processes_dup_frames (WeftProcesses *self, WeftPerfSample *sample);

WEFT_AVAILABLE_IN_1_0
GPtrArray *weft_processes_check_binaries (WeftProcesses *self);

G_END_DECLS
