/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "weft-import-private.h"
#include "weft-notices-private.h"

/* Folded stacks are lines of "root;…;leaf WEIGHT". Nothing says whether the root is a process or a
 * function, so it stays a frame, and the one process has no name. */

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define DIGITS "0123456789"

typedef enum
{
  LINE_BLANK,
  LINE_STACK,
  LINE_OTHER,
} LineKind;

typedef struct
{
  char *stack;
  guint64 weight;
  gboolean is_rounded;
} Line;

typedef struct
{
  WeftImport *import;
  GHashTable *frame_ids; /* by their text */
  GArray *frames;
} Folded;

static gboolean
parse_weight (const char *text, Line *line)
{
  const char *rest = text + strspn (text, DIGITS);
  double number;

  if (*rest == '\0')
    return g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT64, &line->weight, NULL);
  if (rest == text || *rest != '.' || rest[1 + strspn (rest + 1, DIGITS)] != '\0')
    return FALSE;
  number = g_ascii_strtod (text, NULL);
  if (number >= (double) G_MAXINT64)
    return FALSE;
  line->weight = (guint64) round (number);
  line->is_rounded = (double) line->weight != number;
  return TRUE;
}

/* Cuts @text up. */
static LineKind
parse_line (char *text, Line *line)
{
  char *weight;

  if (g_str_has_prefix (text, BYTE_ORDER_MARK))
    text += strlen (BYTE_ORDER_MARK);
  while (g_ascii_isspace (*text))
    text++;
  *line = (Line){ .stack = g_strchomp (text) };
  if (*text == '\0' || (text[0] == '#' && (text[1] == '\0' || g_ascii_isspace (text[1]))))
    return LINE_BLANK;
  weight = text + strlen (text);
  while (weight > text && !g_ascii_isspace (weight[-1]))
    weight--;
  if (weight == text || !parse_weight (weight, line))
    return *text == '#' ? LINE_BLANK : LINE_OTHER;
  *weight = '\0';
  g_strchomp (text);
  return LINE_STACK;
}

/* Other text has lines that end in a number too. So most lines must, and one must have a caller,
 * unless the file's name says what it is. */
gboolean
_weft_is_folded (GBytes *head, const char *name)
{
  gsize size;
  const char *data = g_bytes_get_data (head, &size);
  g_autofree char *text = g_strndup (size > 0 ? data : "", size);
  g_auto (GStrv) lines = g_strsplit_set (text, "\r\n", -1);
  gboolean is_likely = strstr (name, ".folded") != NULL || strstr (name, ".collapsed") != NULL;
  guint counts[LINE_OTHER + 1] = { 0 };

  if (strlen (text) < size)
    return FALSE;
  for (guint i = 0; lines[i] != NULL; i++)
    {
      Line line;
      LineKind kind = parse_line (lines[i], &line);

      /* The last line may be cut. */
      counts[kind] += kind != LINE_OTHER || lines[i + 1] != NULL;
      is_likely |= kind == LINE_STACK && strchr (line.stack, ';') != NULL;
    }
  return is_likely && counts[LINE_STACK] > counts[LINE_OTHER];
}

/* The scripts of the FlameGraph project mark a frame with a suffix such as _[k]. */
static WeftFrame *
new_frame (const char *text)
{
  gsize length = strlen (text);
  gboolean is_marked = length > 4 && strncmp (text + length - 4, "_[", 2) == 0 &&
                       strchr ("kij", text[length - 2]) != NULL && text[length - 1] == ']';
  int mark = is_marked ? text[length - 2] : 0;
  g_autofree char *name = g_strndup (text, is_marked ? length - 4 : length);
  WeftFrameKind kind = _weft_import_is_label (name) ? WEFT_FRAME_KIND_LABEL
                       : mark == 'k'                ? WEFT_FRAME_KIND_KERNEL
                       : mark == 'i'                ? WEFT_FRAME_KIND_INLINED
                                                    : WEFT_FRAME_KIND_USER;
  WeftFrame *frame = weft_frame_new (kind, name, NULL, NULL, NULL, 0);

  if (mark == 'j')
    weft_frame_set_category (frame, WEFT_FRAME_CATEGORY_JIT);
  return frame;
}

static void
push_frame (Folded *self, const char *text)
{
  guint id = GPOINTER_TO_UINT (g_hash_table_lookup (self->frame_ids, text));

  if (id == 0)
    {
      id = 1 + _weft_import_take_frame (self->import, new_frame (text));
      g_hash_table_insert (self->frame_ids, g_strdup (text), GUINT_TO_POINTER (id));
    }
  g_array_append_vals (self->frames, &(guint){ id - 1 }, 1);
}

static void
add_line (Folded *self, const Line *line)
{
  gsize length = strlen (line->stack);
  guint stack;

  g_array_set_size (self->frames, 0);
  while (length > 0 && self->frames->len <= WEFT_IMPORT_MAX_DEPTH)
    {
      char *separator = memrchr (line->stack, ';', length);
      char *name = separator != NULL ? separator + 1 : line->stack;

      line->stack[length] = '\0';
      length = separator != NULL ? separator - line->stack : 0;
      while (*name == ' ')
        name++;
      if (*name != '\0')
        push_frame (self, g_strchomp (name));
    }
  stack = _weft_import_add_stack (self->import, self->frames);
  WEFT_IMPORT_SEND (self->import, add_samples, 0, 0, -1, 0, stack, MIN (line->weight, G_MAXUINT),
                    line->weight);
}

void
_weft_import_folded (WeftImport *import)
{
  g_autoptr (GHashTable) frame_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint));
  Folded self = { import, frame_ids, frames };
  guint64 n_rounded = 0;
  guint64 n_skipped = 0;
  char *text;

  _weft_import_refuse_time_filter (import);
  WEFT_IMPORT_SEND (import, add_event, 0, "samples", "count");
  WEFT_IMPORT_SEND (import, add_process, 0, -1, "");
  WEFT_IMPORT_SEND (import, add_track, 0, 0, WEFT_TRACK_KIND_PROCESS, -1, "Samples");
  for (unsigned long number = 1; (text = _weft_import_read_line (import)) != NULL; number++)
    {
      Line line;
      LineKind kind = parse_line (text, &line);

      if (kind == LINE_OTHER && n_skipped++ == 0)
        _weft_import_fail (
            import, WEFT_ERROR_CORRUPT,
            _ ("line %lu does not end in a space and a weight, as in “main;parse 7”"), number);
      n_rounded += line.is_rounded;
      if (kind == LINE_STACK && line.weight > 0)
        add_line (&self, &line);
    }
  WEFT_IMPORT_SEND (import, set_time_range, 0, 0, 0);
  if (n_skipped > 1)
    _weft_job_take_notice (
        import->job, "skipped-lines", n_skipped,
        g_strdup_printf (_ ("lines that were left out: %lu"), (unsigned long) n_skipped), NULL);
  if (n_rounded > 0)
    _weft_job_take_notice (
        import->job, "rounded-weights", n_rounded,
        g_strdup_printf (_ ("weights with a decimal point, which were rounded: %lu"),
                         (unsigned long) n_rounded),
        _ ("Write the weights in a smaller unit, and without separators of thousands."));
}
