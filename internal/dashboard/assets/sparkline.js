import { svg } from './dom.js';

const width = 100;
const height = 30;

/**
 * Returns a small line chart from zero up, which stretches to fit its box.
 * @param {number[]} values
 * @param {number} reach How much of the box's height the highest value takes.
 */
export function sparkline(values, reach = 1) {
  const series = values.length === 1 ? [values[0], values[0]] : values;
  const peak = Math.max(...series) || 1;
  const step = width / (series.length - 1);
  const points = series.map((value, i) => `${(i * step).toFixed(2)} ${(height - (value / peak) * reach * height).toFixed(2)}`);
  const line = points.length > 0 && `M${points.join('L')}`;
  return svg(
    'svg',
    { class: 'sparkline', viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    line && svg('path', { class: 'area', d: `${line}V${height}H0Z` }),
    line && svg('path', { class: 'line', d: line }),
  );
}
