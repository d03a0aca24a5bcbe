// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// Promises and iteration for Weft. Import this module in place of gi://Weft.

import GLib from 'gi://GLib';
import Gio from 'gi://Gio';
import Weft from 'gi://Weft?version=1';
import System from 'system';

// Once about a million boxed values have been made in main-loop callbacks, GJS 1.74 blocks every
// callback, unless the collector has run in between. Progress is notified after each slice of
// 3 ms, in which a handler gets about a thousand records.
const RECORDS_PER_COLLECTION = 50000;
const SLICES_PER_COLLECTION = 32;

function collectAsProgressing(object) {
    let count = 0;

    return object.connect('notify::progress', () => {
        if (++count % SLICES_PER_COLLECTION === 0)
            System.gc();
    });
}

function promisify(prototype, name) {
    const start = prototype[`${name}_async`];

    prototype[`${name}_async`] = function (...args) {
        const handler = collectAsProgressing(this);
        const run = (given, callback) => start.call(this, ...given, (source, result) => {
            this.disconnect(handler);
            callback(source, result);
        });

        if (typeof args.at(-1) === 'function')
            return run(args.slice(0, -1), args.at(-1));
        return new Promise((resolve, reject) => run(args, (source, result) => {
            try {
                resolve(this[`${name}_finish`](result));
            } catch (error) {
                reject(error);
            }
        }));
    };
}

for (const name of ['read', 'summarize', 'dump'])
    promisify(Weft.Reader.prototype, name);
for (const name of ['load', 'write', 'save'])
    promisify(Weft.Job.prototype, name);

Gio._promisify(Weft.Annotation, 'new_async', 'new_finish');

Weft.Reader.prototype[Symbol.iterator] = function* () {
    const records = [];
    const handler = this.connect('record', (_, record) => records.push(record));

    try {
        for (let count = 1; this.emit_next(null); count++) {
            if (count % RECORDS_PER_COLLECTION === 0)
                System.gc();
            yield records.pop();
        }
    } finally {
        this.disconnect(handler);
    }
};

// Every query answers with a list of one private type, which only an instance can show.
Object.getPrototypeOf(Weft.Profile.new().list_events())[Symbol.iterator] = function* () {
    for (let index = 0; index < this.get_n_items(); index++)
        yield this.get_item(index);
};

/**
 * Opens a recording with the reader that its content calls for.
 *
 * @param {string|Gio.File|Gio.InputStream} source - a path, a file or a stream
 * @param {?Gio.Cancellable} cancellable - stops the opening
 * @returns {Promise<Weft.Reader>} a reader that has read the header
 */
export function open(source, cancellable = null) {
    const file = typeof source === 'string' ? Gio.File.new_for_path(source) : source;
    const input = source instanceof Gio.InputStream
        ? Weft.Input.new_for_stream(source, null)
        : Weft.Input.new_for_file(file);

    return new Promise((resolve, reject) => {
        Weft.Reader.open_input_async(input, GLib.PRIORITY_DEFAULT, cancellable, (_, result) => {
            try {
                resolve(Weft.Reader.open_finish(result));
            } catch (error) {
                reject(error);
            }
        });
    });
}

export default Weft;
