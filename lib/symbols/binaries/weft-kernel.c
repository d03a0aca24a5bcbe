/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <stdio.h>

#include "weft-kernel-private.h"

/* kallsyms has no sizes, and the last symbol before a gap must not name all of it. */
#define MAX_FUNCTION_SIZE (1 << 17)
#define RUNNING_KALLSYMS "/proc/kallsyms"
#define ANCHOR_WITHIN_LINES 5000

WeftKernel *
_weft_kernel_new (const WeftSearch *search)
{
  WeftKernel *self = g_new0 (WeftKernel, 1);

  self->search = search;
  g_mutex_init (&self->lock);
  return self;
}

void
_weft_kernel_free (WeftKernel *self)
{
  g_clear_pointer (&self->loader, g_thread_join);
  g_mutex_clear (&self->lock);
  g_free (self->build_id);
  g_free (self->copied_kallsyms);
  g_free (self->anchor);
  g_clear_pointer (&self->symtab, _weft_symtab_free);
  g_free (self);
}

char *
_weft_kernel_dup_running_build_id (void)
{
  g_autofree char *notes = NULL;
  gsize size = 0;
  WeftCursor cursor;

  g_file_get_contents ("/sys/kernel/notes", &notes, &size, NULL);
  for (cursor = _weft_cursor (notes, size, FALSE); _weft_cursor_left (&cursor) > 0;)
    {
      guint32 name_size = _weft_cursor_u32 (&cursor);
      guint32 id_size = _weft_cursor_u32 (&cursor);
      guint32 type = _weft_cursor_u32 (&cursor);
      const guint8 *name = _weft_cursor_take (&cursor, (name_size + 3ULL) / 4, 4);
      const guint8 *id = _weft_cursor_take (&cursor, (id_size + 3ULL) / 4, 4);

      if (!cursor.overrun && type == NT_GNU_BUILD_ID && name_size == 4 &&
          memcmp (name, "GNU", 4) == 0)
        return _weft_slice_dup_digest (&(WeftSlice){ id, .length = id_size });
    }
  return NULL;
}

static void
note_anchor (WeftKernel *self, const char *name, guint64 address)
{
  if (self->anchor_address != 0 && g_strcmp0 (name, self->anchor) == 0)
    self->shift = self->anchor_address - address;
}

/* A conversion waits for some 200,000 of these, and strtoull() is slow. */
static guint64
parse_address (char *text, char **rest)
{
  guint64 address = 0;

  for (; g_ascii_isxdigit (*text); text++)
    address = address << 4 | ((*text & 15) + (*text > '9' ? 9 : 0));
  text[strcspn (text, "\r\n")] = '\0';
  *rest = text;
  return address;
}

/* What an archive calls the kernel's list. */
static char *
dup_archive_name (WeftKernel *self)
{
  return self->build_id != NULL ? _weft_symbol_name_for_id (self->build_id, "kallsyms")
                                : _weft_symbol_name_for_path ("/proc", "kallsyms");
}

/* Each line is "ADDRESS TYPE NAME", and for a module a tab and "[MODULE]". */
static gboolean
read_kallsyms (WeftKernel *self, const char *path)
{
  g_autoptr (WeftSymtab) symtab = NULL;
  FILE *file = _weft_fopen_regular (path);
  g_autofree char *name = dup_archive_name (self);
  gboolean is_hidden = FALSE;
  char line[1024];

  if (file == NULL)
    return FALSE;
  symtab = _weft_symtab_new ();
  while (fgets_unlocked (line, sizeof line, file) != NULL)
    {
      char *rest;
      guint64 address = parse_address (line, &rest);
      gboolean is_code;

      if (strlen (rest) < 4 || rest[0] != ' ' || rest[2] != ' ')
        continue;
      is_hidden = address == 0;
      if (is_hidden)
        continue;
      is_code = g_ascii_tolower (rest[1]) == 't' || g_ascii_tolower (rest[1]) == 'w';
      note_anchor (self, rest + 3, address);
      if (is_code && rest[3] != '$')
        _weft_symtab_add (symtab, (WeftSymbol){ address,
                                                strcmp (rest + 3, "_etext") == 0 ||
                                                        strcmp (rest + 3, "_einittext") == 0
                                                    ? 0
                                                    : MAX_FUNCTION_SIZE,
                                                rest + 3, .size_is_guessed = TRUE });
    }
  (void) fclose (file);
  if (symtab->symbols->len == 0)
    {
      if (is_hidden)
        self->state = WEFT_KERNEL_HIDDEN;
      return FALSE;
    }
  _weft_search_note_use (self->search, name, path);
  _weft_symtab_finish (symtab, TRUE);
  self->symtab = g_steal_pointer (&symtab);
  return TRUE;
}

/* A killed recording names no kernel. If the running one has the anchor at the same address, this
 * is taken for the boot that made it. */
gboolean
_weft_kernel_has_running_anchor (WeftKernel *self)
{
  g_autofree char *ending = g_strdup_printf (" %s\n", self->anchor);
  FILE *file = self->anchor_address != 0 ? _weft_fopen_regular (RUNNING_KALLSYMS) : NULL;
  gboolean found = FALSE;
  guint64 address = 0;
  char line[1024];

  if (file == NULL)
    return FALSE;
  for (guint i = 0; i < ANCHOR_WITHIN_LINES && !found && fgets (line, sizeof line, file) != NULL;
       i++)
    {
      found = g_str_has_suffix (line, ending);
      address = g_ascii_strtoull (line, NULL, 16);
    }
  (void) fclose (file);
  return found && address == self->anchor_address;
}

static gboolean
read_running_kallsyms (WeftKernel *self)
{
  g_autofree char *running = self->build_id != NULL ? _weft_kernel_dup_running_build_id () : NULL;

  if (running != NULL ? _weft_build_id_matches (self->build_id, running)
                      : self->search->same_release)
    return read_kallsyms (self, RUNNING_KALLSYMS);

  if (running != NULL)
    self->state = WEFT_KERNEL_DIFFERENT;
  return FALSE;
}

static gboolean
read_vmlinux (WeftKernel *self)
{
  WeftBinary *vmlinux = _weft_binary_new (self->search, "/boot/vmlinux", self->build_id);

  guint64 start = self->anchor_address != 0 && _weft_binary_open (vmlinux)
                      ? vmlinux->symtab->text_start[g_strcmp0 (self->anchor, "_stext") == 0]
                      : 0;

  if (start != 0)
    {
      self->shift = self->anchor_address - start;
      self->symtab = g_steal_pointer (&vmlinux->symtab);
    }
  _weft_binary_free (vmlinux);
  return self->symtab != NULL;
}

static void
load (WeftKernel *self)
{
  g_autofree char *cached =
      self->build_id != NULL ? _weft_search_dup_cached (self->build_id, "/kallsyms") : NULL;
  g_autofree char *name = dup_archive_name (self);

  self->state = WEFT_KERNEL_MISSING;
  if (self->build_id != NULL && g_strcmp0 (self->search->kallsyms, RUNNING_KALLSYMS) == 0)
    {
      if (read_running_kallsyms (self))
        self->state = WEFT_KERNEL_FOUND;
      return;
    }
  /* The kernel takes several times as long to print its list as a copy takes to read. */
  if (self->search->kallsyms != NULL
          ? read_kallsyms (self, self->search->kallsyms)
          : read_kallsyms (self, _weft_search_find_archived (self->search, name)) ||
                read_kallsyms (self, self->copied_kallsyms) || read_kallsyms (self, cached) ||
                read_running_kallsyms (self) ||
                read_kallsyms (self, _weft_search_find_beside (self->search, name)) ||
                (self->build_id != NULL && read_vmlinux (self)))
    self->state = WEFT_KERNEL_FOUND;
}

static gpointer
load_once (gpointer data)
{
  WeftKernel *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_atomic_int_set (&self->is_started, TRUE);
  if (!self->loaded)
    load (self);
  self->loaded = TRUE;
  return NULL;
}

/* Whether another kernel is running, and no copy of the recorded one's names is at hand. */
gboolean
_weft_kernel_is_foreign (WeftKernel *self)
{
  g_autofree char *running = self->build_id != NULL ? _weft_kernel_dup_running_build_id () : NULL;
  g_autofree char *cached =
      running != NULL ? _weft_search_dup_cached (self->build_id, "/kallsyms") : NULL;
  g_autofree char *name = dup_archive_name (self);

  return running != NULL && !_weft_build_id_matches (self->build_id, running) &&
         self->search->kallsyms == NULL && !g_file_test (cached, G_FILE_TEST_EXISTS) &&
         (self->copied_kallsyms == NULL ||
          !g_file_test (self->copied_kallsyms, G_FILE_TEST_EXISTS)) &&
         _weft_search_find_archived (self->search, name) == NULL &&
         _weft_search_find_beside (self->search, name) == NULL;
}

/* Whether it is too late to set the build id and the anchor. */
gboolean
_weft_kernel_is_started (WeftKernel *self)
{
  return g_atomic_int_get (&self->is_started);
}

/* Starts to read the names in another thread. */
void
_weft_kernel_prefetch (WeftKernel *self)
{
  if (g_atomic_int_compare_and_exchange (&self->is_started, FALSE, TRUE))
    self->loader = g_thread_try_new ("weft-kallsyms", load_once, self, NULL);
}

static gboolean
is_of_module (const char *tag, const char *module)
{
  gsize length = strlen (module);

  return strncmp (tag + 2, module, length) == 0 && tag[2 + length] == ']';
}

/* The name at @address, or NULL. @module is the module that is mapped there, if any. @start
 * becomes the address of the symbol, less the shift. Any thread may ask. */
char *
_weft_kernel_dup_name (WeftKernel *self, guint64 address, const char *module, guint64 *start)
{
  const WeftSymbol *symbol;
  const char *tag;

  load_once (self);
  /* Modules move from boot to boot on their own, so a list from another boot is no use for them. */
  if (self->symtab == NULL || (module != NULL && self->shift != 0))
    return NULL;
  symbol = _weft_symtab_lookup (self->symtab, address - self->shift);
  if (symbol == NULL)
    return NULL;
  *start = symbol->start;
  tag = strchr (symbol->name, '\t');
  if (tag == NULL)
    return module == NULL ? g_strdup (symbol->name) : NULL;
  return self->shift == 0 && tag[1] == '[' && (module == NULL || is_of_module (tag, module))
             ? g_strndup (symbol->name, tag - symbol->name)
             : NULL;
}
