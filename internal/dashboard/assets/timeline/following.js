import { call, path } from '../api.js';
import { el, setText } from '../dom.js';
import { attempt, explain } from '../notices.js';
import { chip, inlineForm, showChips } from '../parts.js';
import { href } from '../route.js';
import { fold } from './fold.js';

/** @import { UserPage } from '../types.js' */

const pageSize = 50;

/**
 * Returns the panel of whom the viewer follows, and the buttons that follow or
 * unfollow `author`.
 * @param {string} viewer
 * @param {string} author
 * @param {AbortSignal} signal
 * @param {() => void} changed
 */
export function followingPanel(viewer, author, signal, changed) {
  /** @type {string[]} */
  let users = [];
  /** @type {string | null} */
  let cursor = null;
  let authorChanged = false;

  const list = el('ul', { class: 'chips', id: 'following' });
  const note = el('p', { class: 'hint' });
  const more = el('button', { type: 'button', class: 'button quiet', hidden: true, onclick: () => load(cursor) }, 'Show more');
  const { input, node: entry } = inlineForm({ id: 'follow', placeholder: 'User id', 'aria-label': 'User to follow' }, 'Follow', (user) => change(user, true));
  const toggle = el('button', { id: 'follow-author', type: 'button', class: 'button', onclick: () => change(author, !users.includes(author)) }, 'Follow');
  // The author may be on a page that is not read yet. Then both actions are on offer.
  const unfollow = el('button', { id: 'unfollow-author', type: 'button', class: 'button', hidden: true, onclick: () => change(author, false) }, 'Unfollow');

  function draw() {
    const chips = users.map((user) => {
      const link = el('a', { href: href('timeline', { user: viewer, of: user }) }, el('bdi', {}, user));
      return chip(link, `Unfollow ${user}`, () => change(user, false));
    });
    showChips(list, chips, input);
    more.hidden = !cursor;
    setText(note, users.length > 0 ? '' : 'Nobody yet. Users need no registration, so any id will do.');
    setText(toggle, users.includes(author) ? 'Unfollow' : 'Follow');
    const known = !cursor || authorChanged || users.includes(author);
    if (known && document.activeElement === unfollow) toggle.focus();
    unfollow.hidden = known;
  }

  /** @param {string | null} from */
  async function load(from) {
    try {
      /** @type {UserPage} */
      const page = await call('GET', path`users/${viewer}/following`, { query: { limit: pageSize, cursor: from }, signal });
      users = [...new Set([...users, ...page.users])];
      cursor = page.next_cursor;
      draw();
    } catch (error) {
      setText(note, explain(error));
    }
  }

  /**
   * @param {string} user
   * @param {boolean} follow
   */
  function change(user, follow) {
    return attempt(async () => {
      await call(follow ? 'PUT' : 'DELETE', path`users/${viewer}/following/${user}`);
      users = users.filter((other) => other !== user);
      if (follow) users.unshift(user);
      authorChanged ||= user === author;
      if (input.value === user) input.value = '';
      draw();
      changed();
    }, follow ? 'Following ' : 'Unfollowed ', el('bdi', {}, user));
  }

  load(null);
  return { node: fold('following', [el('h2', {}, 'Following')], note, list, more, entry), buttons: [toggle, unfollow] };
}
