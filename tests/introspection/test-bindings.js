// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// The library from GJS. It takes the tests' folder, and reports in TAP.

import GLib from 'gi://GLib';
import Gio from 'gi://Gio';
import System from 'system';
import Weft, {open} from '../../introspection/gjs/weft.js';

const SPIN = `${ARGV[0]}/fixtures/spin.data`;
// GJS's trouble begins at a million. Under a sanitizer that many take minutes.
const MANY = (GLib.getenv('LD_PRELOAD') || '').includes('libasan') ? 100000 : 2000000;

function same(found, expected) {
    if (found !== expected)
        throw new Error(`found ${found}, expected ${expected}`);
}

function streamOf(bytes) {
    return Gio.MemoryInputStream.new_from_bytes(new GLib.Bytes(bytes));
}

// A log whose header declares run-thread, and that many such events.
function makeLog(count) {
    const stream = Gio.MemoryOutputStream.new_resizable();
    const writer = Weft.EventlogWriter.new(stream, null);

    writer.add_record(Weft.EventlogRunThread.new(1, -1, 7), null);
    writer.finish(null);
    stream.close(null);

    const one = stream.steal_as_bytes().toArray();
    const log = new Uint8Array(one.length + 14 * (count - 1)).fill(0xff);
    const event = one.slice(-16, -2);

    log.set(one.slice(0, -2));
    for (let i = 1; i < count; i++)
        log.set(event, one.length - 16 + 14 * i);
    return log;
}

const tests = {
    async recordsOutliveTheirHandlers() {
        const listing = new TextDecoder().decode(GLib.file_get_contents(`${SPIN}.expected`)[1]);
        const reader = await open(SPIN);
        const typed = [], every = [];

        reader.connect('sample', (_, sample) => typed.push(sample));
        reader.connect('record', (_, record) => every.push(record));
        await reader.read_async(GLib.PRIORITY_DEFAULT, null);
        System.gc();
        same(typed.map(sample => sample.dup_ip_hex()).join(),
            listing.trim().split('\n').map(line => `0x${line.split(' ').at(-1)}`).join());
        same(every.map(record => record.to_json()).join(),
            [...await open(SPIN)].map(record => record.to_json()).join());
    },

    async kernelAddress() {
        const words = [0x32454c4946524550n, 16n, 0x48000000000040n, 0x4000000000n, 0n, 0n, 1n,
            0n, 0n, 0n, 0n, 0x10000100000009n, 0xffffffff81234567n];
        const records = [...await open(streamOf(new Uint8Array(new BigUint64Array(words).buffer)))];

        same(records[1].dup_ip_hex(), '0xffffffff81234567');
        same(JSON.parse(records[1].to_json()).ip, '0xffffffff81234567');
    },

    async manyRecords() {
        const reader = await open(streamOf(makeLog(MANY)));
        let total = 0;

        reader.connect('run-thread', (_, run) => (total += run.get_thread()));
        await reader.read_async(GLib.PRIORITY_DEFAULT_IDLE, null);
        same(total, 7 * MANY);
    },

    async readersLetGoOfTheirFiles() {
        const countOpen = () => [...Gio.File.new_for_path('/proc/self/fd')
            .enumerate_children('standard::name', 0, null)].length;
        const before = countOpen(), kept = [];

        for (let i = 0; i < 60; i++) {
            const reader = await open(SPIN);

            if (i % 2)
                reader.read(null);
            else
                reader.close();
            kept.push(reader);
        }
        same(countOpen() - before < 10, true);
    },

    async listsCanBeIterated() {
        const job = Weft.Job.new(), profile = Weft.Profile.new();
        const listing = new TextDecoder().decode(GLib.file_get_contents(`${SPIN}.expected`)[1]);

        job.add_file(Gio.File.new_for_path(SPIN));
        await job.load_async(profile, GLib.PRIORITY_DEFAULT, null);

        const all = profile.select();

        for (const rows of [all.list_functions(), all.list_track_costs()]) {
            same([...rows].reduce((sum, row) => sum + row.get_self_samples(), 0),
                listing.trim().split('\n').length);
        }

        const [hottest] = all.list_functions();
        const annotation = await Weft.Annotation.new_async(all, hottest.get_item(), job,
            GLib.PRIORITY_DEFAULT, null);

        same(annotation instanceof Weft.Annotation, true);
    },

    async damageRejects() {
        const reader = await open(streamOf(makeLog(3).slice(0, -5)));
        const error = await reader.read_async(GLib.PRIORITY_DEFAULT, null).catch(caught => caught);

        same(error.matches(Weft.Error, Weft.Error.TRUNCATED), true);
    },
};

async function main() {
    print(`1..${Object.keys(tests).length}`);
    for (const [index, [name, test]] of Object.entries(tests).entries()) {
        const failure = await test().then(() => null, error => error);

        if (failure)
            logError(failure);
        print(`${failure ? 'not ok' : 'ok'} ${index + 1} ${name}`);
    }
}

const loop = new GLib.MainLoop(null, false);
main().finally(() => loop.quit());
loop.run();
