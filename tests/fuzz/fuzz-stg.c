/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "fuzz.h"
#include "stg-image.h"

/* The input is the memory of a Haskell program, which begins with a thread's registers. */

#define MAX_FRAMES 8000

static void
walk (StgImage *image, WeftStgStack stack, guint max_frames)
{
  g_autoptr (GArray) frames = g_array_new (FALSE, FALSE, sizeof (guint64));
  WeftStgWalk end = _weft_stg_walk (&image->target, stack, max_frames, frames);

  g_assert_cmpuint (stack.sp, <, stack.end);
  g_assert_cmpuint (frames->len, <=, end == WEFT_STG_WALK_FAILED ? 0 : max_frames);
  /* Nothing of the program's but return addresses may reach the recording. */
  for (guint i = 0; i < frames->len; i++)
    g_assert_true (
        _weft_stg_type_is_frame (stg_get_info (image, g_array_index (frames, guint64, i)).type));
}

int
LLVMFuzzerTestOneInput (const guint8 *data, size_t size)
{
  guint64 inputs[STG_N_INPUTS] = { 0 };
  g_auto (StgImage) image;
  WeftStgStack stack;
  WeftStgTask task;

  stg_image_init (&image, data, size);
  stg_read (&image, 0, (guint8 *) inputs, sizeof inputs);
  inputs[STG_MAX_FRAMES] %= MAX_FRAMES + 1;
  if (_weft_stg_find_running_stack (&image.target, inputs[STG_SP], inputs[STG_SP_LIM], &stack))
    walk (&image, stack, inputs[STG_MAX_FRAMES]);
  if (_weft_stg_task_recognize (&task, &image.memory, inputs[STG_TASK]) &&
      _weft_stg_find_suspended_stack (&image.target, &task, &stack))
    walk (&image, stack, inputs[STG_MAX_FRAMES]);
  return 0;
}
