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
is_of_system (const char *path)
{
  static const char *const prefixes[] = { "libc.so", "libc-",     "libpthread", "ld-",
                                          "libc++",  "libstdc++", "[vdso]" };
  const char *slash = strrchr (path, '/');

  for (guint i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (slash != NULL ? slash + 1 : path, prefixes[i]))
      return TRUE;
  return FALSE;
}

static WeftFrameKind
get_kind (const WeftProfile *self, guint frame)
{
  return weft_frame_get_kind (self->frames->pdata[frame]);
}

/* The index of the innermost frame that is the program's. Of a stack that ends within the system's
 * libraries, the outermost says the most. It is -1 if the stack has no user code. */
int
_weft_profile_find_own_frame (const WeftProfile *self, const guint *frames, guint n_frames)
{
  guint first = 0;
  int own = -1;

  for (guint i = 0; i < n_frames && get_kind (self, frames[i]) != WEFT_FRAME_KIND_USER; i++)
    if (get_kind (self, frames[i]) == WEFT_FRAME_KIND_KERNEL)
      first = i + 1;
  for (guint i = first; i < n_frames; i++)
    {
      WeftFrame *frame = self->frames->pdata[frames[i]];

      if (_weft_frame_is_heading (frame) || weft_frame_get_library (frame) == NULL)
        continue;
      own = (int) i;
      if (!is_of_system (weft_frame_get_library (frame)))
        break;
    }
  return own;
}

WeftFunction *
_weft_profile_find_own_function (const WeftProfile *self, int stack)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint));
  int own;

  if (stack < 0)
    return NULL;
  _weft_stack_table_get (&self->stacks, stack, frames);
  own = _weft_profile_find_own_frame (self, (gconstpointer) frames->data, frames->len);
  return own >= 0 ? get_function (self, stack, own) : NULL;
}
