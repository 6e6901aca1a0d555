// Shows the page that the URL names, or the key prompt in its place.

import { server } from './api.js';
import { reporter } from './connection.js';
import { byId, fill } from './dom.js';
import { healthPage } from './health/page.js';
import { guardButtons } from './pointer.js';
import { currentRoute, go, remember } from './route.js';
import { savedKey } from './saved.js';
import { themeSwitch } from './theme.js';
import { timelinePage } from './timeline/page.js';
import { trendsPage } from './trends/page.js';
import { keyPrompt } from './unlock.js';

/**
 * @typedef {object} Page
 * @property {Node} node
 * @property {(params: URLSearchParams) => boolean} [turn] Shows another of its views in place, if it can.
 */

/** @type {Record<string, (signal: AbortSignal, params: URLSearchParams) => Page>} */
const pages = { trends: trendsPage, timeline: timelinePage, health: healthPage };

const main = byId('main');
let visit = new AbortController();
/** @type {Page & {name: string} | undefined} */
let shown;

/**
 * @param {string} name
 * @param {(signal: AbortSignal) => Page} build
 */
function show(name, build) {
  visit.abort();
  visit = new AbortController();
  byId('forget-key').hidden = !savedKey.get();
  shown = { name, ...build(visit.signal) };
  fill(main, shown.node);
}

function showRoute() {
  const { page, params } = currentRoute();
  const name = Object.hasOwn(pages, page) ? page : 'trends';
  remember(name, Object.fromEntries(params));
  for (const link of byId('pages').querySelectorAll('a')) {
    link.ariaCurrent = link.dataset.page === name ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.text} · Trendline`;
  }
  if (shown?.name !== name || !shown.turn?.(params)) show(name, (signal) => pages[name](signal, params));
}

function closeDialogs() {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

function navigate() {
  closeDialogs();
  const focused = document.activeElement;
  showRoute();
  scrollTo(0, 0);
  // The keyboard carries on from the same control if the new view has it too.
  if (focused && !focused.checkVisibility()) (document.getElementById(focused.id) ?? document.getElementById('view') ?? main).focus({ preventScroll: true });
}

function askForKey() {
  if (shown?.name === 'key') return;
  savedKey.set('');
  closeDialogs();
  show('key', (signal) => {
    reporter(signal)('Locked');
    return { node: keyPrompt(navigate) };
  });
  byId('key').focus();
}

server.addEventListener('unauthorized', askForKey);
byId('forget-key').addEventListener('click', () => {
  savedKey.set('');
  shown = undefined;
  showRoute();
});
byId('skip').addEventListener('click', () => (document.getElementById('view') ?? main).focus());
addEventListener('hashchange', navigate);
// A link to the view that is shown would otherwise do nothing.
addEventListener('click', ({ target, ctrlKey, metaKey }) => {
  const link = target instanceof Element ? target.closest('a') : null;
  if (link?.href === location.href && !ctrlKey && !metaKey) go(link.hash);
});
guardButtons();
themeSwitch(byId('theme'));
showRoute();
