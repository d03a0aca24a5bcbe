/* SPDX-License-Identifier: LGPL-2.1-or-later
 * SPDX-FileCopyrightText: 2026 The Weft authors
 */

#include "config.h"

#include <glib/gi18n-lib.h>

#include "weft-gtk-text-private.h"
#include "weft-gtk-view-private.h"

/* What the user can do with a function, in whichever view it is shown. */

#define MAX_LIBRARY_LETTERS 40

/* The function is the profile's, and is used only while the view shows that. */
typedef struct
{
  WeftGtkView *view;
  WeftProfile *profile;
  WeftFunction *function;
} Subject;

static void
subject_free (gpointer data)
{
  g_clear_weak_pointer (&((Subject *) data)->profile);
  g_free (data);
}

static void
on_action (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  const Subject *subject = data;
  WeftGtkView *view = subject->view;
  WeftFunction *function = subject->function;

  if (subject->profile == NULL || subject->profile != weft_gtk_view_get_profile (view))
    return;
  if (parameter != NULL && g_variant_get_int32 (parameter) == WEFT_TRANSFORM_HIDE_SYSTEM)
    function = NULL;
  if (parameter != NULL)
    _weft_gtk_view_take_selection (
        view, weft_selection_with_transform (_weft_gtk_get_selection (view),
                                             g_variant_get_int32 (parameter), function));
  else if (g_str_equal (g_action_get_name (G_ACTION (action)), "copy"))
    gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (view)),
                            _weft_gtk_get_name (function));
  else
    _weft_gtk_view_activate_function (view, function);
}

static void
append_transform (GMenu *menu, const char *label, WeftTransform transform)
{
  g_autofree char *action = g_strdup_printf ("function.transform(%d)", transform);

  g_menu_append (menu, label, action);
}

static void
append_library (GMenu *menu, const char *library)
{
  g_autofree char *safe = _weft_gtk_dup_safe (_weft_gtk_get_base_name (library));
  g_autofree char *cut =
      g_utf8_substring (safe, 0, MIN (g_utf8_strlen (safe, -1), MAX_LIBRARY_LETTERS));
  g_autoptr (GString) name = g_string_new (cut);
  g_autoptr (GMenu) section = g_menu_new ();
  g_autofree char *focus = NULL;
  g_autofree char *hide = NULL;

  /* One underscore would mark a mnemonic. */
  g_string_replace (name, "_", "__", 0);
  focus = g_strdup_printf (_ ("Focus on %s"), name->str);
  hide = g_strdup_printf (_ ("Hide %s"), name->str);
  append_transform (section, focus, WEFT_TRANSFORM_FOCUS_LIBRARY);
  append_transform (section, hide, WEFT_TRANSFORM_HIDE_LIBRARY);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (section));
}

static GMenuModel *
make_model (WeftFunction *function)
{
  const char *library = weft_function_get_library (function);
  g_autoptr (GMenu) general = g_menu_new ();
  g_autoptr (GMenu) transforms = g_menu_new ();
  g_autoptr (GMenu) system = g_menu_new ();
  GMenu *menu = g_menu_new ();

  g_menu_append (general, _ ("Show _Source"), "function.activate");
  g_menu_append (general, _ ("_Copy Name"), "function.copy");
  g_menu_append_section (menu, NULL, G_MENU_MODEL (general));
  append_transform (transforms, _ ("_Focus on Function"), WEFT_TRANSFORM_FOCUS_FUNCTION);
  append_transform (transforms, _ ("Focus on Its C_allers"), WEFT_TRANSFORM_FOCUS_CALLERS);
  append_transform (transforms, _ ("_Hide Function"), WEFT_TRANSFORM_HIDE_FUNCTION);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (transforms));
  if (library != NULL && library[0] != '\0')
    append_library (menu, library);
  append_transform (system, _ ("Hide the _Kernel and the C Library"), WEFT_TRANSFORM_HIDE_SYSTEM);
  g_menu_append_section (menu, NULL, G_MENU_MODEL (system));
  return G_MENU_MODEL (menu);
}

/* The place is in the coordinates of @source. */
void
_weft_gtk_view_show_menu (gpointer self, WeftFunction *function, GtkWidget *source, double x,
                          double y)
{
  static const GActionEntry entries[] = { { "activate", on_action },
                                          { "copy", on_action },
                                          { "transform", on_action, "i" } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GMenuModel) model = make_model (function);
  Subject *subject = g_memdup2 (&(Subject){ .view = self, .function = function }, sizeof (Subject));

  g_set_weak_pointer (&subject->profile, weft_gtk_view_get_profile (self));
  g_object_set_data_full (G_OBJECT (actions), "subject", subject, subject_free);
  g_action_map_add_action_entries (G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries),
                                   subject);
  gtk_widget_insert_action_group (self, "function", G_ACTION_GROUP (actions));
  _weft_gtk_pop_up_menu (self, model, source, x, y);
}
