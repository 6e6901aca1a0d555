import { el, fill, form } from '../dom.js';
import { icon } from '../icons.js';
import { restartable } from '../poll.js';
import { go } from '../route.js';
import { savedUser } from '../saved.js';
import { accountPanel } from './account.js';
import { collectionCards } from './collections.js';
import { to } from './links.js';
import { peoplePanels } from './people.js';
import { watchHome } from './stream.js';
import { openView } from './views.js';

// The user whom `trendline demo` gives the fullest timeline.
const firstViewer = 'demo_otter';

/** @param {URLSearchParams} params */
const viewerOf = (params) => params.get('user') || savedUser.get() || firstViewer;

/**
 * Returns the page that reads and writes as any user. Its sides stay while its middle turns from view to view.
 * @param {AbortSignal} signal
 * @param {URLSearchParams} params
 */
export function timelinePage(signal, params) {
  const viewer = viewerOf(params);
  savedUser.set(viewer);

  const [title, tools, body] = [el('h1'), el('div'), el('div')];
  const query = el('input', { id: 'search', type: 'search', dir: 'auto', placeholder: 'Search', 'aria-label': 'Search all tweets' });
  const search = form({ role: 'search' }, () => go(to(viewer, { q: query.value.trim() })), icon('search'), query);
  const middle = el('section', { id: 'view', class: 'card', tabindex: -1 }, el('header', { class: 'toolbar' }, title, tools, search), body);
  const node = el('div', { class: 'timeline' });
  const account = accountPanel(viewer, signal);

  const showView = restartable(signal, (run) => {
    const view = openView(viewer, params, run);
    fill(title, view.title);
    fill(tools, view.tool);
    fill(body, ...view.body);
    query.value = params.get('q') ?? '';
    node.dataset.view = view.name;
    account.mark(view.name);
  });
  showView();

  const { following, groups, lists, tags } = collectionCards(viewer, signal);
  fill(
    node,
    el('div', { class: 'stack sidebar' }, account.node, el('div', { class: 'stack extras' }, groups, lists)),
    el('div', { class: 'middle' }, watchHome(viewer, signal), middle),
    el('div', { class: 'stack extras aside' }, ...peoplePanels(viewer, signal), tags, following),
  );

  return {
    node,
    /** @param {URLSearchParams} next */
    turn(next) {
      if (viewerOf(next) !== viewer) return false;
      params = next;
      showView();
      return true;
    },
  };
}
