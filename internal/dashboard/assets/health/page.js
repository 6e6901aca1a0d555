import { call } from '../api.js';
import { el, setText } from '../dom.js';
import { duration } from '../format.js';
import { explain } from '../notices.js';
import { figure, heading } from '../parts.js';
import { poll } from '../poll.js';
import { groups, sampler } from './gauges.js';
import { tile } from './tile.js';

/** @import { Status } from '../types.js' */

const everyMs = 2000;

/**
 * Returns the tone, headline and detail that sum up a status.
 * @param {Status} status
 * @param {string[]} late The gauges that are past their limits.
 */
function verdict(status, late) {
  if (!status.redis.up) return ['error', 'Redis is down', 'Timelines come from SQL and trends are stale. Both recover when it returns.'];
  if (status.rebuilding) return ['warning', 'Rebuilding counts', 'Redis lost data and is being refilled from the log, newest first.'];
  if (late.length > 0) return ['warning', 'Falling behind', `Higher than it should be: ${late.join(', ').toLowerCase()}.`];
  return ['good', 'All is well', 'Redis answers, and counting and fan-out keep up.'];
}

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

  async function refresh() {
    /** @type {Status} */
    const status = await call('GET', 'status', { signal });
    const latest = sample(status);
    announce(verdict(status, sections.flatMap(({ tiles }) => tiles.flatMap(({ show }) => show(latest) ?? []))));
    gauges.ariaBusy = 'false';
    setText(facts.Version, status.version);
    setText(facts.Role, status.role);
    setText(facts.Store, status.store);
    setText(facts.Uptime, duration(status.uptime_seconds).join(' '));
  }

  poll(signal, everyMs, refresh, (error) => {
    announce(['error', 'Health cannot be read', `${explain(error)} Trying again.`]);
    gauges.ariaBusy = 'true';
  });

  const lead = el('p', {}, 'The instance that answered, every two seconds. For alerts and a longer memory, scrape ', el('code', {}, '/metrics'), '.');
  return el('div', {}, heading('Health', lead), summary, gauges);
}
