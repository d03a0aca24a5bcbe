/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-selection-private.h"

/* Which samples the tracks of a selection stand for. */
typedef struct _WeftTrackChoice WeftTrackChoice;

typedef enum
{
  WEFT_TAKES_NONE,
  WEFT_TAKES_SOME, /* each sample has to be asked about */
  WEFT_TAKES_ALL,
} WeftTakes;

WeftTrackChoice *_weft_track_choice_new (WeftSelection *selection);
void _weft_track_choice_free (WeftTrackChoice *self);
WeftTakes _weft_track_choice_judge (const WeftTrackChoice *self, WeftTrack *track);
gboolean _weft_track_choice_takes (const WeftTrackChoice *self, WeftTrack *track,
                                   const WeftKeptSample *sample);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeftTrackChoice, _weft_track_choice_free)
