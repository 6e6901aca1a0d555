import { inlineForm } from '../action.js';
import { call, path } from '../api.js';
import { chipPanel } from '../chips.js';
import { ask } from '../dialog.js';
import { el, isolated } from '../dom.js';
import { readPages } from '../reads.js';
import { go } from '../route.js';
import { to } from './links.js';

/**
 * Returns the top of a list's page: its members, and the controls that change it.
 * @param {string} viewer
 * @param {string} list
 * @param {AbortSignal} signal
 */
export function listHeader(viewer, list, signal) {
  /** @type {(user: string, on: boolean) => Promise<(Node | string)[]>} */
  const setMember = async (user, on) => {
    await call(on ? 'PUT' : 'DELETE', path`users/${viewer}/lists/${list}/members/${user}`);
    return [on ? 'Added ' : 'Removed ', isolated(user)];
  };
  const remove = async () => {
    await call('DELETE', path`users/${viewer}/lists/${list}`);
    go(to(viewer));
    return ['Deleted ', isolated(list)];
  };
  const confirm = () => ask({ title: 'Delete this list?', action: 'Delete', danger: true }, remove, el('p', { class: 'quoted' }, isolated(list)));
  const members = chipPanel(signal, {
    id: 'members',
    name: 'The members',
    empty: 'Nobody is on this list yet. Those you add are not told.',
    async read(limit, run) {
      const { items, more } = await readPages(path`users/${viewer}/lists/${list}/members`, 'users', limit, { signal: run });
      return { items: items.map((key) => ({ key, name: key, link: to(viewer, { of: key }), removal: { verb: 'Remove', task: () => setMember(key, false) } })), more };
    },
  });
  return el(
    'div',
    { class: 'subject' },
    el('h2', {}, isolated(list)),
    members.node,
    el(
      'div',
      { class: 'buttons' },
      inlineForm({ id: 'add-member', placeholder: 'User id', 'aria-label': 'User to add' }, 'Add', (user) => setMember(user, true)),
      el('button', { id: 'delete-list', type: 'button', class: 'button quiet', onclick: confirm }, 'Delete list'),
    ),
  );
}
