/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-disassembler-private.h"
#include "weft-job-private.h"
#include "weft-registry.h"

G_DEFINE_INTERFACE (WeftDisassembler, weft_private_disassembler, G_TYPE_OBJECT)

static void
weft_private_disassembler_default_init (WeftDisassemblerInterface *iface)
{
}

static const WeftDisassemblerInterface *
peek (WeftImporter *importer)
{
  return importer != NULL ? g_type_interface_peek (G_OBJECT_GET_CLASS (importer),
                                                   weft_private_disassembler_get_type ())
                          : NULL;
}

/* NULL if Weft's plugin is not installed. */
const WeftDisassemblerInterface *
_weft_find_disassembler (WeftJob *job)
{
  const WeftDisassemblerInterface *found = peek (_weft_job_get_importer (job));
  const GPtrArray *importers =
      found == NULL ? weft_registry_get_importers (weft_registry_get_default ()) : NULL;

  for (guint i = 0; found == NULL && i < importers->len; i++)
    found = peek (importers->pdata[i]);
  return found;
}
