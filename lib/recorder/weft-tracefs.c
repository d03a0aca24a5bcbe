/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/mount.h>
#include <unistd.h>

#include "weft-perf-tracepoints-private.h"
#include "weft-system-private.h"
#include "weft-tracefs-private.h"

/* Finds tracepoints by name, and describes them for the readers of a recording. */

/* Where the system has not mounted tracefs, root gets a mount that nobody else can see. */
static int
open_tracefs (void)
{
  static const char *const places[] = { "/sys/kernel/tracing", "/sys/kernel/debug/tracing" };
  int context;
  int root = -1;

  for (guint i = 0; i < G_N_ELEMENTS (places); i++)
    {
      g_autofree char *events = g_build_filename (places[i], "events", NULL);

      if (g_file_test (events, G_FILE_TEST_IS_DIR))
        return open (places[i], O_PATH | O_CLOEXEC);
    }
  context = fsopen ("tracefs", FSOPEN_CLOEXEC);
  if (context < 0)
    return -1;
  if (fsconfig (context, FSCONFIG_CMD_CREATE, NULL, NULL, 0) == 0)
    root = fsmount (context, FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY);
  close (context);
  return root;
}

void
_weft_tracefs_entry_free (WeftTracefsEntry *self)
{
  g_free (self->system);
  g_free (self->format);
  g_free (self->header_page);
  g_free (self->header_event);
  g_free (self);
}

static WeftTracefsEntry *
read_entry (int root, const char *system, const char *event)
{
  g_autofree char *events = g_strdup_printf ("/proc/self/fd/%d/events", root);
  g_autofree char *format = g_build_filename (system, event, "format", NULL);
  g_autofree char *id = NULL;
  WeftTracefsEntry *self = g_new (WeftTracefsEntry, 1);

  *self = (WeftTracefsEntry){ .system = g_strdup (system),
                              .format = _weft_system_read (events, format),
                              .header_page = _weft_system_read (events, "header_page"),
                              .header_event = _weft_system_read (events, "header_event") };
  id = _weft_system_dup_value (self->format, "ID");
  self->id = g_ascii_strtoull (id, NULL, 10);
  return self;
}

/* @name is SYSTEM:EVENT. */
WeftTracefsEntry *
_weft_tracefs_find (const char *name, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (name, ":", 2);
  WeftTracefsEntry *self = NULL;
  int root = open_tracefs ();

  if (root >= 0)
    {
      self = read_entry (root, parts[0], parts[1]);
      close (root);
    }
  if (self != NULL && self->id != 0)
    return self;
  if (self != NULL && self->header_page[0] != '\0')
    g_set_error (error, WEFT_ERROR, WEFT_ERROR_INVALID_OPTION,
                 _ ("this kernel has no tracepoint “%s”; /sys/kernel/tracing/available_events "
                    "lists those that it has"),
                 name);
  else
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED,
                 _ ("cannot record %s: tracepoints are listed in /sys/kernel/tracing, which this "
                    "user cannot read; record as root"),
                 name);
  g_clear_pointer (&self, _weft_tracefs_entry_free);
  return NULL;
}

static void
put_u32 (GByteArray *out, guint32 number)
{
  g_byte_array_append (out, (const guint8 *) &number, sizeof number);
}

static void
put_name (GByteArray *out, const char *name)
{
  g_byte_array_append (out, (const guint8 *) name, strlen (name) + 1);
}

static void
put_file (GByteArray *out, const char *text)
{
  guint64 size = strlen (text);

  g_byte_array_append (out, (const guint8 *) &size, sizeof size);
  g_byte_array_append (out, (const guint8 *) text, size);
}

/* Makes perf's tracing data for at least one tracepoint. */
GBytes *
_weft_tracefs_describe (WeftTracefsEntry *const *entries, guint n_entries)
{
  GByteArray *out = g_byte_array_new ();

  put_name (out, WEFT_TRACING_DATA_MAGIC "0.6");
  g_byte_array_append (out, (const guint8[]){ G_BYTE_ORDER == G_BIG_ENDIAN, sizeof (long) }, 2);
  put_u32 (out, sysconf (_SC_PAGESIZE));
  put_name (out, "header_page");
  put_file (out, entries[0]->header_page);
  put_name (out, "header_event");
  put_file (out, entries[0]->header_event);
  put_u32 (out, 0); /* ftrace's own events */
  put_u32 (out, n_entries);
  for (guint i = 0; i < n_entries; i++)
    {
      put_name (out, entries[i]->system);
      put_u32 (out, 1);
      put_file (out, entries[i]->format);
    }
  put_u32 (out, 0);   /* kallsyms */
  put_u32 (out, 0);   /* printk's formats */
  put_file (out, ""); /* the names of processes */
  return g_byte_array_free_to_bytes (out);
}
