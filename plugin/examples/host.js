// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors
// Lists the plugins, and imports recordings into a sink written in JavaScript: gjs -m host.js FILE…

import GLib from 'gi://GLib';
import GObject from 'gi://GObject';
import Gio from 'gi://Gio';
import Weft from 'gi://Weft?version=1';

const Model = GObject.registerClass({Implements: [Weft.Sink]}, class Model extends GObject.Object {
    _init() {
        super._init();
        this.names = [];
        this.leaves = [];
        this.counts = new Map();
    }

    vfunc_get_flags() {
        return Weft.SinkFlags.SAMPLES_ONLY | Weft.SinkFlags.ONE_EVENT;
    }

    vfunc_add_frame(id, frame) {
        this.names[id] = frame.get_name();
        return true;
    }

    vfunc_add_stack(id, frames) {
        this.leaves[id] = this.names[frames[0]];
        return true;
    }

    vfunc_add_sample(track, time, cpu, event, stack) {
        this.counts.set(this.leaves[stack], (this.counts.get(this.leaves[stack]) || 0) + 1);
        return true;
    }
});

for (const importer of Weft.Registry.get_default().get_importers())
    print(`importer: ${importer.get_title()}`);

const job = Weft.Job.new(), model = new Model(), loop = new GLib.MainLoop(null, false);
for (const path of ARGV)
    job.add_file(Gio.File.new_for_path(path));
job.load_async(model, GLib.PRIORITY_DEFAULT_IDLE, null, (_, result) => {
    loop.quit();
    job.load_finish(result);
});
loop.run();

const counts = [...model.counts].sort((a, b) => b[1] - a[1]);
for (const [name, count] of counts.slice(0, 5))
    print(`${count}\t${name}`);
print(`${counts.reduce((sum, entry) => sum + entry[1], 0)} samples`);
