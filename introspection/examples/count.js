// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// Counts a recording's samples and thread runs: gjs -m count.js FILE
import GLib from 'gi://GLib';
import Weft, {open} from '../gjs/weft.js';

const reader = await open(ARGV[0]);
const kind = reader instanceof Weft.PerfReader ? 'sample' : 'run-thread';
let count = 0;
reader.connect(kind, () => count++);
await reader.read_async(GLib.PRIORITY_DEFAULT_IDLE, null);
print(count, kind);
