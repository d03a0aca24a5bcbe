// SPDX-License-Identifier: LGPL-2.1-or-later
// SPDX-FileCopyrightText: 2026 The Weft authors

// Zoom, search, shares and tooltips for a heap chart. It refills the layers that are drawn already.

/* eslint-env browser */

'use strict';

(function () {
    const svg = document.documentElement;
    const [list, axes, search, status, shares] =
        ['sizes', 'axes', 'search', 'status', 'shares'].map(id => document.getElementById(id));
    const [left, top, width, height] = ['x', 'y', 'width', 'height'].map(
        key => Number(document.querySelector('#plot rect').getAttribute(key)));
    const numbers = text => text.split(' ').map(Number);
    const times = numbers(list.dataset.times);
    const whole = [Number(list.dataset.begin), Number(list.dataset.end)];
    const bands = Array.from(list.children, ({dataset}) =>
        ({name: dataset.name, legend: dataset.legend, sizes: numbers(dataset.sizes)}));
    const rest = {sizes: numbers(list.dataset.rest), count: Number(list.dataset.unlisted)};
    const layers = Array.from(document.querySelectorAll('.band')).reverse();
    const sum = some => times.map((_, i) => some.reduce((size, band) => size + band.sizes[i], 0));
    const totals = sum([...bands, rest]);
    const hint = status.textContent;
    const tooltip = add(svg, 'text', {x: left, y: top + height + 42, id: 'tooltip'});
    const dragged = add(svg, 'rect', {y: top, height, opacity: 0.2, 'pointer-events': 'none'});
    let [begin, end] = whole;
    let alone = null;
    let shown = [];
    let dragStart = null;
    let hasDragged = false;

    function add(parent, tag, attributes, text = '') {
        const element = parent.appendChild(document.createElementNS(svg.namespaceURI, tag));
        Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
        element.textContent = text;
        return element;
    }

    function formatSize(bytes) {
        const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 4);
        const unit = ['B', 'kB', 'MB', 'GB', 'TB'][power];
        return `${(bytes / 1000 ** power).toFixed(power > 0 ? 1 : 0)} ${unit}`;
    }

    const formatShare = share => `${Number((100 * share).toPrecision(3))}%`;
    const toX = time => left + (time - begin) / (end - begin) * width;
    const pointerX = event =>
        new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse()).x;
    const toTime = x => begin + Math.min(Math.max((x - left) / width, 0), 1) * (end - begin);

    function chooseStep(range, count) {
        const power = 10 ** Math.floor(Math.log10(range / count));
        return power * [1, 2, 5, 10].find(factor => factor >= range / count / power - 1e-9);
    }

    // The censuses in the zoomed time, with one more at either side.
    const findVisible = () => Array.from(times.keys()).filter(
        i => (times[i + 1] ?? Infinity) >= begin && (times[i - 1] ?? -Infinity) <= end);

    function chooseBands(visible) {
        const wanted = search.value.toLowerCase();
        const findPeak = sizes => Math.max(...visible.map(i => sizes[i]));
        const chosen = (alone ? [alone] : bands.filter(b => b.name.toLowerCase().includes(wanted)))
            .map(band => ({...band, peak: findPeak(band.sizes), source: band}));
        const others = chosen.splice(Number(list.dataset.colours));
        if (!alone && wanted === '' && rest.count > 0)
            others.push(rest);
        if (others.length > 0) {
            const count = others.reduce((total, band) => total + (band.count ?? 1), 0);
            const name = list.dataset.others.replace('0', count);
            chosen.push({name, legend: name, sizes: sum(others), peak: findPeak(sum(others))});
        }
        status.textContent = wanted === '' ? hint
            : `${status.dataset.matched} ${formatSize(findPeak(sum(chosen)))}`;
        return chosen;
    }

    // Returns the value at the top of the axis.
    function drawAxes(peak) {
        const step = chooseStep(peak || 1, 7);
        const nSteps = Math.max(Math.ceil(peak / step - 1e-9), 1);
        const timeStep = chooseStep(end - begin, 8);
        axes.replaceChildren();
        for (let i = 0; i <= nSteps; i++) {
            const y = top + height * (1 - i / nSteps);
            add(axes, 'path', {stroke: '#deddda', d: `M${left} ${y}h${width}`});
            add(axes, 'text', {x: left - 8, y: y + 4, 'text-anchor': 'end'},
                (shares.checked ? formatShare : formatSize)(i * step));
        }
        for (let i = Math.ceil(begin / timeStep); i * timeStep <= end; i++) {
            const x = toX(i * timeStep);
            add(axes, 'path', {stroke: '#5e5c64', d: `M${x} ${top + height}v5`});
            add(axes, 'text', {x, y: top + height + 19, 'text-anchor': 'middle'},
                Number((i * timeStep).toPrecision(12)));
        }
        return nSteps * step;
    }

    function drawLayer(layer, band, points) {
        const bar = Number(list.dataset.bar);
        if (times.length === 1) {
            const x = Math.min(Math.max(points[0][0] - bar / 2, left), left + width - bar);
            points = [[x, points[0][1]], [x + bar, points[0][1]]];
        }
        layer.querySelector('path').setAttribute(
            'd', `M${points[0][0]} ${top + height}L${points.join('L')}V${top + height}Z`);
        layer.querySelector('title').textContent = band.name;
        const [legend, peak] = layer.querySelectorAll('text');
        legend.textContent = band.legend;
        peak.textContent = formatSize(band.peak);
    }

    function draw() {
        const visible = findVisible();
        const scale = i => shares.checked ? totals[i] || 1 : 1;
        shown = chooseBands(visible);
        const all = sum(shown);
        const most = drawAxes(Math.max(...visible.map(i => all[i] / scale(i))));
        layers.forEach((layer, index) => {
            const tops = sum(shown.slice(0, index + 1));
            layer.style.display = index < shown.length ? '' : 'none';
            if (index < shown.length) {
                drawLayer(layer, shown[index], visible.map(
                    i => [toX(times[i]), top + height * (1 - tops[i] / scale(i) / most)]));
            }
        });
        for (const marker of document.querySelectorAll('.marker')) {
            const time = Number(marker.dataset.time);
            marker.style.display = time >= begin && time <= end ? '' : 'none';
            marker.setAttribute('transform', `translate(${toX(time)})`);
        }
    }

    function explain(band, time) {
        const distance = i => Math.abs(times[i] - time);
        const i = findVisible().reduce((a, b) => distance(b) < distance(a) ? b : a);
        const share = formatShare(band.sizes[i] / (totals[i] || 1));
        return `${Number(times[i].toPrecision(6))} s: ${formatSize(band.sizes[i])} (${share})`;
    }

    layers.forEach((layer, index) => {
        layer.querySelector('path').addEventListener('mousemove', event => {
            const reading = explain(shown[index], toTime(pointerX(event)));
            tooltip.textContent = reading;
            layer.querySelector('title').textContent = `${shown[index].name}\n${reading}`;
        });
        layer.addEventListener('mouseleave', () => tooltip.replaceChildren());
        layer.addEventListener('click', () => {
            if (hasDragged)
                return;
            alone = alone ? null : shown[index].source;
            draw();
        });
    });
    svg.addEventListener('mousedown', event => {
        const x = pointerX(event);
        dragStart = x >= left && x <= left + width ? x : null;
        hasDragged = false;
    });
    window.addEventListener('mousemove', event => {
        if (dragStart === null)
            return;
        dragged.setAttribute('x', Math.min(dragStart, pointerX(event)));
        dragged.setAttribute('width', Math.abs(pointerX(event) - dragStart));
    });
    window.addEventListener('mouseup', event => {
        const range = [dragStart, pointerX(event)].map(toTime).sort((a, b) => a - b);
        hasDragged = dragStart !== null && toX(range[1]) - toX(range[0]) > 4;
        dragStart = null;
        dragged.setAttribute('width', 0);
        if (hasDragged && range[1] - range[0] > 1e-6) {
            [begin, end] = range;
            draw();
        }
    });
    search.addEventListener('input', () => {
        alone = null;
        draw();
    });
    shares.addEventListener('change', draw);
    window.addEventListener('keydown', event => {
        if (event.key === 'Escape') {
            [begin, end] = whole;
            [alone, search.value] = [null, ''];
            draw();
        } else if (event.key === '/' && event.target !== search) {
            event.preventDefault();
            search.focus();
        }
    });
    shown = chooseBands(findVisible());
})();
