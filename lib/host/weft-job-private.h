/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-job.h"

void _weft_job_notify_progress (WeftJob *self);
gboolean _weft_job_begin_announcing (WeftJob *self, GMainContext *context, int priority);
void _weft_job_end_announcing (WeftJob *self);
WeftJob *_weft_job_new_with_options_of (WeftJob *other);
gboolean _weft_job_check_stream (WeftJob *self, GOutputStream *stream, GError **error);
WeftImporter *_weft_job_get_importer (WeftJob *self);
void _weft_job_set_loader (WeftJob *self, WeftImporter *loader);
WeftImporter *_weft_job_get_loader (WeftJob *self);
