// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// Counts a recording's samples or thread runs: gjs -m count.js FILE
import GLib from 'gi://GLib';
import Gio from 'gi://Gio';
import Weft from '../gjs/weft.js';

const reader = Weft.Reader.open(Gio.File.new_for_path(ARGV[0]), null);
const kind = reader instanceof Weft.PerfReader ? 'sample' : 'run-thread';
const loop = new GLib.MainLoop(null, false);
let count = 0;
reader.connect(kind, () => count++);
reader.read_async(GLib.PRIORITY_DEFAULT_IDLE, null).catch(logError).then(() => loop.quit());
loop.run();
print(count, kind);
