/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-perf-header-private.h"
#include "weft-perf-ranges-private.h"

/* Most feature sections are read by the layout in their schema entry. It is a row of words
 * TYPE:NAME, which give a dictionary, or a single TYPE, which gives that value alone:
 *
 *   u8 u32 s32 u64 hex hex32   numbers, the last two shown as "0x…"
 *   str                        a u32 length, and text padded with NULs
 *   wall                       u64 nanoseconds, given as NAME_seconds and NAME_nanoseconds
 *   bitmap                     a u64 count of bits and their words, given as ranges
 *   length … skip              a u32, given as NAME_size, and later so many bytes
 *   list … end, list64 … end   a u32 or u64 count of what stands between
 *   flag                       nothing
 */

#define NANOSECONDS G_GUINT64_CONSTANT (1000000000)

static WeftSlice
read_str (WeftCursor *cursor)
{
  return _weft_cursor_padded_text (cursor, _weft_cursor_u32 (cursor));
}

static GVariant *
new_text (WeftSlice text)
{
  return g_variant_new_take_string (_weft_slice_dup_text (&text));
}

static GVariant *
read_bitmap (WeftCursor *cursor)
{
  guint64 n_bits = _weft_cursor_u64 (cursor);
  WeftSlice words = _weft_cursor_slice (cursor, n_bits / 64 + (n_bits % 64 != 0), 8);
  GString *ranges = g_string_new (NULL);

  _weft_ranges_add_bits (ranges, &words, n_bits);
  return g_variant_new_take_string (g_string_free (ranges, FALSE));
}

static gboolean
is_type (const char *word, const char *type)
{
  return strcspn (word, ":") == strlen (type) && g_str_has_prefix (word, type);
}

static char **
find_end (char **words)
{
  for (guint depth = 1; *words != NULL; words++)
    {
      depth += g_str_has_prefix (*words, "list");
      if (is_type (*words, "end") && --depth == 0)
        break;
    }
  return words;
}

static GVariant *read_words (char **words, WeftCursor *cursor);

static GVariant *
read_value (char **words, WeftCursor *cursor)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("av"));
  const char *word = *words;

  if (is_type (word, "u8"))
    return g_variant_new_uint64 (_weft_cursor_u8 (cursor));
  if (is_type (word, "u32") || is_type (word, "length"))
    return g_variant_new_uint64 (_weft_cursor_u32 (cursor));
  if (is_type (word, "s32"))
    return g_variant_new_int64 (_weft_cursor_s32 (cursor));
  if (is_type (word, "u64") || is_type (word, "wall"))
    return g_variant_new_uint64 (_weft_cursor_u64 (cursor));
  if (is_type (word, "hex") || is_type (word, "hex32"))
    return g_variant_new_take_string (
        _weft_dup_hex (_weft_cursor_number (cursor, is_type (word, "hex") ? 8 : 4)));
  if (is_type (word, "str"))
    return new_text (read_str (cursor));
  if (is_type (word, "bitmap"))
    return read_bitmap (cursor);
  if (is_type (word, "flag"))
    return g_variant_new_boolean (TRUE);

  for (guint64 left = _weft_cursor_number (cursor, is_type (word, "list") ? 4 : 8);
       left > 0 && !cursor->overrun; left--)
    g_variant_builder_add (&list, "v", read_words (words + 1, cursor));
  return g_variant_builder_end (&list);
}

static void
insert_named (GVariantDict *dict, const char *name, const char *suffix, guint64 number)
{
  g_autofree char *key = g_strconcat (name, suffix, NULL);

  g_variant_dict_insert (dict, key, "t", number);
}

static GVariant *
read_words (char **words, WeftCursor *cursor)
{
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  if (strchr (*words, ':') == NULL)
    return read_value (words, cursor);
  for (; *words != NULL && !is_type (*words, "end"); words++)
    {
      const char *name = strchr (*words, ':') + 1;
      g_autofree char *size_key = g_strconcat (name, "_size", NULL);
      guint64 number = 0;

      if (is_type (*words, "skip"))
        {
          g_variant_dict_lookup (&dict, size_key, "t", &number);
          _weft_cursor_take (cursor, number, 1);
        }
      else if (is_type (*words, "wall"))
        {
          number = _weft_cursor_u64 (cursor);
          insert_named (&dict, name, "_seconds", number / NANOSECONDS);
          insert_named (&dict, name, "_nanoseconds", number % NANOSECONDS);
        }
      else
        {
          g_variant_dict_insert_value (&dict, is_type (*words, "length") ? size_key : name,
                                       read_value (words, cursor));
        }
      if (g_str_has_prefix (*words, "list"))
        words = find_end (words + 1);
    }
  return g_variant_dict_end (&dict);
}

static GVariant *
read_layout (const char *layout, WeftCursor *cursor)
{
  g_auto (GStrv) words = g_strsplit (layout, " ", -1);

  return read_words (words, cursor);
}

/* Reads one entry of the build id table. Returns FALSE at its end. */
gboolean
_weft_perf_read_build_id (WeftCursor *table, WeftPerfBuildId *entry)
{
  WeftCursor cursor = *table;
  guint16 misc;
  guint16 size;

  if (_weft_cursor_left (table) == 0)
    return FALSE;
  _weft_cursor_u32 (&cursor);
  misc = _weft_cursor_u16 (&cursor);
  size = _weft_cursor_u16 (&cursor);
  if (_weft_cursor_take (table, size, 1) == NULL || size < 36)
    {
      table->overrun = TRUE;
      return FALSE;
    }

  cursor.end = table->at;
  entry->cpu_mode = misc & WEFT_MISC_CPU_MODE;
  /* The oldest tables have no pid, so the name begins four bytes earlier. */
  entry->pid = cursor.at[24] == '/' || cursor.at[24] == '[' ? -1 : _weft_cursor_s32 (&cursor);
  entry->id = _weft_cursor_slice (&cursor, WEFT_PERF_BUILD_ID_SIZE, 1);
  if (misc & WEFT_MISC_BUILD_ID_SIZE)
    entry->id.length = MIN (entry->id.length, *cursor.at);
  _weft_cursor_u32 (&cursor);
  entry->filename = _weft_cursor_padded_text (&cursor, _weft_cursor_left (&cursor));
  return TRUE;
}

static GVariant *
read_build_ids (WeftCursor *cursor)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  WeftPerfBuildId entry;

  while (_weft_perf_read_build_id (cursor, &entry))
    g_variant_builder_add_parsed (
        &list, "{'pid': <%x>, 'build_id': <%@s>, 'filename': <%@s>}", (gint64) entry.pid,
        g_variant_new_take_string (_weft_slice_dup_digest (&entry.id)), new_text (entry.filename));
  return g_variant_builder_end (&list);
}

/* Reads one entry of the event descriptions. */
gboolean
_weft_perf_read_description (WeftCursor *cursor, guint32 attr_size, WeftSlice *name, WeftSlice *ids)
{
  guint32 n_ids;

  _weft_cursor_take (cursor, attr_size, 1);
  n_ids = _weft_cursor_u32 (cursor);
  *name = read_str (cursor);
  *ids = _weft_cursor_slice (cursor, n_ids, 8);
  return !cursor->overrun;
}

static GVariant *
read_descriptions (WeftCursor *cursor)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("aa{sv}"));
  guint32 count = _weft_cursor_u32 (cursor);
  guint32 attr_size = _weft_cursor_u32 (cursor);
  WeftSlice name;
  WeftSlice ids;

  for (; count > 0 && _weft_perf_read_description (cursor, attr_size, &name, &ids); count--)
    {
      g_auto (GStrv) hex_ids = _weft_slice_dup_hex (&ids);

      g_variant_builder_add_parsed (&list, "{'name': <%@s>, 'ids': <%^as>}", new_text (name),
                                    hex_ids);
    }
  return g_variant_builder_end (&list);
}

static GVariant *
read_repeated (const char *layout, guint32 count, WeftCursor *cursor)
{
  GVariantBuilder list = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE ("av"));

  for (; count > 0 && !cursor->overrun; count--)
    g_variant_builder_add (&list, "v", read_layout (layout, cursor));
  return g_variant_builder_end (&list);
}

static GVariant *
read_topology (WeftPerfHeader *self, WeftCursor *cursor)
{
  WeftCursor counts = _weft_perf_header_read_feature (self, WEFT_PERF_FEATURE_NRCPUS);
  guint32 n_cpus = _weft_cursor_u32 (&counts);
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  g_variant_dict_insert_value (&dict, "packages", read_layout ("list str end", cursor));
  g_variant_dict_insert_value (&dict, "cores", read_layout ("list str end", cursor));
  if (n_cpus > 0 && _weft_cursor_left (cursor) / 8 >= n_cpus)
    {
      g_variant_dict_insert_value (&dict, "cpus",
                                   read_repeated ("s32:core s32:socket", n_cpus, cursor));
      /* A pipe pads the section to eight bytes. */
      if (_weft_cursor_left (cursor) >= 8)
        {
          g_variant_dict_insert_value (&dict, "dies", read_layout ("list str end", cursor));
          g_variant_dict_insert_value (&dict, "cpu_dies", read_repeated ("s32", n_cpus, cursor));
        }
    }
  return g_variant_dict_end (&dict);
}

static GVariant *
read_pairs (WeftCursor *cursor)
{
  GVariantDict dict = G_VARIANT_DICT_INIT (NULL);

  while (_weft_cursor_left (cursor) > 0)
    {
      g_autofree char *key = g_utf8_make_valid (_weft_cursor_string (cursor), -1);

      g_variant_dict_insert_value (&dict, key,
                                   new_text (_weft_slice_of_text (_weft_cursor_string (cursor))));
    }
  return g_variant_dict_end (&dict);
}

static GVariant *
list_tracepoints (WeftPerfHeader *self)
{
  GVariantBuilder names = G_VARIANT_BUILDER_INIT (G_VARIANT_TYPE_STRING_ARRAY);

  for (guint i = 0; i < self->events->len; i++)
    {
      const WeftTracepoint *tracepoint =
          _weft_perf_header_find_tracepoint (self, self->events->pdata[i]);

      if (tracepoint != NULL)
        g_variant_builder_add (&names, "s", tracepoint->name);
    }
  return g_variant_new_parsed ("{'tracepoints': <%@as>}", g_variant_builder_end (&names));
}

static GVariant *
read_feature (WeftPerfHeader *self, guint feature, WeftCursor *cursor)
{
  if (weft_perf_sections[feature].layout != NULL)
    return read_layout (weft_perf_sections[feature].layout, cursor);
  switch (feature)
    {
    case WEFT_PERF_FEATURE_TRACING_DATA:
      return list_tracepoints (self);
    case WEFT_PERF_FEATURE_BUILD_ID:
      return read_build_ids (cursor);
    case WEFT_PERF_FEATURE_EVENT_DESC:
      return read_descriptions (cursor);
    case WEFT_PERF_FEATURE_CPU_TOPOLOGY:
      return read_topology (self, cursor);
    case WEFT_PERF_FEATURE_SIMPLEPERF_META_INFO:
      return read_pairs (cursor);
    default:
      return NULL;
    }
}

static char *
dup_name (guint feature)
{
  return weft_perf_sections[feature].name != NULL ? g_strdup (weft_perf_sections[feature].name)
                                                  : g_strdup_printf ("feature-%u", feature);
}

/* Bit 0 is reserved, so it stands for "none". */
guint
_weft_perf_parse_feature (const char *name)
{
  for (guint feature = 1; feature < WEFT_PERF_N_FEATURES; feature++)
    {
      g_autofree char *candidate = dup_name (feature);

      if (g_strcmp0 (candidate, name) == 0)
        return feature;
    }
  return 0;
}

static guint
find_feature (WeftPerfHeader *self, const char *name)
{
  guint feature = _weft_perf_parse_feature (name);

  return self->features[feature] != NULL ? feature : 0;
}

/* The text of a section that is one str, or NULL. */
char *
_weft_perf_header_dup_text (const WeftPerfHeader *self, guint feature)
{
  WeftCursor cursor = _weft_perf_header_read_feature (self, feature);
  WeftSlice text = read_str (&cursor);

  return cursor.overrun ? NULL : _weft_slice_dup_text (&text);
}

/**
 * weft_perf_header_list_features:
 * @self: the header
 *
 * Lists the feature sections that the recording has. One that Weft does not know is called
 * `feature-N`.
 *
 * Returns: (transfer full): their names
 *
 * Since: 1.0
 */
char **
weft_perf_header_list_features (WeftPerfHeader *self)
{
  GPtrArray *names;

  g_return_val_if_fail (WEFT_IS_PERF_HEADER (self), NULL);

  names = g_ptr_array_new ();
  for (guint feature = 1; feature < WEFT_PERF_N_FEATURES; feature++)
    if (self->features[feature] != NULL)
      g_ptr_array_add (names, dup_name (feature));
  g_ptr_array_add (names, NULL);
  return (char **) g_ptr_array_free (names, FALSE);
}

/**
 * weft_perf_header_dup_feature:
 * @self: the header
 * @name: the section's name, such as `hostname` or `clock-data`
 *
 * Decodes a feature section into strings, numbers, lists and dictionaries. One that is unknown
 * or malformed gives a dictionary whose only key is `undecoded_size`.
 *
 * Returns: (transfer full) (nullable): its content, if the recording has it
 *
 * Since: 1.0
 */
GVariant *
weft_perf_header_dup_feature (WeftPerfHeader *self, const char *name)
{
  WeftCursor cursor;
  GVariant *value;
  guint feature;

  g_return_val_if_fail (WEFT_IS_PERF_HEADER (self) && name != NULL, NULL);

  feature = find_feature (self, name);
  if (feature == 0)
    return NULL;
  cursor = _weft_perf_header_read_feature (self, feature);
  value = read_feature (self, feature, &cursor);
  if (cursor.overrun)
    g_clear_pointer (&value, g_variant_unref);
  if (value == NULL)
    value = g_variant_new_parsed ("{'undecoded_size': <%t>}",
                                  (guint64) g_bytes_get_size (self->features[feature]));
  return g_variant_ref_sink (value);
}

/**
 * weft_perf_header_get_feature_bytes:
 * @self: the header
 * @name: the section's name
 *
 * Gets a feature without decoding it.
 *
 * Returns: (transfer none) (nullable): a feature section as the file has it
 *
 * Since: 1.0
 */
GBytes *
weft_perf_header_get_feature_bytes (WeftPerfHeader *self, const char *name)
{
  guint feature;

  g_return_val_if_fail (WEFT_IS_PERF_HEADER (self) && name != NULL, NULL);

  feature = find_feature (self, name);
  return feature != 0 ? self->features[feature] : NULL;
}
