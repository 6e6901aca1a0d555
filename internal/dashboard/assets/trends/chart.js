import { el, fill, setText, svg } from '../dom.js';
import { bounds, clock, compact } from '../format.js';

/** @import { ItemHistory } from '../types.js' */

/**
 * Returns a round number, at least `peak`, whose half is whole.
 * @param {number} peak
 */
function ceiling(peak) {
  const unit = 10 ** Math.floor(Math.log10(Math.max(peak, 1)));
  return [1, 1.2, 1.6, 2, 2.4, 3, 4, 5, 6, 8].map((m) => m * unit).find((top) => top >= peak && top % 2 === 0) ?? 10 * unit;
}

/** Returns a bar chart of one item's history, read by pointer or arrow keys. */
export function historyChart() {
  /** @type {ItemHistory} */
  let history = { step: '1m', points: [] };
  /** The step being read, or -1. */
  let cursor = -1;

  const title = el('span', { class: 'label' });
  const readout = el('span', { class: 'readout' });
  const yAxis = el('div', { class: 'y-axis', 'aria-hidden': 'true' });
  const xAxis = el('div', { class: 'x-axis', 'aria-hidden': 'true' });
  const bars = svg('svg', { preserveAspectRatio: 'none', 'aria-hidden': 'true' });
  const plot = el('div', { class: 'plot', tabindex: 0, role: 'slider', 'aria-label': 'History', 'aria-valuemin': 0 }, bars);

  /** @param {string} start */
  const when = (start) => clock(start, history.step !== '1m' && history.points.length > 12);

  /** @param {number} index */
  function read(index) {
    const { points } = history;
    cursor = Math.min(index, points.length - 1);
    [...bars.children].forEach((bar, i) => bar.classList.toggle('read', i === cursor));
    if (points.length === 0) return setText(readout, '');
    const point = points[cursor] ?? points.reduce((best, next) => (next.approx_count >= best.approx_count ? next : best));
    const text = `${cursor < 0 ? 'Peak ' : ''}${bounds(point)} at ${when(point.start)}`;
    setText(readout, text);
    plot.ariaValueMax = String(points.length - 1);
    plot.ariaValueNow = String(points.indexOf(point));
    plot.ariaValueText = text;
  }

  /** @param {PointerEvent} event */
  function follow(event) {
    const box = plot.getBoundingClientRect();
    read(Math.max(0, Math.floor(((event.clientX - box.left) / box.width) * history.points.length)));
  }
  plot.addEventListener('pointermove', follow);
  plot.addEventListener('pointerdown', follow);
  plot.addEventListener('pointerleave', (event) => event.pointerType === 'mouse' && read(-1));
  plot.addEventListener('blur', () => read(-1));
  plot.addEventListener('keydown', (event) => {
    const now = Number(plot.ariaValueNow);
    const next = { ArrowLeft: now - 1, ArrowDown: now - 1, ArrowRight: now + 1, ArrowUp: now + 1, Home: 0, End: Infinity }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    read(Math.max(0, next));
  });

  return {
    node: el('figure', { class: 'chart' }, el('figcaption', {}, title, readout), yAxis, plot, xAxis),

    /** @param {ItemHistory | undefined} next */
    show(next) {
      if (next === history) return;
      history = next ?? { step: history.step, points: [] };
      const { points, step } = history;
      const top = ceiling(Math.max(0, ...points.map((point) => point.max_count)));
      // A week's bars are two pixels wide, and a gap would leave little of them.
      const gap = points.length > 100 ? 0 : 0.28;
      /** @type {(name: string, i: number, from: number, to: number) => SVGElement} */
      const rect = (name, i, from, to) => svg('rect', { class: name, x: i + gap / 2, width: 1 - gap, y: 100 - (100 * to) / top, height: (100 * (to - from)) / top });

      setText(title, step === '1m' ? 'Each minute' : 'Each hour');
      bars.setAttribute('viewBox', `0 0 ${points.length || 1} 100`);
      bars.setAttribute('shape-rendering', gap ? 'auto' : 'crispEdges');
      fill(bars, ...points.map((p, i) => svg('g', {}, rect('sure', i, 0, p.approx_count), rect('unsure', i, p.approx_count, p.max_count))));
      fill(yAxis, ...[top, top / 2, 0].map((n) => el('span', {}, next && compact(n))));
      const ticks = [points[0], points[Math.floor(points.length / 2)], points.at(-1)];
      fill(xAxis, ...ticks.map((point) => point && el('span', {}, when(point.start))));
      read(cursor);
    },
  };
}
