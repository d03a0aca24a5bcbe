/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "stg-image.h"

#define NO_FRAMES NULL, 0

static void
assert_walk (const GArray *words, guint max_frames, WeftStgWalk end, const guint64 *frames,
             gsize n_frames)
{
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (guint64));
  g_auto (StgImage) image;
  WeftStgStack stack;

  stg_image_init (&image, words->data, words->len * sizeof (guint64));
  g_assert_true (_weft_stg_find_running_stack (&image.target,
                                               g_array_index (words, guint64, STG_SP),
                                               g_array_index (words, guint64, STG_SP_LIM), &stack));
  g_assert_cmpint (_weft_stg_walk (&image.target, stack, max_frames, found), ==, end);
  g_assert_cmpmem (found->data, found->len * sizeof (guint64), frames, n_frames * sizeof (guint64));
}

/* Each payload looks like a frame, and must not be taken for one. */
static void
test_frame_sizes (void)
{
  g_autoptr (GArray) words = stg_begin ();
  guint64 decoy = STG_ONE_WORD;

  stg_add_chunk (words, STG_WORDS (STG_THREE_WORDS, decoy, decoy, STG_UPDATE, decoy, STG_BIG, decoy,
                                   decoy, decoy, decoy, STG_FUN, 2, decoy, decoy, decoy, STG_STOP));
  assert_walk (words, 4, WEFT_STG_WALK_WHOLE,
               STG_WORDS (STG_THREE_WORDS, STG_UPDATE, STG_BIG, STG_FUN));
  assert_walk (words, 3, WEFT_STG_WALK_TOO_DEEP, STG_WORDS (STG_THREE_WORDS, STG_UPDATE, STG_BIG));
}

static void
test_chunks (void)
{
  g_autoptr (GArray) words = stg_begin ();
  guint64 oldest = stg_add_chunk (words, STG_WORDS (STG_UPDATE, 0, STG_STOP));
  guint64 older = stg_add_chunk (words, STG_WORDS (STG_THREE_WORDS, 0, 0, STG_UNDERFLOW, oldest));

  stg_add_chunk (words, STG_WORDS (STG_ONE_WORD, STG_UNDERFLOW, older));
  assert_walk (words, 100, WEFT_STG_WALK_WHOLE,
               STG_WORDS (STG_ONE_WORD, STG_THREE_WORDS, STG_UPDATE));

  /* The collector has moved a chunk, and left its new address behind. */
  g_array_index (words, guint64, oldest / 8) = 0x4200001001;
  assert_walk (words, 100, WEFT_STG_WALK_FAILED, NO_FRAMES);
}

static void
test_ring_of_chunks (void)
{
  g_autoptr (GArray) words = stg_begin ();

  stg_add_chunk (words, STG_WORDS (STG_UNDERFLOW, 8 * (guint64) words->len));
  assert_walk (words, 100, WEFT_STG_WALK_TOO_DEEP, NO_FRAMES);
}

static void
test_words_that_are_no_frame_yet (void)
{
  g_autoptr (GArray) words = stg_begin ();

  stg_add_chunk (words, STG_WORDS (7, STG_ONE_WORD, 9, STG_UPDATE, 0, STG_STOP));
  assert_walk (words, 100, WEFT_STG_WALK_WHOLE, STG_WORDS (STG_UPDATE));
}

static void
test_never_guesses (void)
{
  g_autoptr (GArray) words = stg_begin ();
  guint64 frame = STG_ONE_WORD;

  stg_add_chunk (words, STG_WORDS (frame, frame, frame, frame, 7, frame, STG_STOP));
  assert_walk (words, 100, WEFT_STG_WALK_FAILED, NO_FRAMES);
  stg_add_chunk (words, STG_WORDS (frame, STG_STOP, 7));
  assert_walk (words, 100, WEFT_STG_WALK_FAILED, NO_FRAMES);
  stg_add_chunk (words, STG_WORDS (frame, STG_THREE_WORDS, 0));
  assert_walk (words, 100, WEFT_STG_WALK_FAILED, NO_FRAMES);
  stg_add_chunk (words, STG_WORDS (STG_INTERPRETED, 0, frame, STG_STOP));
  assert_walk (words, 100, WEFT_STG_WALK_FAILED, NO_FRAMES);
  stg_add_chunk (words, STG_WORDS (frame, STG_INTERPRETED, 0, frame, STG_STOP));
  assert_walk (words, 100, WEFT_STG_WALK_FAILED, NO_FRAMES);
}

static void
test_safe_foreign_call (void)
{
  g_autoptr (GArray) words = stg_begin ();
  guint64 chunk = stg_add_chunk (words, STG_WORDS (STG_ONE_WORD, STG_STOP));
  guint64 address = stg_add_task (words, chunk);
  g_auto (StgImage) image;
  WeftStgStack stack;
  WeftStgTask task;

  stg_image_init (&image, words->data, words->len * sizeof (guint64));
  g_assert_false (_weft_stg_task_recognize (&task, &image.memory, chunk));
  g_assert_true (_weft_stg_task_recognize (&task, &image.memory, address));
  g_assert_true (_weft_stg_find_suspended_stack (&image.target, &task, &stack));
  g_assert_cmpuint (stack.sp, ==, g_array_index (words, guint64, STG_SP));
  g_assert_cmpuint (stack.end, ==, stack.sp + 16);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/stg-walker/frame-sizes", test_frame_sizes);
  g_test_add_func ("/stg-walker/chunks", test_chunks);
  g_test_add_func ("/stg-walker/ring-of-chunks", test_ring_of_chunks);
  g_test_add_func ("/stg-walker/words-that-are-no-frame-yet", test_words_that_are_no_frame_yet);
  g_test_add_func ("/stg-walker/never-guesses", test_never_guesses);
  g_test_add_func ("/stg-walker/safe-foreign-call", test_safe_foreign_call);
  return g_test_run ();
}
