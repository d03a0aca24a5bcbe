/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-firefox-private.h"

/* The tables that all threads share: stacks, frames, functions, libraries, files and strings. */

#define RESOURCE_IS_LIBRARY "1"

/* A sample has its leaf's category, so code that runs in a collection needs frames of its own. */
static guint
find_frame (WeftFirefox *self, guint frame, gboolean is_in_gc)
{
  guint key = 2 * frame + is_in_gc;

  if (self->frame_numbers[key] == 0)
    self->frame_numbers[key] = g_array_append_val (self->frames, key)->len;
  return self->frame_numbers[key] - 1;
}

/* The Profiler's stacks are the nodes of a tree, each a frame below its caller's node. */
guint
_weft_firefox_find_node (WeftFirefox *self, guint stack)
{
  const WeftProfile *profile = self->export->profile;

  if (self->stack_nodes[stack] == 0)
    {
      WeftRow row = _weft_stack_table_peek (&profile->stacks, stack);
      guint depth = _weft_row_length (row);
      gboolean is_in_gc =
          weft_frame_get_category (profile->frames->pdata[_weft_row_get (row, depth - 1)]) ==
          WEFT_FRAME_CATEGORY_GC;
      guint node = 0;

      while (depth-- > 0)
        node =
            1 + _weft_stack_table_intern (
                    &self->nodes,
                    (guint[]){ find_frame (self, _weft_row_get (row, depth), is_in_gc), node }, 2);
      self->stack_nodes[stack] = node;
    }
  return self->stack_nodes[stack] - 1;
}

/* For a number that counts from 1, with 0 for none. */
static void
add_optional (WeftFirefox *self, guint number, guint first)
{
  if (number == 0)
    _weft_text_add (&self->text, "null");
  else
    _weft_text_add_decimal (&self->text, number - 1 + first);
}

static void
add_node_frame (WeftFirefox *self, gconstpointer unused, guint row)
{
  _weft_text_add_decimal (&self->text,
                          _weft_row_get (_weft_stack_table_peek (&self->nodes, row), 0));
}

static void
add_node_prefix (WeftFirefox *self, gconstpointer unused, guint row)
{
  add_optional (self, _weft_row_get (_weft_stack_table_peek (&self->nodes, row), 1), 0);
}

static WeftFrame *
get_frame (WeftFirefox *self, guint row)
{
  return self->export->profile->frames->pdata[g_array_index (self->frames, guint, row) / 2];
}

static WeftFirefoxCategory
categorize (WeftFrame *frame, gboolean is_in_gc)
{
  if (weft_frame_get_kind (frame) == WEFT_FRAME_KIND_KERNEL)
    return WEFT_FIREFOX_KERNEL;
  if (is_in_gc)
    return WEFT_FIREFOX_GC;
  if (weft_frame_get_category (frame) == WEFT_FRAME_CATEGORY_HASKELL)
    return WEFT_FIREFOX_HASKELL;
  if (weft_frame_get_category (frame) == WEFT_FRAME_CATEGORY_JIT)
    return WEFT_FIREFOX_JIT;
  return weft_frame_get_library (frame) != NULL ? WEFT_FIREFOX_C : WEFT_FIREFOX_OTHER;
}

static void
add_frame_category (WeftFirefox *self, gconstpointer unused, guint row)
{
  _weft_text_add_decimal (
      &self->text,
      categorize (get_frame (self, row), g_array_index (self->frames, guint, row) % 2 == 1));
}

static void
add_frame_function (WeftFirefox *self, gconstpointer unused, guint row)
{
  _weft_text_add_decimal (
      &self->text,
      self->export->profile->frame_functions[g_array_index (self->frames, guint, row) / 2]);
}

static void
add_frame_inlining (WeftFirefox *self, gconstpointer unused, guint row)
{
  _weft_text_add_decimal (&self->text,
                          weft_frame_get_kind (get_frame (self, row)) == WEFT_FRAME_KIND_INLINED);
}

static const char *
get_file (const WeftFunction *function)
{
  const char *file = weft_frame_get_function_file (function->frame);

  return file != NULL ? file : weft_frame_get_source_file (function->frame);
}

/* The Profiler has one file for each function, so a line of another file would mislead. */
static void
add_frame_line (WeftFirefox *self, gconstpointer unused, guint row)
{
  WeftFrame *frame = get_frame (self, row);
  const WeftFunction *function = _weft_profile_get_frame_function (
      self->export->profile, g_array_index (self->frames, guint, row) / 2);
  gboolean is_in_file = g_strcmp0 (weft_frame_get_source_file (frame), get_file (function)) == 0;

  add_optional (self, is_in_file ? weft_frame_get_line (frame) : 0, 1);
}

static void
add_stacks_and_frames (WeftFirefox *self)
{
  guint n_nodes = self->nodes.places->len;
  guint n_frames = self->frames->len;

  _weft_firefox_printf (self, "\"stackTable\":{\"length\":%u", n_nodes);
  _weft_firefox_add_column (self, "frame", add_node_frame, NULL, n_nodes);
  _weft_firefox_add_column (self, "prefix", add_node_prefix, NULL, n_nodes);
  _weft_firefox_printf (self, "},\"frameTable\":{\"length\":%u", n_frames);
  _weft_firefox_add_column (self, "func", add_frame_function, NULL, n_frames);
  _weft_firefox_add_column (self, "category", add_frame_category, NULL, n_frames);
  _weft_firefox_add_column (self, "inlineDepth", add_frame_inlining, NULL, n_frames);
  _weft_firefox_add_column (self, "line", add_frame_line, NULL, n_frames);
  _weft_firefox_add_constant (self, "address", "-1", n_frames);
  _weft_firefox_add_constant (self, "subcategory", "0", n_frames);
  _weft_firefox_add_constant (self, "nativeSymbol", "null", n_frames);
  _weft_firefox_add_constant (self, "innerWindowID", "0", n_frames);
  _weft_firefox_add_constant (self, "column", "null", n_frames);
  _weft_text_add (&self->text, "}");
}

static const WeftFunction *
get_function (WeftFirefox *self, guint row)
{
  return self->export->profile->functions->pdata[row];
}

static void
add_function_name (WeftFirefox *self, gconstpointer unused, guint row)
{
  _weft_firefox_add_index (self, get_function (self, row)->item.name);
}

static void
add_function_library (WeftFirefox *self, gconstpointer libraries, guint row)
{
  const char *path = weft_frame_get_library (get_function (self, row)->frame);

  _weft_text_add_signed (
      &self->text, path != NULL ? (gint64) _weft_names_intern ((WeftNames *) libraries, path) : -1);
}

static void
add_function_file (WeftFirefox *self, gconstpointer files, guint row)
{
  const char *path = get_file (get_function (self, row));

  add_optional (self, path != NULL ? _weft_names_intern ((WeftNames *) files, path) + 1 : 0, 0);
}

static void
add_function_line (WeftFirefox *self, gconstpointer unused, guint row)
{
  add_optional (self, weft_frame_get_function_line (get_function (self, row)->frame), 1);
}

static void
add_functions (WeftFirefox *self, WeftNames *libraries, WeftNames *files)
{
  guint length = self->export->profile->functions->len;

  _weft_firefox_printf (self, ",\"funcTable\":{\"length\":%u", length);
  _weft_firefox_add_column (self, "name", add_function_name, NULL, length);
  _weft_firefox_add_column (self, "resource", add_function_library, libraries, length);
  _weft_firefox_add_column (self, "source", add_function_file, files, length);
  _weft_firefox_add_column (self, "lineNumber", add_function_line, NULL, length);
  _weft_firefox_add_constant (self, "columnNumber", "null", length);
  _weft_firefox_add_constant (self, "isJS", "false", length);
  _weft_firefox_add_constant (self, "relevantForJS", "false", length);
  _weft_text_add (&self->text, "}");
}

static void
add_row_number (WeftFirefox *self, gconstpointer unused, guint row)
{
  _weft_text_add_decimal (&self->text, row);
}

static void
add_path (WeftFirefox *self, gconstpointer paths, guint row)
{
  _weft_firefox_add_index (self, _weft_names_get (paths, row)->str);
}

static void
add_base_name (WeftFirefox *self, gconstpointer paths, guint row)
{
  g_autofree char *name = g_path_get_basename (_weft_names_get (paths, row)->str);

  _weft_firefox_add_index (self, name);
}

static void
add_library (WeftFirefox *self, gconstpointer paths, guint row)
{
  const char *path = _weft_names_get (paths, row)->str;
  g_autofree char *name = g_path_get_basename (path);

  _weft_firefox_add_string (self, "{\"name\":", name);
  _weft_firefox_add_string (self, ",\"debugName\":", name);
  _weft_firefox_add_string (self, ",\"path\":", path);
  _weft_firefox_add_string (self, ",\"debugPath\":", path);
  _weft_text_add (&self->text, ",\"breakpadId\":\"\",\"codeId\":null,\"arch\":\"\"}");
}

static void
add_string (WeftFirefox *self, gconstpointer strings, guint row)
{
  _weft_firefox_add_string (self, "", _weft_names_get (strings, row)->str);
}

static void
add_origins (WeftFirefox *self, const WeftNames *libraries, const WeftNames *files)
{
  guint n_libraries = libraries->strings->len;
  guint n_files = files->strings->len;

  _weft_firefox_printf (self, ",\"resourceTable\":{\"length\":%u", n_libraries);
  _weft_firefox_add_column (self, "lib", add_row_number, NULL, n_libraries);
  _weft_firefox_add_column (self, "name", add_base_name, libraries, n_libraries);
  _weft_firefox_add_constant (self, "host", "null", n_libraries);
  _weft_firefox_add_constant (self, "type", RESOURCE_IS_LIBRARY, n_libraries);
  _weft_firefox_printf (self, "},\"sources\":{\"length\":%u", n_files);
  _weft_firefox_add_column (self, "filename", add_path, files, n_files);
  _weft_firefox_add_constant (self, "id", "null", n_files);
  _weft_firefox_add_constant (self, "startLine", "1", n_files);
  _weft_firefox_add_constant (self, "startColumn", "1", n_files);
  _weft_firefox_add_constant (self, "sourceMapURL", "null", n_files);
  _weft_text_add (&self->text, "},\"nativeSymbols\":{\"length\":0,\"libIndex\":[],\"address\":[],"
                               "\"name\":[],\"functionSize\":[]}");
}

/* Call it after the threads, which add to the tables. */
void
_weft_firefox_add_tables (WeftFirefox *self)
{
  WeftNames libraries;
  WeftNames files;

  _weft_names_init (&libraries);
  _weft_names_init (&files);
  _weft_text_add (&self->text, ",\"shared\":{");
  add_stacks_and_frames (self);
  add_functions (self, &libraries, &files);
  add_origins (self, &libraries, &files);
  _weft_firefox_add_column (self, "stringArray", add_string, &self->strings,
                            self->strings.strings->len);
  _weft_text_add (&self->text, "}");
  _weft_firefox_add_column (self, "libs", add_library, &libraries, libraries.strings->len);
  _weft_names_clear (&libraries);
  _weft_names_clear (&files);
}
