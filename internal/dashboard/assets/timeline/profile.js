import { call, path } from '../api.js';
import { el, form, setText } from '../dom.js';
import { compact } from '../format.js';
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
  const input = el('input', { id: 'view-as', dir: 'auto', required: true, autocomplete: 'off', autocapitalize: 'off', placeholder: 'Any user id', 'aria-label': 'User to view as' });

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
    el(
      'dl',
      { class: 'figures' },
      el('div', {}, el('dt', {}, 'Tweets'), tweets),
      el('div', {}, el('dt', {}, 'Following'), following),
      el('div', {}, el('dt', {}, 'Followers'), followers),
    ),
    form({ class: 'inline' }, () => location.assign(href('timeline', { user: input.value })), input, el('button', { class: 'button' }, 'Switch')),
  );
  return { node, load };
}
