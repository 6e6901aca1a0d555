import { call } from '../api.js';
import { el, setText } from '../dom.js';
import { duration } from '../format.js';
import { panel } from '../panel.js';
import { figure, heading } from '../parts.js';
import { groups, sampler } from './gauges.js';
import { tile } from './tile.js';
import { verdict } from './verdict.js';

/** @import { Status } from '../types.js' */

const everyMs = 2000;

/**
 * Returns the page of rates, lags and memory.
 * @param {AbortSignal} signal
 */
export function healthPage(signal) {
  const sample = sampler();
  const sections = Object.entries(groups).map(([title, gauges]) => ({ title, tiles: gauges.map(tile) }));
  const [headline, detail] = [el('h2', {}, 'Checking…'), el('p')];
  const facts = { Version: el('dd'), Role: el('dd'), Store: el('dd'), Uptime: el('dd') };
  const summary = el(
    'section',
    { class: 'card verdict' },
    el('div', { role: 'status' }, headline, detail),
    el('dl', { class: 'figures' }, ...Object.entries(facts).map(([name, value]) => figure(name, value))),
  );
  const gauges = el(
    'div',
    { class: 'gauges' },
    ...sections.map(({ title, tiles }) => el('section', {}, el('h2', { class: 'label' }, title), el('div', { class: 'tiles' }, ...tiles.map(({ node }) => node)))),
  );

  /** @param {string[]} words */
  function announce([tone, title, text]) {
    summary.dataset.tone = tone;
    setText(headline, title);
    setText(detail, text);
  }

  const { node } = panel(signal, {
    name: 'Health',
    everyMs,
    body: [gauges],
    /** @returns {Promise<Status>} */
    read: (run) => call('GET', 'status', { signal: run }),
    draw(status) {
      const latest = sample(status);
      announce(verdict(status, sections.flatMap(({ tiles }) => tiles.flatMap(({ show }) => show(latest) ?? []))));
      setText(facts.Version, status.version);
      setText(facts.Role, status.role);
      setText(facts.Store, status.store);
      setText(facts.Uptime, duration(status.uptime_seconds).join(' '));
    },
    doubt: () => announce(['error', 'Health is unknown', 'Any figures below are the last that were read.']),
  });

  const lead = el('p', {}, 'The instance that answered, every two seconds. For alerts and a longer memory, scrape ', el('code', {}, '/metrics'), '.');
  return { node: el('div', { class: 'health' }, heading('Health', lead), summary, node) };
}
