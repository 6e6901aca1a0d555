// What an author can do with a tweet: edit it, and delete it.

import { call, ifMissing, path } from '../api.js';
import { ask, field } from '../dialog.js';
import { el } from '../dom.js';
import { icon } from '../icons.js';

/** @import { Tweet } from '../types.js' */

/** @param {Tweet} tweet */
function edit({ id, text }) {
  const input = el('textarea', { id: 'edit', dir: 'auto', rows: 4 }, text);
  const save = async () => {
    await call('PATCH', path`tweets/${id}`, { body: { text: input.value.trim() } });
    return ['Edited'];
  };
  ask({ title: 'Edit this tweet', action: 'Save' }, save, field('Text', input), el('p', { class: 'hint' }, 'It keeps its place, its likes and its retweets.'));
}

/** @param {Tweet} tweet */
function remove({ id, text }) {
  const confirmed = async () => {
    await call('DELETE', path`tweets/${id}`).catch(ifMissing(null));
    return ['Deleted'];
  };
  const warning = el('p', { class: 'hint' }, 'It cannot be brought back, and its retweets go with it.');
  ask({ title: 'Delete this tweet?', action: 'Delete', danger: true }, confirmed, el('p', { class: 'quoted', dir: 'auto' }, text), warning);
}

/** @param {() => Tweet} shown Gives the tweet as its card shows it now. */
export function authorTools(shown) {
  return el(
    'span',
    { class: 'tools' },
    el('button', { type: 'button', class: 'tool edit', title: 'Edit', 'aria-label': 'Edit', onclick: () => edit(shown()) }, icon('edit')),
    el('button', { type: 'button', class: 'tool remove', title: 'Delete', 'aria-label': 'Delete', onclick: () => remove(shown()) }, icon('trash')),
  );
}
