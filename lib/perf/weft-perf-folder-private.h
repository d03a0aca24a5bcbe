/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

WeftInput *_weft_perf_folder_open_head (WeftInput *folder, GCancellable *cancellable);
GArray *_weft_perf_folder_list_parts (GFile *folder, GCancellable *cancellable, GError **error);
char *_weft_perf_folder_dup_part_name (guint number);
