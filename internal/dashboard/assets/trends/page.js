import { el, setText } from '../dom.js';
import { heading } from '../parts.js';
import { href, remember } from '../route.js';
import { controls } from './controls.js';
import { leaderPanels } from './leaders.js';
import { ranking } from './ranking.js';
import { scopeBar } from './scopes.js';
import { storiesPanel } from './stories.js';
import { readView } from './view.js';
import { subtitle } from './words.js';

/** @import { View } from './view.js' */

/**
 * Returns the page of live trends.
 * @param {AbortSignal} signal
 * @param {URLSearchParams} params
 */
export function trendsPage(signal, params) {
  const view = readView(params);
  const lead = el('p', { class: 'hint meaning' }, subtitle(view));
  const chooser = controls(view, choose);
  const ranked = ranking(view, signal, (item) => keep({ item }));
  const scopes = scopeBar(view, signal, choose, chooser.offer);
  const stories = storiesPanel(view, signal);
  const leaders = leaderPanels(view, signal);

  /** @param {Partial<View>} change */
  function keep(change) {
    Object.assign(view, change);
    history.replaceState(null, '', href('trends', view));
    remember('trends', view);
  }

  /** @param {Partial<View>} change */
  function choose(change) {
    keep({ ...change, ...(change.category && { item: '', scope: '' }) });
    setText(lead, subtitle(view));
    ranked.reset(change);
    if (change.category) scopes.reset();
    if (change.window) for (const { reset } of [stories, ...leaders]) reset();
  }

  const list = el('section', { class: 'card ranking', 'aria-label': 'Ranking' }, el('header', {}, chooser.list, scopes.node, lead), ranked.list);
  return {
    node: el(
      'div',
      {},
      heading('Trends', el('p', {}, 'What people are talking about, sharing and liking.'), chooser.window),
      el(
        'div',
        { class: 'stack' },
        stories.node,
        el('div', { class: 'trends-layout' }, list, ranked.side),
        el('div', { class: 'pair' }, ...leaders.map(({ node }) => node)),
      ),
    ),
  };
}
