import { el, form } from '../dom.js';
import { icon } from '../icons.js';
import { heading } from '../parts.js';
import { href } from '../route.js';
import { savedUser } from '../saved.js';
import { composer } from './composer.js';
import { feed } from './feed.js';
import { followingPanel } from './following.js';
import { profilePanel } from './profile.js';
import { home, search, tweetsOf } from './sources.js';

// The user whom `trendline demo` gives the fullest timeline.
const firstViewer = 'demo_otter';

/**
 * Returns the page that reads and writes as any user: their home, the tweets
 * `of` someone, or a search for `q`.
 * @param {AbortSignal} signal
 * @param {URLSearchParams} params
 */
export function timelinePage(signal, params) {
  const viewer = params.get('user') || savedUser.get() || firstViewer;
  const q = params.get('q') ?? '';
  const author = q ? '' : (params.get('of') ?? '');
  savedUser.set(viewer);

  const profile = profilePanel(viewer, signal);
  const tweets = feed(q ? search(q) : author ? tweetsOf(author, viewer) : home(viewer), viewer, signal, profile.load);
  const following = followingPanel(viewer, author, signal, () => {
    profile.load();
    tweets.reload();
  });

  /** @type {(id: string, title: string, of: string) => HTMLElement} */
  const tab = (id, title, of) => el('a', { id, href: href('timeline', { user: viewer, of }), 'aria-current': !q && author === of && 'page' }, title);
  const query = el('input', { id: 'search', type: 'search', dir: 'auto', value: q, placeholder: 'Search', 'aria-label': 'Search all tweets' });
  const toolbar = el(
    'div',
    { class: 'toolbar' },
    el('nav', { class: 'tabs', 'aria-label': 'Lists' }, tab('tab-home', 'Home', ''), tab('tab-own', 'Own tweets', viewer)),
    form({ role: 'search' }, () => location.assign(href('timeline', { user: viewer, q: query.value.trim() })), icon('search'), query),
  );
  const authorBar = author !== '' && author !== viewer && el(
    'div',
    { class: 'author' },
    el('h2', {}, 'Tweets by ', el('bdi', {}, author)),
    el('a', { class: 'button quiet', href: href('timeline', { user: author }) }, 'View as this user'),
    ...following.buttons,
  );

  return el(
    'div',
    { class: 'timeline' },
    heading('Timeline', el('p', {}, 'Read and post as any user. New tweets arrive as they are delivered.')),
    el(
      'div',
      { class: 'timeline-layout' },
      el('div', { class: 'stack' }, profile.node, following.node),
      el('div', { class: 'stack' }, composer(viewer, tweets.added), el('section', { class: 'card', 'aria-label': 'Tweets' }, toolbar, authorBar, tweets.node)),
    ),
  );
}
