// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// A C++ program with namespaces, templates and calls into the standard library.

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace shop
{
template <typename Key> struct Shelf
{
  std::map<Key, int> counts;

  __attribute__ ((noinline)) void
  stock (const Key &key)
  {
    counts[key]++;
  }
};
}

int
main ()
{
  shop::Shelf<std::string> shelf;
  std::vector<std::string> names;

  names.reserve (300000);
  for (unsigned i = 0; i < 300000; i++)
    names.push_back (std::to_string (i * 2654435761U));
  for (const auto &name : names)
    shelf.stock (name);
  std::sort (names.begin (), names.end ());
  return shelf.counts.empty () ? 1 : 0;
}
