/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <weft-host.h>

/* One line of a summary. Its texts are safe to show, and it leads to a function or to a place. */
typedef struct
{
  char *name;
  char *detail; /* may be NULL */
  char *figure;
  double bar; /* how much of the line a bar fills, up to 1 */
  WeftFunction *function;
  WeftTrack *track;
  guint64 begin; /* with the next, 0 if the line is about the whole track */
  guint64 end;
} WeftGtkLine;

typedef struct
{
  const char *title;
  GArray *lines;
} WeftGtkSection;

/* What a summary says about a selection. It borrows from the profile. */
typedef struct
{
  GPtrArray *findings; /* of WeftNotice */
  GArray *sections;    /* none is empty */
} WeftGtkDigest;

void _weft_gtk_digest_init (WeftGtkDigest *self, WeftSelection *selection);
void _weft_gtk_digest_clear (WeftGtkDigest *self);
