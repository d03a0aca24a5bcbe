/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <elfutils/debuginfod.h>
#include <gmodule.h>
#include <unistd.h>

#include "weft-search-private.h"

/* Asks the servers in DEBUGINFOD_URLS, if any. Each function returns a file in the client's cache,
 * or NULL. The client is loaded only when it is needed, because it brings some thirty libraries. */

#define FIND_FUNCTION(module, name) ((__typeof__ (&(name))) find_symbol (module, #name))

typedef enum
{
  BINARY,
  DEBUG_FILE,
  SOURCE,
} Wanted;

static gpointer
find_symbol (GModule *module, const char *name)
{
  gpointer symbol = NULL;

  g_module_symbol (module, name, &symbol);
  return symbol;
}

static gpointer
load_client (gpointer unused)
{
  GModule *module = g_module_open (DEBUGINFOD_SONAME, G_MODULE_BIND_LOCAL | G_MODULE_BIND_LAZY);

  /* Of the functions that are used here, this one was added last. */
  return module != NULL && FIND_FUNCTION (module, debuginfod_get_user_data) != NULL ? module : NULL;
}

static GModule *
get_client (void)
{
  static GOnce once = G_ONCE_INIT;

  return g_once (&once, load_client, NULL);
}

static int
stop_if_cancelled (debuginfod_client *client, long done, long total)
{
  return g_cancellable_is_cancelled (
      FIND_FUNCTION (get_client (), debuginfod_get_user_data) (client));
}

static char *
download (Wanted wanted, const char *build_id, const char *source, GCancellable *cancellable)
{
  const char *servers = g_getenv (DEBUGINFOD_URLS_ENV_VAR);
  GModule *module = build_id != NULL && servers != NULL && *servers != '\0' ? get_client () : NULL;
  debuginfod_client *client = module != NULL ? FIND_FUNCTION (module, debuginfod_begin) () : NULL;
  const unsigned char *id = (const unsigned char *) build_id;
  char *path = NULL;
  int fd;

  if (client == NULL)
    return NULL;
  FIND_FUNCTION (module, debuginfod_set_user_data) (client, cancellable);
  FIND_FUNCTION (module, debuginfod_set_progressfn) (client, stop_if_cancelled);
  if (wanted == BINARY)
    fd = FIND_FUNCTION (module, debuginfod_find_executable) (client, id, 0, &path);
  else if (wanted == DEBUG_FILE)
    fd = FIND_FUNCTION (module, debuginfod_find_debuginfo) (client, id, 0, &path);
  else
    fd = FIND_FUNCTION (module, debuginfod_find_source) (client, id, 0, source, &path);
  if (fd >= 0)
    close (fd);
  FIND_FUNCTION (module, debuginfod_end) (client);
  return path;
}

char *
_weft_download_binary (const char *build_id, GCancellable *cancellable)
{
  return download (BINARY, build_id, NULL, cancellable);
}

char *
_weft_download_debug_file (const char *build_id, GCancellable *cancellable)
{
  return download (DEBUG_FILE, build_id, NULL, cancellable);
}

/* @path is the source's in the binary's debug information. */
char *
_weft_download_source (const char *build_id, const char *path, GCancellable *cancellable)
{
  return download (SOURCE, build_id, path, cancellable);
}
