/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Counts words in a hash table that is far too small. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define N_BUCKETS 64
#ifndef N_WORDS
#define N_WORDS 600000
#endif

struct word
{
  struct word *next;
  long count;
  char text[16];
};

static struct word *buckets[N_BUCKETS];

static inline unsigned
hash (const char *text)
{
  unsigned sum = 0;

  while (*text)
    sum = sum * 31 + *text++;
  return sum;
}

__attribute__ ((noinline)) struct word *
find (const char *text)
{
  struct word *word = buckets[hash (text) % N_BUCKETS];

  while (word != NULL && strcmp (word->text, text) != 0)
    word = word->next;
  return word;
}

__attribute__ ((noinline)) void
count (const char *text)
{
  struct word *word = find (text);

  if (word == NULL)
    {
      struct word **bucket = &buckets[hash (text) % N_BUCKETS];

      word = calloc (1, sizeof *word);
      snprintf (word->text, sizeof word->text, "%s", text);
      word->next = *bucket;
      *bucket = word;
    }
  word->count++;
}

int
main (void)
{
  long known = 0;
  char text[16];

  for (int i = 0; i < N_WORDS; i++)
    {
      snprintf (text, sizeof text, "w%d", rand () % 20000);
      if (i % 4 == 0)
        known += find (text) != NULL;
      else
        count (text);
    }
  printf ("%ld\n", known);
}
