/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "viewer-application.h"

int
main (int argc, char **argv)
{
  g_autoptr (GApplication) application = viewer_application_new ();

  return g_application_run (application, argc, argv);
}
