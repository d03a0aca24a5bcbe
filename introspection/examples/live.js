// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// Shows the live data of a Haskell program while it runs: gjs -m live.js FILE
// Start the program first, with +RTS -l --eventlog-flush-interval=1 (from GHC 9.2 on).
import GLib from 'gi://GLib';
import Gio from 'gi://Gio';
import Weft from '../gjs/weft.js';

const input = Weft.Input.new_for_file(Gio.File.new_for_path(ARGV[0]));
input.set_follow(true);
const reader = Weft.Reader.open_input(input, null);
reader.connect('heap-live', (_, record) => {
    print(`${(record.get_time() / 1e9).toFixed(3)} s: ${record.get_size()} bytes live`);
});

const loop = new GLib.MainLoop(null, false);
reader.read_async(GLib.PRIORITY_DEFAULT_IDLE, null).catch(logError).then(() => loop.quit());
loop.run();
