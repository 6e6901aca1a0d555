import { call, ifMissing } from '../api.js';
import { el, isolated, redraw, setText } from '../dom.js';
import { clock, counted, shortLink } from '../format.js';
import { icon } from '../icons.js';
import { panel } from '../panel.js';
import { outsideLink } from '../parts.js';
import { href } from '../route.js';
import { keyedRows } from '../rows.js';
import { sample } from './sample.js';
import { windows } from './view.js';
import { caveat } from './words.js';

/** @import { Story } from '../types.js' */
/** @import { View } from './view.js' */

const shownTerms = 3;

/** @param {string} term A phrase, a #tag or a link. */
function termLink(term) {
  const link = /^https?:\/\//.test(term)
    ? outsideLink(term, isolated(shortLink(term)))
    : el('a', { href: href('timeline', { q: term.startsWith('#') ? term : `"${term}"` }) }, isolated(term));
  return el('li', {}, link);
}

/** @param {Story} first */
function storyCard(first) {
  const [facts, terms, samples] = [el('p', { class: 'hint' }), el('ul', { class: 'chips' }), el('div', { class: 'samples' })];
  return {
    node: el('li', { class: 'card story' }, el('header', {}, el('h3', {}, isolated(shortLink(first.title))), facts), samples, terms),
    /** @param {Story} story */
    show(story) {
      const old = Date.now() - Date.parse(story.started_at) > 12 * 3_600_000;
      setText(facts, `${counted(story.users, 'person', 'people')} since ${clock(story.started_at, old)}`);
      redraw(terms, story.terms.slice(0, shownTerms), () => story.terms.slice(0, shownTerms).map(termLink));
      redraw(samples, story.tweets.map(({ id, text, author }) => [id, text, author]), () => story.tweets.map(sample));
    },
  };
}

/**
 * Returns the row of stories of the view's window.
 * @param {View} view
 * @param {AbortSignal} signal
 */
export function storiesPanel(view, signal) {
  const list = el('ol', { class: 'story-row' });
  const show = keyedRows(list, (/** @type {Story} */ story) => story.title, storyCard);
  const note = el('span');
  const vacancy = el('p', { class: 'card vacancy' }, icon('spark'), note);
  const { node, reset } = panel(signal, {
    name: 'Stories',
    everyMs: 5000,
    body: [list, vacancy],
    /** @returns {Promise<{stories: Story[], stale?: boolean} | null>} */
    read: (run) => call('GET', 'stories', { query: { window: view.window, limit: 9 }, signal: run }).catch(ifMissing(null)),
    draw(reply) {
      vacancy.hidden = show(reply?.stories ?? []).length > 0;
      const none = `No story in the last ${windows[view.window].name}. One appears when three or more people write about the same thing in their own words.`;
      setText(note, reply ? none : 'Stories are switched off. Start the server without TRENDLINE_PHRASES=off to find them.');
      return caveat(reply ?? {});
    },
  });
  return { node: el('section', { class: 'stories' }, el('h2', { class: 'label' }, 'Stories'), node), reset };
}
