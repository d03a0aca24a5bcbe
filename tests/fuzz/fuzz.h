/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "support.h"

/* Stands between the recordings in an input of the timeline's target. */
#define FUZZ_SEPARATOR "--weft--"
/* The registers and the stack, which come before the ELF file in an input of the unwinder's. */
#define FUZZ_N_REGISTERS 33
#define FUZZ_THREAD_SIZE 512

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const guint8 *data, size_t size);

const char *fuzz_get_folder (void);
char *fuzz_write_file (const char *name, gconstpointer data, gsize size);
void fuzz_import (const char *format, const guint8 *data, gsize size);
void fuzz_check_text (const char *text);
void fuzz_check_error (gboolean succeeded, const GError *error);
