/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include "weft-profile-private.h"

/* The base of a sink that has a profile in it. It passes every call on to that profile, and a
 * subclass overrides those that it handles in another way. */
G_DECLARE_FINAL_TYPE (WeftForwarder, _weft_forwarder, WEFT, FORWARDER, GObject)

struct _WeftForwarder
{
  GObject parent_instance;

  WeftProfile *profile;
  const WeftSinkInterface *methods; /* the profile's */
};

static inline WeftProfile *
_weft_forwarder_get_profile (gpointer self)
{
  return ((WeftForwarder *) self)->profile;
}
