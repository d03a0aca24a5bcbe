/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-gtk-banner-private.h"
#include "weft-gtk-files-private.h"
#include "weft-gtk-pages-private.h"
#include "weft-gtk-profile-view.h"
#include "weft-gtk-selection-bar-private.h"
#include "weft-gtk-timeline.h"

typedef enum
{
  WEFT_GTK_LOAD_RECORDING,
  WEFT_GTK_LOAD_AGAIN, /* the same files with other options, behind what is shown */
  WEFT_GTK_LOAD_BASELINE,
} WeftGtkLoadKind;

/* What slows a load down, and so is left out until a view needs it. */
typedef enum
{
  WEFT_GTK_DETAIL_LINES = 1 << 0,
  WEFT_GTK_DETAIL_LIFETIMES = 1 << 1,
} WeftGtkDetail;

typedef struct
{
  WeftGtkProfileView *view; /* NULL once the view has lost interest */
  WeftGtkLoadKind kind;
  WeftGtkFiles *files;
  GHashTable *options;
  GPtrArray *notices; /* the host's */
  GTask *task;        /* may be NULL */
  GCancellable *cancellable;
  GSource *host_cancelled;
  WeftProfile *profile;
  WeftJob *job;
  GError *error;
  WeftProfile *baseline; /* read again after the profile, so that both are shown at once */
  WeftGtkDetail details;
  gboolean is_outdated; /* an option has changed since it began */
} WeftGtkLoad;

struct _WeftGtkProfileView
{
  WeftGtkView parent_instance;

  GtkStack *faces;
  GtkBox *message_face;
  GtkWidget *loading_face;
  GtkBox *content_face;
  GtkWidget *reloading_bar;
  GtkPaned *paned;
  WeftGtkBanner *banner;
  WeftGtkTimeline *timeline;
  GtkToggleButton *green_threads;
  WeftGtkPages *pages;
  WeftGtkSelectionBar *bar;
  int fitted_position; /* of the paned, which is the user's if it differs */
  guint fitter;

  GHashTable *options;       /* a change makes a new table */
  GHashTable *shown_options; /* those of the shown files, and so of their baseline */
  WeftGtkLoad *load;         /* the one that runs, or NULL */
  double progress;
  WeftGtkFiles *files;          /* of what is shown; NULL if the host gave the profile */
  WeftGtkFiles *baseline_files; /* the same for the baseline */
  GPtrArray *notices;           /* beside the profile's own */
  GError *failure;              /* why these files show nothing */
  gboolean is_taking;           /* the profile that is being set is the view's own */
  WeftGtkDetail details;        /* that the shown profile has, or has no use for */
  WeftGtkDetail wanted_details;
  GCancellable *activation; /* while a function's hottest line is looked for */
};

void _weft_gtk_profile_view_refresh (WeftGtkProfileView *self);
void _weft_gtk_profile_view_loaded (WeftGtkProfileView *self);
void _weft_gtk_profile_view_abandon_load (WeftGtkProfileView *self);
void _weft_gtk_profile_view_need (WeftGtkProfileView *self, WeftGtkDetail details);
void _weft_gtk_profile_view_follow_page (WeftGtkProfileView *self);

/* Whether what is shown is about to give way to other files. */
static inline gboolean
_weft_gtk_profile_view_is_opening (WeftGtkProfileView *self)
{
  return self->load != NULL && self->load->kind == WEFT_GTK_LOAD_RECORDING;
}
