import { call, path } from '../api.js';
import { el, setText } from '../dom.js';
import { compact } from '../format.js';
import { figure, inlineForm } from '../parts.js';
import { restartable } from '../poll.js';
import { href } from '../route.js';
import { avatar } from './avatar.js';
import { fold } from './fold.js';

/** @import { Profile } from '../types.js' */

/**
 * Returns the panel that shows who the viewer is, and switches to anyone else.
 * @param {string} viewer
 * @param {AbortSignal} signal
 */
export function profilePanel(viewer, signal) {
  const [tweets, following, followers] = [el('dd', {}, '–'), el('dd', {}, '–'), el('dd', {}, '–')];
  const field = { id: 'view-as', placeholder: 'Any user id', 'aria-label': 'User to view as' };

  const load = restartable(signal, async (run) => {
    try {
      /** @type {Profile} */
      const profile = await call('GET', path`users/${viewer}`, { signal: run });
      setText(tweets, compact(profile.tweets));
      setText(following, compact(profile.following));
      setText(followers, compact(profile.followers));
    } catch {
      // The feed beside it fails for the same reason, and says why.
    }
  });
  load();

  const node = fold(
    'profile',
    [avatar(viewer), el('div', {}, el('p', { class: 'label' }, 'Viewing as'), el('h2', { id: 'viewer' }, el('bdi', {}, viewer)))],
    el('dl', { class: 'figures' }, figure('Tweets', tweets), figure('Following', following), figure('Followers', followers)),
    inlineForm(field, 'Switch', (user) => location.assign(href('timeline', { user }))).node,
  );
  return { node, load };
}
