# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
import sys
import gi
gi.require_versions({"Gtk": "4.0", "WeftGtk": "1"})
from gi.repository import Gio, Gtk, WeftGtk  # noqa: E402


def show(app: Gtk.Application, files: list[Gio.File], *_: object) -> None:
    view = WeftGtk.ProfileView(file=files[0])
    Gtk.Window(application=app, child=view, default_width=960, default_height=600).present()


app = Gtk.Application(flags=Gio.ApplicationFlags.HANDLES_OPEN)
app.connect("open", show)
app.run(sys.argv)
