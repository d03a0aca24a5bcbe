/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#define WEFT_GTK_INSIDE
#include "weft-gtk-call-tree.h"
#include "weft-gtk-comparison.h"
#include "weft-gtk-flame-graph.h"
#include "weft-gtk-function-list.h"
#include "weft-gtk-heap-chart.h"
#include "weft-gtk-profile-view.h"
#include "weft-gtk-source-view.h"
#include "weft-gtk-summary.h"
#include "weft-gtk-timeline.h"
#undef WEFT_GTK_INSIDE
