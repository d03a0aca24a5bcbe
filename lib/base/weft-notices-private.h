/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

void _weft_job_take_notice (WeftJob *job, const char *code, guint64 count, char *message,
                            const char *advice);
void _weft_job_take_info (WeftJob *job, const char *code, char *message, const char *advice);
WeftNotice *_weft_notice_new_for_samples (const char *code, guint64 count, guint64 total,
                                          const char *what, const char *advice);
void _weft_job_add_sample_notice (WeftJob *job, const char *code, guint64 count, guint64 total,
                                  const char *what, const char *advice);
void _weft_job_add_notices_about (WeftJob *job, WeftInput *input, GPtrArray *notices);
void _weft_job_add_notices_of (WeftJob *job, WeftReader *reader);
GVariant *_weft_describe_notices (GPtrArray *notices);
