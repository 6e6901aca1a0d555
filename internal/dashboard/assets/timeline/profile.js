import { actionButton } from '../action.js';
import { call, path } from '../api.js';
import { ask, field } from '../dialog.js';
import { el, isolated, redraw, setText } from '../dom.js';
import { compact } from '../format.js';
import { panel } from '../panel.js';
import { figure } from '../parts.js';
import { avatar, byline } from '../person.js';
import { to } from './links.js';
import { followButton } from './relations.js';

/** @import { Profile } from '../types.js' */

/** @param {Profile} profile */
const bioOf = ({ metadata }) => (typeof metadata?.bio === 'string' ? metadata.bio : '');

/** @param {Profile} profile */
function edit(profile) {
  const name = el('input', { id: 'name', dir: 'auto', value: profile.name });
  const bio = el('textarea', { id: 'bio', dir: 'auto', rows: 3 }, bioOf(profile));
  const locked = el('input', { id: 'protect', type: 'checkbox', checked: profile.protected });
  const save = async () => {
    // Only what the reader changed is sent, so that a new name cannot undo a protection set elsewhere meanwhile.
    const body = {
      ...(name.value !== profile.name && { name: name.value.trim() }),
      ...(locked.checked !== profile.protected && { protected: locked.checked }),
      // Metadata is replaced whole, so its other members go with the bio.
      ...(bio.value !== bioOf(profile) && { metadata: { ...profile.metadata, bio: bio.value.trim() || undefined } }),
    };
    if (Object.keys(body).length > 0) await call('PATCH', path`users/${profile.id}`, { body });
    return ['Profile saved'];
  };
  const protection = el('label', { class: 'check' }, locked, 'Protect this account. Only followers see its tweets, and people must ask to follow it.');
  ask({ title: 'Edit profile', action: 'Save' }, save, field('Name', name), field('Bio', bio), protection);
}

/**
 * Returns the buttons that act on another user.
 * @param {string} viewer
 * @param {string} user
 */
function otherButtons(viewer, user) {
  let [muted, blocked] = [false, false];
  /** @type {(kind: string, on: boolean, words: string) => Promise<(Node | string)[]>} */
  const set = async (kind, on, words) => {
    await call(on ? 'PUT' : 'DELETE', path`users/${viewer}/${kind}/${user}`);
    return [words, isolated(user)];
  };
  const warning = () => el('p', { class: 'hint' }, 'You and ', isolated(user), ' will no longer see or follow each other.');
  const follow = followButton(viewer, user);
  const mute = actionButton({ class: 'button quiet mute' }, () => set('mutes', !muted, muted ? 'Unmuted ' : 'Muted '));
  const block = actionButton({ class: 'button quiet block' }, async () => {
    if (blocked) return set('blocks', false, 'Unblocked ');
    return ask({ title: 'Block this user?', action: 'Block', danger: true }, () => set('blocks', true, 'Blocked '), warning());
  });
  return {
    nodes: [follow.node, el('a', { class: 'button quiet', href: to(user) }, 'View as'), mute, block],
    /** @param {Profile} profile */
    show(profile) {
      [muted, blocked] = [Boolean(profile.viewer?.muted), Boolean(profile.viewer?.blocked)];
      follow.show(profile);
      setText(mute, muted ? 'Unmute' : 'Mute');
      setText(block, blocked ? 'Unblock' : 'Block');
    },
  };
}

/**
 * Returns what the viewer should know about a profile.
 * @param {Profile} profile
 * @param {string} viewer
 */
function standing(profile, viewer) {
  if (profile.suspended) return 'This account is suspended.';
  if (profile.viewer?.blocked) return 'You block this account.';
  if (profile.protected && profile.id !== viewer && !profile.viewer?.following) return 'This account is protected. Only its followers see its tweets.';
  return profile.viewer?.followed_by ? 'Follows you' : '';
}

/** @param {Profile} profile */
export function profileFigures({ tweets, following, followers }) {
  return Object.entries({ Tweets: tweets, Following: following, Followers: followers }).map(([name, n]) => figure(name, el('dd', {}, compact(n ?? 0))));
}

/**
 * Returns the top of a user's page.
 * @param {string} viewer
 * @param {string} user
 * @param {AbortSignal} signal
 */
export function profileHeader(viewer, user, signal) {
  /** @type {Profile} */
  let shown;
  const about = el('div', { class: 'about' });
  const others = user === viewer ? undefined : otherButtons(viewer, user);
  const buttons = others?.nodes ?? [el('button', { id: 'edit-profile', type: 'button', class: 'button', onclick: () => edit(shown) }, 'Edit profile')];
  return panel(signal, {
    name: 'The profile',
    wakesOn: ['notification'],
    body: [el('div', { class: 'subject profile' }, about, el('div', { class: 'buttons' }, ...buttons))],
    /** @returns {Promise<Profile>} */
    read: async (run) => call('GET', path`users/${user}`, { query: { viewer }, signal: run }),
    draw(profile) {
      shown = profile;
      others?.show(profile);
      redraw(about, profile, () => [
        el('div', { class: 'who' }, avatar(profile), el('h2', { class: 'byline' }, ...byline(profile))),
        el('p', { class: 'bio', dir: 'auto' }, bioOf(profile)),
        el('p', { class: 'hint standing' }, standing(profile, viewer)),
        // The API withholds the counts of someone whom the viewer blocks.
        !profile.viewer?.blocked && el('dl', { class: 'figures' }, ...profileFigures(profile)),
      ]);
    },
  }).node;
}
