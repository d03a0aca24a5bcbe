// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors
import Gio from 'gi://Gio';
import Gtk from 'gi://Gtk?version=4.0';
import WeftGtk from 'gi://WeftGtk?version=1';

const app = new Gtk.Application({flags: Gio.ApplicationFlags.HANDLES_OPEN});
app.connect('open', (application, [file]) => {
    const child = new WeftGtk.ProfileView({file});
    new Gtk.Window({application, child, default_width: 960, default_height: 600}).present();
});
app.run(['show', ...ARGV]);
