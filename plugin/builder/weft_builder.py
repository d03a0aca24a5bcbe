# SPDX-License-Identifier: LGPL-2.1-or-later
# SPDX-FileCopyrightText: 2026 The Weft authors
"""Opens recordings as pages in GNOME Builder 43."""

from collections.abc import Callable
from typing import Any

import gi

gi.require_version("WeftGtk", "1")
from gi.repository import Gio, GObject, Ide, Panel, WeftGtk  # noqa: E402

CONTENT_TYPES = "application/x-perf-data", "application/x-ghc-eventlog"


class WeftPage(Ide.Page):  # type: ignore[misc]
    def __init__(self, file: Gio.File, project: Gio.File) -> None:
        super().__init__(title=file.get_basename(), icon_name="builder-profiler-symbolic")
        self.file, self.view = file, WeftGtk.ProfileView(hexpand=True, vexpand=True)
        self.view.set_option("source-dir", [project.get_path()])
        self.view.connect("line-activated", open_line)
        self.add_content_widget(self.view)


def open_line(view: WeftGtk.ProfileView, file: Gio.File, line: int) -> bool:
    Ide.editor_focus_location(Ide.widget_get_workspace(view), Panel.Position(),
                              Ide.Location.new(file, line - 1, 0))
    return True


class WeftWorkbenchAddin(GObject.Object, Ide.WorkbenchAddin):  # type: ignore[misc]
    def do_load(self, workbench: Ide.Workbench) -> None:
        self.workbench = workbench

    def do_unload(self, workbench: Ide.Workbench) -> None:
        del self.workbench

    def do_can_open(self, file: Gio.File, content_type: str | None, priority: int) -> bool:
        return content_type in CONTENT_TYPES

    def do_open_async(self, file: Gio.File, content_type: str, line: int, column: int, flags: int,
                      position: Panel.Position, cancellable: Gio.Cancellable | None,
                      callback: Callable[..., None], data: Any) -> None:
        pages: list[Ide.Page] = []
        self.workbench.foreach_page(pages.append)
        page = next((p for p in pages if isinstance(p, WeftPage) and p.file.equal(file)), None)
        if page is None:
            page = WeftPage(file, self.workbench.get_context().ref_workdir())
            self.workbench.get_current_workspace().add_page(page, position)
        # A file that is open already may have been recorded anew.
        page.view.load_async([file], None, None)
        page.raise_()
        Gio.Task.new(self, cancellable, callback).return_boolean(True)

    def do_open_finish(self, result: Gio.Task) -> bool:
        return bool(result.propagate_boolean())
