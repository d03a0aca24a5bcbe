// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// Opens recordings as pages in GNOME Builder 48.
import GObject from 'gi://GObject';
import Gio from 'gi://Gio';
import Ide from 'gi://Ide';
import Panel from 'gi://Panel';
import WeftGtk from 'gi://WeftGtk?version=1';

const CONTENT_TYPES = ['application/x-perf-data', 'application/x-ghc-eventlog'];

function openLine(view, file, line) {
    Ide.editor_focus_location(Ide.widget_get_workspace(view), new Panel.Position(),
        Ide.Location.new(file, line - 1, 0));
    return true;
}

const WeftPage = GObject.registerClass(class WeftPage extends Ide.Page {
    constructor(file, project) {
        super({title: file.get_basename(), icon_name: 'builder-profiler-symbolic'});
        const view = new WeftGtk.ProfileView({hexpand: true, vexpand: true});
        view.set_option('source-dir', [project.get_path()]);
        view.connect('line-activated', openLine);
        view.load_async([file], null, null);
        this.add_content_widget(view);
    }
});

export const WeftWorkbenchAddin = GObject.registerClass({
    Implements: [Ide.WorkbenchAddin],
}, class WeftWorkbenchAddin extends GObject.Object {
    vfunc_load(workbench) {
        this.workbench = workbench;
    }

    vfunc_unload() {
        this.workbench = null;
    }

    vfunc_can_open(file, contentType) {
        return CONTENT_TYPES.includes(contentType);
    }

    vfunc_open_async(file, contentType, line, column, flags, position, cancellable, callback) {
        const page = new WeftPage(file, this.workbench.get_context().ref_workdir());
        this.workbench.get_current_workspace().add_page(page, position);
        page.raise();
        Gio.Task.new(this, cancellable, callback).return_boolean(true);
    }

    vfunc_open_finish(result) {
        return result.propagate_boolean();
    }
});
