/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <dwarf.h>

#include "weft-dwarf-private.h"

/* gcc gives no linkage name to an inlined function that other files cannot call, such as a lambda
 * or anything in an anonymous namespace. Its full name is then made from the entries around it. */

#define MAX_NESTING 32

const char *
_weft_die_get_string (Dwarf_Die *die, guint name)
{
  Dwarf_Attribute attribute;

  return dwarf_formstring (dwarf_attr_integrate (die, name, &attribute));
}

/* Only the first declaration stands inside its class or namespace. */
static void
go_to_declaration (Dwarf_Die *die)
{
  Dwarf_Attribute attribute;
  Dwarf_Die earlier;

  for (guint i = 0; i < MAX_NESTING &&
                    (dwarf_attr (die, DW_AT_abstract_origin, &attribute) != NULL ||
                     dwarf_attr (die, DW_AT_specification, &attribute) != NULL) &&
                    dwarf_formref_die (&attribute, &earlier) != NULL;
       i++)
    *die = earlier;
}

/* Entries have no link to their parent, but each lies between that and its next sibling. */
static gboolean
go_to_parent (Dwarf_Die *die)
{
  Dwarf_Die parent;
  Dwarf_Die child;
  Dwarf_Die next;

  if (dwarf_diecu (die, &parent, NULL, NULL) == NULL)
    return FALSE;
  for (guint depth = 0; depth < MAX_NESTING && dwarf_child (&parent, &child) == 0; depth++)
    {
      while (dwarf_siblingof (&child, &next) == 0 && next.addr <= die->addr)
        child = next;
      if (child.addr == die->addr)
        {
          *die = parent;
          return depth > 0;
        }
      parent = child;
    }
  return FALSE;
}

/* @inner is the name of the entry within it. Returns NULL for a mere block. */
static const char *
name_container (Dwarf_Die *die, const char *inner)
{
  const char *name = _weft_die_get_string (die, DW_AT_name);

  if (name != NULL || dwarf_tag (die) == DW_TAG_lexical_block)
    return name;
  if (dwarf_tag (die) == DW_TAG_namespace)
    return "(anonymous namespace)";
  return g_str_has_prefix (inner, "operator()") ? "{lambda}" : "{unnamed type}";
}

/* Such as "shop::Shelf::stock", or NULL. */
char *
_weft_die_dup_qualified_name (Dwarf_Die *die)
{
  const char *name = _weft_die_get_string (die, DW_AT_name);
  Dwarf_Die outer = *die;
  GString *text;

  if (name == NULL)
    return NULL;
  text = g_string_new (name);
  for (guint i = 0; i < MAX_NESTING; i++)
    {
      go_to_declaration (&outer);
      if (!go_to_parent (&outer))
        break;
      name = name_container (&outer, text->str);
      if (name != NULL)
        g_string_prepend (g_string_prepend (text, "::"), name);
    }
  return g_string_free (text, FALSE);
}
