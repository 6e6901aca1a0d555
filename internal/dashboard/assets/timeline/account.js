// The top of the sidebar: who the viewer is, and the links to their views.

import { call, path } from '../api.js';
import { ask, field } from '../dialog.js';
import { el, redraw, setText } from '../dom.js';
import { icon } from '../icons.js';
import { panel } from '../panel.js';
import { avatar, byline } from '../person.js';
import { go } from '../route.js';
import { to } from './links.js';
import { profileFigures } from './profile.js';

/** @import { IconName } from '../icons.js' */
/** @import { Author } from '../types.js' */

function switchUser() {
  const input = el('input', { id: 'view-as', dir: 'auto', required: true, pattern: '.*\\S.*', title: 'A user id, which is more than spaces', autocomplete: 'off', autocapitalize: 'off' });
  const hint = el('p', { class: 'hint' }, 'The dashboard reads and posts as any user. Users need no registration, so any id will do.');
  ask({ title: 'View as another user', action: 'Switch' }, async () => go(to(input.value.trim())), field('User id', input), hint);
}

/**
 * @param {string} viewer
 * @param {AbortSignal} signal
 */
export function accountPanel(viewer, signal) {
  const [who, figures, badge] = [el('div', { class: 'who' }), el('dl', { class: 'figures' }), el('span', { id: 'unread', class: 'badge' })];
  /** @param {Author} user */
  const introduce = (user) => redraw(who, [user.name, user.protected], () => [avatar(user), el('p', { id: 'viewer', class: 'byline' }, ...byline(user))]);
  introduce({ id: viewer, name: '', protected: false });

  const { node } = panel(signal, {
    name: 'The account',
    everyMs: 5000,
    wakesOn: ['notification', 'delete'],
    body: [figures],
    read: async (run) => Promise.all([call('GET', path`users/${viewer}`, { signal: run }), call('GET', path`users/${viewer}/notifications`, { query: { limit: 1 }, signal: run })]),
    draw([profile, { unread }]) {
      introduce(profile);
      redraw(figures, profile, () => profileFigures(profile));
      setText(badge, unread >= 100 ? '99+' : unread ? String(unread) : '');
    },
  });

  /** @type {[string, IconName, string, Record<string, string>][]} */
  const views = [
    ['home', 'home', 'Home', {}],
    ['for-you', 'spark', 'For you', { view: 'for-you' }],
    ['notifications', 'bell', 'Notifications', { view: 'notifications' }],
    ['bookmarks', 'bookmark', 'Bookmarks', { view: 'bookmarks' }],
    ['own', 'person', 'Profile', { of: viewer }],
    ['discover', 'compass', 'Discover', { view: 'discover' }],
  ];
  const links = views.map(([name, picture, title, params]) => el('a', { id: `tab-${name}`, href: to(viewer, params), title }, icon(picture), el('span', { class: 'title' }, title), name === 'notifications' && badge));
  const change = el('button', { id: 'switch', type: 'button', class: 'button quiet', title: 'View as another user', onclick: switchUser }, 'Switch');

  return {
    node: el('section', { class: 'card account', 'aria-label': 'Viewing as' }, el('header', {}, who, change), node, el('nav', { 'aria-label': 'Views' }, ...links)),
    /** @param {string} name The view that is shown. */
    mark(name) {
      for (const link of links) link.ariaCurrent = link.id === `tab-${name}` ? 'page' : null;
    },
  };
}
