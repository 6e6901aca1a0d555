// The actions between two users. Each returns the words that tell how it ended.

import { actionButton } from '../action.js';
import { call, path } from '../api.js';
import { el, isolated, setText } from '../dom.js';

/** @import { Profile } from '../types.js' */

/**
 * @param {string} viewer
 * @param {string} user
 */
export async function follow(viewer, user) {
  await call('PUT', path`users/${viewer}/following/${user}`);
  /** @type {Profile} */
  const profile = await call('GET', path`users/${user}`, { query: { viewer } });
  if (profile.viewer?.requested) return ['Asked to follow ', isolated(user)];
  // Users need no registration, so a misspelt id can be followed too.
  return ['Following ', isolated(user), profile.tweets === 0 && !profile.name && ', who has no name and no tweets'];
}

/**
 * @param {string} viewer
 * @param {string} user
 */
export async function unfollow(viewer, user) {
  await call('DELETE', path`users/${viewer}/following/${user}`);
  return ['No longer following ', isolated(user)];
}

/**
 * Returns the button that follows one user, or undoes that.
 * @param {string} viewer
 * @param {string} user
 */
export function followButton(viewer, user) {
  let undoes = false;
  const node = actionButton({ class: 'button follow' }, () => (undoes ? unfollow : follow)(viewer, user));
  return {
    node,
    /** @param {Profile} profile */
    show({ viewer: relation, protected: locked }) {
      undoes = Boolean(relation?.following || relation?.requested);
      setText(node, relation?.following ? 'Unfollow' : relation?.requested ? 'Withdraw request' : locked ? 'Ask to follow' : 'Follow');
      node.classList.toggle('primary', !undoes);
      node.hidden = Boolean(relation?.blocked);
    },
  };
}

/**
 * Returns the buttons that answer a user's request to follow the viewer.
 * @param {string} viewer
 * @param {string} user
 */
export function requestButtons(viewer, user) {
  /** @type {(method: string, words: string) => () => Promise<(Node | string)[]>} */
  const answer = (method, words) => async () => {
    await call(method, path`users/${viewer}/followers/${user}`);
    return [words, isolated(user)];
  };
  return el(
    'div',
    { class: 'answers' },
    actionButton({ class: 'button primary accept' }, answer('PUT', 'Accepted '), 'Accept'),
    actionButton({ class: 'button decline' }, answer('DELETE', 'Declined '), 'Decline'),
  );
}
