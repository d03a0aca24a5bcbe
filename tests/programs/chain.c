/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

/* Three functions that call each other, for tests that lay out a stack by hand. */

int inner (int value);
int middle (int value);
int outer (int value);
int imported (int value);

__attribute__ ((noinline, visibility ("protected"))) int
inner (int value)
{
  return value * 3;
}

__attribute__ ((noinline, visibility ("protected"))) int
middle (int value)
{
  return inner (value) + 1;
}

int
outer (int value)
{
  return imported (middle (value)) + 2;
}
