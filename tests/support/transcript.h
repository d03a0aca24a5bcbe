/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

/* A sink that writes down what it is given, one line for each call. */
G_DECLARE_FINAL_TYPE (Transcript, transcript, TEST, TRANSCRIPT, GObject)

struct _Transcript
{
  GObject parent_instance;

  GString *text;
  GPtrArray *frames;
  GPtrArray *stacks;
  GPtrArray *counters;
  GThread *thread;
  WeftSinkFlags flags;
  guint n_samples;
  guint fail_at_sample;
};

Transcript *transcript_new (void);
char *transcribe (WeftJob *job);
