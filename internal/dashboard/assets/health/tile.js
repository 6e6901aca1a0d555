import { el, fill, setText } from '../dom.js';
import { sparkline } from '../sparkline.js';

/** @import { Gauge, Sample } from './gauges.js' */

const keptSamples = 60;

/**
 * Returns the card of one gauge: its latest value and its recent past.
 * @param {Gauge} gauge
 */
export function tile(gauge) {
  /** @type {number[]} */
  let values = [];
  const [number, unit] = [el('b', {}, '–'), el('span')];
  const past = el('div', { class: 'past' });
  const node = el(
    'div',
    { class: 'card tile', id: `gauge-${gauge.id}` },
    el('h3', {}, gauge.title),
    el('p', { class: 'value' }, number, ' ', unit),
    el('p', { class: 'hint' }, gauge.meaning),
    past,
  );

  return {
    node,
    /**
     * Shows a sample, and returns the gauge's title if it is past its limit.
     * @param {Sample} sample
     */
    show(sample) {
      const value = gauge.read(sample);
      const known = Number.isFinite(value);
      const [digits, suffix] = known ? gauge.format(value) : ['–', ''];
      const late = value > (gauge.limit ?? Infinity);
      values = gauge.past?.(sample.status) ?? [...values, ...(known ? [value] : [])].slice(-keptSamples);
      setText(number, digits);
      setText(unit, suffix);
      fill(past, sparkline(values, 0.8));
      node.classList.toggle('late', late);
      return late ? gauge.title : undefined;
    },
  };
}
