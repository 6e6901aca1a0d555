import { actionButton } from '../action.js';
import { call, ifMissing, path } from '../api.js';
import { ask } from '../dialog.js';
import { el, isolated, redraw, setText } from '../dom.js';
import { counted } from '../format.js';
import { panel } from '../panel.js';
import { composer } from './composer.js';

/** @import { Group } from '../types.js' */

/**
 * Returns the top of a group's page: what it is, the way in or out, and a member's composer.
 * @param {string} viewer
 * @param {string} id
 * @param {AbortSignal} signal
 */
export function groupHeader(viewer, id, signal) {
  /** @type {Group | null} */
  let shown = null;
  const about = el('div', { class: 'about' });
  const writer = composer(viewer, { prompt: 'Say something to the group', fields: { group: id } });
  /** @param {boolean} on */
  const setMember = async (on) => {
    await call(on ? 'PUT' : 'DELETE', path`groups/${id}/members/${viewer}`);
    return [on ? 'Joined ' : 'Left ', isolated(id)];
  };
  const button = actionButton({ id: 'membership', class: 'button' }, async () => {
    if (shown?.private) {
      const warning = el('p', { class: 'hint' }, 'It is private, so only its owner can add you again.');
      return ask({ title: 'Leave this group?', action: 'Leave', danger: true }, () => setMember(false), warning);
    }
    if (shown) return setMember(!shown.viewer?.member);
    // With a server key, the same request would take over a group that the viewer cannot see.
    if (await call('GET', path`groups/${id}`).catch(ifMissing(null))) throw new Error('This id is taken.');
    await call('PUT', path`groups/${id}`, { body: { owner: viewer } });
    return ['Started ', isolated(id)];
  });

  return panel(signal, {
    name: 'The group',
    wakesOn: ['tweet'],
    body: [el('div', { class: 'subject group' }, about, el('div', { class: 'buttons' }, button)), writer],
    /** @returns {Promise<Group | null>} */
    read: async (run) => call('GET', path`groups/${id}`, { query: { viewer }, signal: run }).catch(ifMissing(null)),
    draw(group) {
      shown = group;
      const owned = group?.owner === viewer;
      const facts = group
        ? [group.private ? 'Private' : 'Public', counted(group.members, 'member'), counted(group.tweets, 'tweet'), owned ? 'You own it' : []].flat().join(' · ')
        : 'There is no such group, or it is private.';
      redraw(about, [group?.name, facts], () => [el('h2', {}, isolated(group?.name || id)), el('p', { class: 'hint' }, facts)]);
      setText(button, !group ? 'Start this group' : group.viewer?.member ? 'Leave' : 'Join');
      button.hidden = owned;
      writer.hidden = !group?.viewer?.member;
    },
  }).node;
}
