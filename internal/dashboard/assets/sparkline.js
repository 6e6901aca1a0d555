import { svg } from './dom.js';

const width = 100;
const height = 30;

/**
 * Returns a small line chart from zero up, which stretches to fit its box.
 * @param {number[]} values
 * @param {number} reach How much of the box's height the highest value takes.
 * @param {number} slots How many values fill the box's width. Fewer end at its right edge.
 */
export function sparkline(values, reach = 1, slots = 0) {
  const series = values.length === 1 ? [values[0], values[0]] : values;
  const peak = Math.max(...series) || 1;
  const step = width / (Math.max(slots, series.length) - 1);
  const left = width - step * (series.length - 1);
  const points = series.map((value, i) => {
    const x = left + i * step;
    return `${x.toFixed(2)} ${(height - (value / peak) * reach * height).toFixed(2)}`;
  });
  const line = points.length > 0 && `M${points.join('L')}`;
  return svg(
    'svg',
    { class: 'sparkline', viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    line && svg('path', { class: 'area', d: `${line}V${height}H${left.toFixed(2)}Z` }),
    line && svg('path', { class: 'line', d: line }),
  );
}
