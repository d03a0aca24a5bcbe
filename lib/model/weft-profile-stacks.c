/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include "weft-list-private.h"
#include "weft-profile-private.h"

/* The single stacks that spans refer to. For these functions, the stack -1 is an empty one. */

static guint
get_depth (const WeftProfile *self, int stack)
{
  return stack >= 0 ? _weft_row_length (_weft_stack_table_peek (&self->stacks, stack)) : 0;
}

static WeftFunction *
get_function (const WeftProfile *self, int stack, guint index)
{
  return _weft_profile_get_frame_function (
      self, _weft_row_get (_weft_stack_table_peek (&self->stacks, stack), index));
}

/* Its functions, from the leaf. */
GListModel *
_weft_profile_list_stack (const WeftProfile *self, int stack)
{
  GPtrArray *functions = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < get_depth (self, stack); i++)
    g_ptr_array_add (functions, g_object_ref (get_function (self, stack, i)));
  return _weft_list_new_take (WEFT_TYPE_FUNCTION, functions);
}

static gboolean
is_of_system (WeftFunction *function)
{
  static const char *const prefixes[] = { "libc.so", "libc-",     "libpthread", "ld-",
                                          "libc++",  "libstdc++", "[vdso]" };
  const char *path = weft_function_get_library (function);
  const char *slash = path != NULL ? strrchr (path, '/') : NULL;

  for (guint i = 0; path != NULL && i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (slash != NULL ? slash + 1 : path, prefixes[i]))
      return TRUE;
  return FALSE;
}

/* The innermost function that is the program's. Of a stack that ends within the system's libraries,
 * the outermost says the most. */
WeftFunction *
_weft_profile_find_own_function (const WeftProfile *self, int stack)
{
  WeftFunction *own = NULL;

  for (guint i = get_depth (self, stack); i > 0; i--)
    {
      WeftFunction *function = get_function (self, stack, i - 1);

      if (weft_function_get_kind (function) == WEFT_FRAME_KIND_KERNEL)
        break;
      if (!_weft_frame_is_heading (function->frame) &&
          weft_function_get_library (function) != NULL && (own == NULL || !is_of_system (function)))
        own = function;
    }
  return own;
}
