import { actionButton } from '../action.js';
import { call, path } from '../api.js';
import { el, isolated, redraw, setText } from '../dom.js';
import { emptyState } from '../empty.js';
import { ago, counted } from '../format.js';
import { icon } from '../icons.js';
import { avatar, nameOf } from '../person.js';
import { readPages, readProfiles } from '../reads.js';
import { feed } from './feed.js';
import { to } from './links.js';
import { requestButtons } from './relations.js';

/** @import { IconName } from '../icons.js' */
/** @import { Notice } from '../types.js' */

/** @typedef {Notice & {people: {id: string, name: string}[]}} Entry */

/** @type {Record<Notice['type'], [IconName, string]>} */
const kinds = {
  like: ['heart', 'liked your tweet'],
  retweet: ['retweet', 'retweeted your tweet'],
  follow: ['person', 'followed you'],
  request: ['lock', 'asked to follow you'],
  reply: ['speech', 'replied to you'],
  quote: ['quote', 'quoted your tweet'],
  mention: ['speech', 'mentioned you'],
};

/**
 * Returns the actors as in "Ann, Bob and 3 others".
 * @param {Entry} entry
 * @param {string} viewer
 */
function actors({ people, actor_count: all }, viewer) {
  const links = people.map((person) => el('a', { class: 'user', href: to(viewer, { of: person.id }) }, isolated(nameOf(person))));
  const parts = all > people.length ? [...links, counted(all - people.length, 'other')] : links;
  return parts.flatMap((part, i) => [i > 0 && (i === parts.length - 1 ? ' and ' : ', '), part]);
}

/**
 * @param {Entry} first
 * @param {string} viewer
 */
function notificationRow(first, viewer) {
  const [picture, verb] = kinds[first.type];
  const [body, time] = [el('div'), el('time', { class: 'hint' })];
  const answers = first.type === 'request' && requestButtons(viewer, first.actors[0]);
  const node = el('article', { class: 'notification', 'data-type': first.type }, icon(picture), el('div', {}, body, answers), time);
  return {
    node,
    /** @param {Entry} entry */
    show(entry) {
      const { people, tweet } = entry;
      node.classList.toggle('unread', !entry.read);
      setText(time, ago(entry.created_at));
      redraw(body, [people, entry.actor_count, tweet?.text, entry.read], () => [
        el('div', { class: 'faces' }, ...people.map(avatar), !entry.read && el('span', { class: 'unseen' }, 'Unread')),
        el('p', { class: 'act' }, ...actors(entry, viewer), ` ${verb}`),
        tweet && el('a', { class: 'words', dir: 'auto', href: to(viewer, { tweet: tweet.id }) }, tweet.text),
      ]);
    },
  };
}

/**
 * Returns the viewer's notifications, and the button that marks them as read.
 * @param {string} viewer
 * @param {AbortSignal} signal
 */
export function notifications(viewer, signal) {
  /** The id of the newest that has been shown. A later one stays unread. */
  let newest = 0n;
  const markRead = actionButton({ id: 'mark-read', class: 'button quiet' }, async () => {
    if (newest) await call('POST', path`users/${viewer}/notifications/read`, { body: { up_to: String(newest) } });
  }, icon('check'), 'Mark as read');

  const list = feed({
    noun: 'notification',
    empty: emptyState('bell', 'No notifications yet', el('p', {}, 'Likes, retweets, replies, quotes, mentions and follows show here as they happen.')),
    key: (/** @type {Entry} */ entry) => entry.key,
    row(first) {
      const row = notificationRow(first, viewer);
      return {
        node: row.node,
        show(entry) {
          if (BigInt(entry.id) > newest) newest = BigInt(entry.id);
          row.show(entry);
        },
      };
    },
    async read(limit, run) {
      /** @type {{items: Notice[], more: boolean}} */
      const { items, more } = await readPages(path`users/${viewer}/notifications`, 'notifications', limit, { signal: run });
      const profiles = await readProfiles(items.flatMap((notice) => notice.actors), { signal: run });
      return { items: items.map((notice) => ({ ...notice, people: notice.actors.map((id) => ({ id, name: profiles.get(id)?.name ?? '' })) })), more };
    },
  }, signal);
  return { markRead, list };
}
