/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#pragma once

#include <glib.h>
#include <string.h>

/* An array whose new elements are zeros. */
static inline GArray *
_weft_array_new (guint element_size, GDestroyNotify clear_element)
{
  GArray *array = g_array_new (FALSE, TRUE, element_size);

  g_array_set_clear_func (array, clear_element);
  return array;
}

/* The element @id of an array that is indexed by ids, which grows to hold it. */
static inline gpointer
_weft_array_reach (GArray *array, guint id)
{
  if (id >= array->len)
    g_array_set_size (array, id + 1);
  return array->data + (gsize) id * g_array_get_element_size (array);
}

/* For a walk by pointer. An empty array's own data may be NULL, to which not even 0 may be added.
 */
static inline gpointer
_weft_array_begin (const GArray *array)
{
  return array->data != NULL ? array->data : (gpointer) array;
}

/* Orders numbers, or structures that begin with one, from the least. */
static inline int
_weft_compare_u64 (gconstpointer a, gconstpointer b)
{
  return (*(const guint64 *) a > *(const guint64 *) b) -
         (*(const guint64 *) a < *(const guint64 *) b);
}

static inline int
_weft_compare_u64_falling (gconstpointer a, gconstpointer b)
{
  return -_weft_compare_u64 (a, b);
}

/* Of sorted numbers, by the nearest rank. Returns 0 if there are none. */
static inline guint64
_weft_find_percentile (const GArray *sorted, double percent)
{
  /* A product such as 1000 times 99.9 must not round up past its true value. */
  guint rank = (guint) (sorted->len * percent / 100 + 0.999999);

  return sorted->len > 0 ? g_array_index (sorted, guint64, CLAMP (rank, 1, sorted->len) - 1) : 0;
}

/* Keeps the first element and every second after it. They must need no clearing. */
static inline void
_weft_array_halve (GArray *array)
{
  gsize size = g_array_get_element_size (array);

  for (gsize i = 1; 2 * i < array->len; i++)
    memcpy (array->data + i * size, array->data + 2 * i * size, size);
  g_array_set_size (array, (array->len + 1) / 2);
}
