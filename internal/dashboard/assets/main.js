// Shows the page that the URL names, or the key prompt in its place.

import { server } from './api.js';
import { byId, fill, setText } from './dom.js';
import { healthPage } from './health/page.js';
import { currentRoute } from './route.js';
import { savedKey } from './saved.js';
import { themeSwitch } from './theme.js';
import { timelinePage } from './timeline/page.js';
import { trendsPage } from './trends/page.js';
import { keyPrompt } from './unlock.js';

/** @type {Record<string, (signal: AbortSignal, params: URLSearchParams) => Node>} */
const pages = { trends: trendsPage, timeline: timelinePage, health: healthPage };

const main = byId('main');
let visit = new AbortController();

/** @param {(signal: AbortSignal) => Node} build */
function show(build) {
  visit.abort();
  visit = new AbortController();
  byId('forget-key').hidden = !savedKey.get();
  fill(main, build(visit.signal));
}

function showRoute() {
  const { page, params } = currentRoute();
  const name = Object.hasOwn(pages, page) ? page : 'trends';
  for (const link of byId('pages').querySelectorAll('a')) {
    link.ariaCurrent = link.hash === `#/${name}` ? 'page' : null;
    if (link.ariaCurrent) document.title = `${link.text} · Trendline`;
  }
  show((signal) => pages[name](signal, params));
}

function navigate() {
  const focused = document.activeElement;
  showRoute();
  scrollTo(0, 0);
  // The keyboard carries on from the same control if the new view has it too.
  if (focused && !focused.isConnected) (document.getElementById(focused.id) ?? main).focus({ preventScroll: true });
}

function askForKey() {
  if (document.getElementById('key')) return;
  savedKey.set('');
  show(() => keyPrompt(navigate));
  byId('key').focus();
}

/** @param {'Live' | 'Offline' | 'Locked'} state */
function showConnection(state) {
  const node = byId('connection');
  node.dataset.state = state;
  setText(node, state);
}

server.addEventListener('online', () => showConnection('Live'));
server.addEventListener('offline', () => showConnection('Offline'));
server.addEventListener('unauthorized', () => {
  showConnection('Locked');
  askForKey();
});
byId('forget-key').addEventListener('click', () => {
  savedKey.set('');
  showRoute();
});
byId('skip').addEventListener('click', () => main.focus());
addEventListener('hashchange', navigate);
themeSwitch(byId('theme'));
showRoute();
