/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-bands-private.h"
#include "weft-import-private.h"

/* GHC's heap profile as text. After a heading, each census is a line "BEGIN_SAMPLE SECONDS", a line
 * "NAME<tab>BYTES" for each band, and "END_SAMPLE SECONDS". The seconds are the processor time of
 * the program without its collector. A band of cost centres is "(ID)inner/outer". */

#define MAX_SECONDS 1e9

typedef struct
{
  WeftImport *import;
  WeftBands *bands;
  gboolean has_cost_centres;
  gboolean in_census;
  guint64 time;
  guint n_counters;
} Hp;

gboolean
_weft_is_hp (GBytes *head, const char *name)
{
  gsize size;
  const char *data = g_bytes_get_data (head, &size);

  return size > 5 && strncmp (data, "JOB \"", 5) == 0 &&
         g_strstr_len (data, (gssize) size, "\nDATE \"") != NULL;
}

/* The runtime prints in the program's locale, so the decimal mark may be a comma. */
static gboolean
parse_time (char *line, const char *keyword, guint64 *time)
{
  char *end;
  double seconds;

  if (!g_str_has_prefix (line, keyword) || strchr (line, '\t') != NULL)
    return FALSE;
  seconds = g_ascii_strtod (g_strdelimit (line + strlen (keyword), ",", '.'), &end);
  if (!(seconds >= 0 && seconds < MAX_SECONDS) || *g_strchug (end) != '\0')
    return FALSE;
  *time = (guint64) (seconds * 1e6 + 0.5) * 1000;
  return TRUE;
}

/* Cuts @line down to the band's name. */
static gboolean
parse_band (char *line, guint64 *bytes)
{
  char *tab = strrchr (line, '\t');

  if (tab == NULL || !g_ascii_string_to_unsigned (tab + 1, 10, 0, G_MAXINT64, bytes, NULL))
    return FALSE;
  *tab = '\0';
  return TRUE;
}

static void
send_value (gpointer data, guint counter, guint64 time, guint64 bytes)
{
  WEFT_IMPORT_SEND (((Hp *) data)->import, add_counter_value, counter, time, (double) bytes);
}

static void
add_frame (WeftBand *band, const char *name)
{
  _weft_band_take_frame (band, weft_frame_new (WEFT_FRAME_KIND_USER, name, NULL, NULL, NULL, 0));
}

static void
declare_band (Hp *self, WeftBand *band, const char *name)
{
  gsize n_digits = name[0] == '(' ? strspn (name + 1, "0123456789") : 0;
  gboolean is_stack = n_digits > 0 && name[1 + n_digits] == ')';
  g_auto (GStrv) centres = is_stack ? g_strsplit (name + 2 + n_digits, "/", 256) : NULL;

  band->counter = self->n_counters++;
  WEFT_IMPORT_SEND (self->import, add_counter, band->counter, 0, WEFT_COUNTER_GROUP_HEAP_PROFILE,
                    name, "bytes");
  WEFT_IMPORT_SEND (self->import, set_counter_kind, band->counter, WEFT_COUNTER_KIND_HEAP_BAND, -1);
  self->has_cost_centres |= is_stack;
  for (guint i = 0; is_stack && centres[i] != NULL; i++)
    add_frame (band, centres[i]);
  add_frame (band, is_stack ? "MAIN" : name);
}

static void
add_band (Hp *self, const char *key, guint64 bytes)
{
  g_autofree char *name =
      g_utf8_make_valid (_weft_bands_keeps (self->bands, key) ? key : WEFT_OTHER_BANDS, -1);
  gboolean is_new;
  WeftBand *band = _weft_bands_reach (self->bands, name, &is_new);

  if (is_new)
    declare_band (self, band, name);
  _weft_bands_add (self->bands, band, bytes);
}

static void
end_census (Hp *self)
{
  guint64 begin = 0;
  guint64 end = G_MAXUINT64;

  weft_filter_get_time_range (weft_job_get_filter (self->import->job), &begin, &end);
  _weft_bands_end_census (self->bands, self->time, self->time >= begin && self->time < end);
  self->in_census = FALSE;
}

/* The line is: JOB "PROGRAM ARGUMENTS" */
static void
declare_program (Hp *self, const char *line)
{
  g_autofree char *command = g_utf8_make_valid (line + MIN (strlen (line), strlen ("JOB \"")), -1);
  g_autofree char *name = g_strndup (command, strcspn (command, " \""));

  if (g_str_has_suffix (command, "\""))
    command[strlen (command) - 1] = '\0';
  WEFT_IMPORT_SEND (self->import, add_process, 0, -1, name);
  WEFT_IMPORT_SEND (self->import, add_track, 0, 0, WEFT_TRACK_KIND_PROCESS, -1, "Program");
  WEFT_IMPORT_SEND (self->import, set_metadata, WEFT_METADATA_COMMAND, g_strchomp (command));
}

/* Returns whether the line is sound. */
static gboolean
read_line (Hp *self, char *line)
{
  guint64 number;

  if (parse_time (line, "BEGIN_SAMPLE ", &number))
    {
      end_census (self);
      self->in_census = TRUE;
      self->time = MAX (self->time, number);
    }
  else if (parse_time (line, "END_SAMPLE ", &number))
    end_census (self);
  else if (parse_time (line, "MARK ", &number))
    WEFT_IMPORT_SEND (self->import, add_instant, 0, number, "mark");
  else if (self->in_census && parse_band (line, &number))
    add_band (self, line, number);
  else
    return line[0] == '\0' || g_str_has_suffix (line, "\"");
  return TRUE;
}

static void
send_live_bytes (Hp *self)
{
  const GPtrArray *bands = _weft_bands_list_at_peak (self->bands);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (guint));

  WEFT_IMPORT_SEND (self->import, add_event, 0, WEFT_LIVE_BYTES, "bytes");
  for (guint i = 0; i < bands->len; i++)
    {
      const WeftBand *band = bands->pdata[i];
      guint stack;

      g_array_set_size (ids, band->frames->len);
      for (guint j = 0; j < ids->len; j++)
        g_array_index (ids, guint, j) = _weft_import_take_frame (
            self->import, weft_frame_ref (g_array_index (band->frames, WeftFrame *, j)));
      stack = _weft_import_add_stack (self->import, ids);
      WEFT_IMPORT_SEND (self->import, add_sample, 0, _weft_bands_get_peak_time (self->bands), -1, 0,
                        stack, band->bytes_at_peak);
    }
}

void
_weft_import_hp (WeftImport *import)
{
  Hp self = { import };
  g_autoptr (WeftBands) bands = _weft_bands_new (send_value, &self);
  guint64 bytes;
  char *line;

  self.bands = bands;
  _weft_import_begin_pass (import, 0, 2);
  while ((line = _weft_import_read_line (import)) != NULL)
    if (parse_band (line, &bytes))
      _weft_bands_survey (bands, line, bytes);

  _weft_import_begin_pass (import, 1, 2);
  for (unsigned long number = 1; (line = _weft_import_read_line (import)) != NULL; number++)
    if (number == 1)
      declare_program (&self, line);
    else if (!read_line (&self, line))
      _weft_import_fail (import, WEFT_ERROR_CORRUPT, _ ("line %lu is no part of a heap profile"),
                         number);
  /* Half a census would look like a fall. */
  if (self.in_census)
    _weft_import_fail (import, WEFT_ERROR_UNFINISHED, "%s",
                       _ ("the file ends inside a census, which is left out: the program was "
                          "killed or is still running"));
  if (_weft_wants_live_bytes (import->job, import->sink, self.has_cost_centres))
    send_live_bytes (&self);
  _weft_bands_add_notices (bands, import->job);
  WEFT_IMPORT_SEND (import, set_time_range, 0, 0, self.time);
}
