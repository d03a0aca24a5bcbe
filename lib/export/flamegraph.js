// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// Zoom and search for a flame graph. The boxes come depth first, each with its share of the whole.

/* eslint-env browser */

'use strict';

(function () {
    const graph = document.getElementById('graph');
    const status = document.getElementById('status');
    const search = document.getElementById('search');
    const [left, width, charWidth] =
        ['left', 'width', 'char'].map(key => Number(graph.dataset[key]));
    const boxes = Array.from(graph.children, group => ({
        group,
        rect: group.querySelector('rect'),
        label: group.querySelector('text'),
        name: group.dataset.name,
        start: Number(group.dataset.start),
        share: Number(group.dataset.share),
        depth: Number(group.dataset.depth),
    }));
    const hint = status.textContent;

    function fit(name, pixels) {
        const letters = Array.from(name);
        const room = Math.floor((pixels - 6) / charWidth);
        if (letters.length <= room)
            return name;
        return room < 3 ? '' : `${letters.slice(0, room - 1).join('')}…`;
    }

    function place(box, from, share) {
        box.group.style.display = share > 0 ? '' : 'none';
        box.rect.setAttribute('x', left + from * width);
        box.rect.setAttribute('width', share * width);
        box.label.setAttribute('x', left + from * width + 3);
        box.label.textContent = fit(box.name, share * width);
    }

    function zoom(target) {
        const first = boxes.indexOf(target);
        const callers = new Map();
        let isInside = true;

        boxes.slice(0, first).forEach(box => callers.set(box.depth, box));
        boxes.forEach((box, index) => {
            const isCaller = box.depth < target.depth && callers.get(box.depth) === box;
            if (index > first && box.depth <= target.depth)
                isInside = false;
            box.group.classList.toggle('caller', isCaller);
            if (index >= first && isInside)
                place(box, (box.start - target.start) / target.share, box.share / target.share);
            else
                place(box, 0, isCaller ? 1 : 0);
        });
    }

    function highlight() {
        const wanted = search.value.toLowerCase();
        let matchDepth = Infinity;
        let total = 0;

        for (const box of boxes) {
            const matches = wanted !== '' && box.name.toLowerCase().includes(wanted);
            if (box.depth <= matchDepth) {
                matchDepth = matches ? box.depth : Infinity;
                total += matches ? box.share : 0;
            }
            box.group.classList.toggle('match', matches);
        }
        status.textContent =
            wanted === '' ? hint : `${status.dataset.matched} ${(100 * total).toFixed(1)}%`;
    }

    for (const box of boxes)
        box.group.addEventListener('click', () => zoom(box));
    search.addEventListener('input', highlight);
    window.addEventListener('keydown', event => {
        if (event.key === 'Escape') {
            search.value = '';
            highlight();
            zoom(boxes[0]);
        } else if (event.key === '/' && event.target !== search) {
            event.preventDefault();
            search.focus();
        }
    });
})();
