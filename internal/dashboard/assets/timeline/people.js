// The panels of people: requests to follow the viewer, and who to follow.

import { call, path } from '../api.js';
import { el, redraw, setText } from '../dom.js';
import { panel } from '../panel.js';
import { card } from '../parts.js';
import { avatar, byline } from '../person.js';
import { readProfiles } from '../reads.js';
import { keyedRows } from '../rows.js';
import { to } from './links.js';
import { followButton, requestButtons } from './relations.js';

/** @import { Row } from '../rows.js' */
/** @import { Profile } from '../types.js' */

/** @type {Record<string, string>} */
const reasons = {
  engaged: 'You like their tweets',
  friends_of_friends: 'Followed by people you follow',
  similar: 'Liked by people like you',
  network: 'Liked by people you follow',
  hashtag: 'Uses a hashtag you follow',
  popular: 'Popular now',
};

/**
 * @param {string} viewer
 * @param {AbortSignal} signal
 * @param {object} spec
 * @param {string} spec.id Its class, and the last part of its route.
 * @param {string} spec.title
 * @param {string} spec.empty
 * @param {string[]} [spec.wakesOn]
 * @param {(user: string) => Row<Profile>} spec.controls
 */
function peoplePanel(viewer, signal, { id, title, empty, wakesOn, controls }) {
  /** @typedef {Profile & {reason?: string}} Person */
  const [list, note] = [el('ul', { class: 'people-list' }), el('p', { class: 'hint' })];
  const show = keyedRows(list, (/** @type {Person} */ person) => person.id, (first) => {
    const [who, buttons] = [el('div', { class: 'who' }), controls(first.id)];
    return {
      node: el('li', {}, who, buttons.node),
      show(person) {
        const why = person.reason ? (reasons[person.reason] ?? person.reason) : `@${person.id}`;
        const [name, lock] = byline(person, to(viewer, { of: person.id }));
        redraw(who, [person.name, person.protected, why], () => [avatar(person), el('div', {}, el('p', { class: 'byline' }, name, lock), el('p', { class: 'hint' }, why))]);
        buttons.show?.(person);
      },
    };
  });
  const { node } = panel(signal, {
    name: title,
    wakesOn,
    body: [list, note],
    async read(run) {
      /** @type {{users: (string | {id: string, reason: string})[]}} */
      const { users } = await call('GET', path`users/${viewer}/${id}`, { query: { limit: 4 }, signal: run });
      const entries = users.map((user) => (typeof user === 'string' ? { id: user } : user));
      const profiles = await readProfiles(entries.map((entry) => entry.id), { query: { viewer }, signal: run });
      return entries.flatMap((entry) => {
        const profile = profiles.get(entry.id);
        return profile ? { ...profile, ...entry } : [];
      });
    },
    draw: (people) => setText(note, show(people).length > 0 ? '' : empty),
  });
  return card(id, title, node);
}

/**
 * @param {string} viewer
 * @param {AbortSignal} signal
 */
export function peoplePanels(viewer, signal) {
  return [
    peoplePanel(viewer, signal, {
      id: 'requests',
      title: 'Follow requests',
      empty: 'Nobody is waiting. People must ask first once you protect your account, under Profile.',
      wakesOn: ['notification'],
      controls: (user) => ({ node: requestButtons(viewer, user) }),
    }),
    peoplePanel(viewer, signal, {
      id: 'suggestions',
      title: 'Who to follow',
      empty: 'Nobody to suggest yet. Suggestions come from this week’s tweets, likes and follows.',
      controls: (user) => followButton(viewer, user),
    }),
  ];
}
