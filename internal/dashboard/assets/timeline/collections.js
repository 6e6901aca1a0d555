// The panels of what the viewer has gathered: follows, groups, lists and hashtags.

import { inlineForm } from '../action.js';
import { call, path } from '../api.js';
import { chipPanel } from '../chips.js';
import { isolated } from '../dom.js';
import { card } from '../parts.js';
import { readGroups, readPages } from '../reads.js';
import { go } from '../route.js';
import { to } from './links.js';
import { follow, unfollow } from './relations.js';

/** @import { Task } from '../action.js' */
/** @import { Chip } from '../chips.js' */

/**
 * @typedef {object} Collection
 * @property {string} id Its class, and the last part of its route.
 * @property {string} field The member of the reply that holds it.
 * @property {string} title
 * @property {string} empty
 * @property {(key: string, signal: AbortSignal) => Chip | Promise<Chip>} chip
 * @property {[prompt: string, action: string, task: (value: string) => ReturnType<Task>]} entry
 */

/**
 * @param {string} viewer
 * @param {AbortSignal} signal
 * @param {Collection} collection
 */
function collectionCard(viewer, signal, { id, field, title, empty, chip, entry: [prompt, action, task] }) {
  const { node } = chipPanel(signal, {
    id,
    name: title,
    empty,
    async read(limit, run) {
      const { items, more } = await readPages(path`users/${viewer}/${id}`, field, limit, { signal: run });
      return { items: await Promise.all(items.map((key) => chip(key, run))), more };
    },
  });
  return card(id, title, node, inlineForm({ id: `add-${id}`, placeholder: prompt, 'aria-label': prompt }, action, task));
}

/**
 * @param {string} viewer
 * @param {AbortSignal} signal
 */
export function collectionCards(viewer, signal) {
  /** @type {(tag: string, on: boolean) => ReturnType<Task>} */
  const setTag = async (tag, on) => {
    await call(on ? 'PUT' : 'DELETE', path`users/${viewer}/tags/${tag}`);
    return [on ? 'Following ' : 'No longer following ', isolated(`#${tag.replace(/^#/, '')}`)];
  };
  /** @param {string} list */
  const makeList = async (list) => {
    await call('PUT', path`users/${viewer}/lists/${list}`);
    go(to(viewer, { list }));
  };

  return {
    following: collectionCard(viewer, signal, {
      id: 'following',
      field: 'users',
      title: 'Following',
      empty: 'Nobody yet. Users need no registration, so any id will do.',
      chip: (key) => ({ key, name: key, link: to(viewer, { of: key }), removal: { verb: 'Unfollow', task: () => unfollow(viewer, key) } }),
      entry: ['User id', 'Follow', (user) => follow(viewer, user)],
    }),
    groups: collectionCard(viewer, signal, {
      id: 'groups',
      field: 'groups',
      title: 'Groups',
      empty: 'Open a group by its id to join it, or to start it.',
      chip: async (key, run) => ({ key, name: (await readGroups([key], run)).get(key)?.name || key, link: to(viewer, { group: key }) }),
      entry: ['Group id', 'Open', async (group) => go(to(viewer, { group }))],
    }),
    lists: collectionCard(viewer, signal, {
      id: 'lists',
      field: 'lists',
      title: 'Lists',
      empty: 'A list is a private feed of people you pick.',
      chip: (key) => ({ key, name: key, link: to(viewer, { list: key }) }),
      entry: ['New list', 'Make', makeList],
    }),
    tags: collectionCard(viewer, signal, {
      id: 'tags',
      field: 'tags',
      title: 'Followed hashtags',
      empty: 'A followed hashtag brings its tweets into your home.',
      chip: (key) => ({ key, name: `#${key}`, link: to(viewer, { q: `#${key}` }), removal: { verb: 'Unfollow', task: () => setTag(key, false) } }),
      entry: ['Hashtag', 'Follow', (tag) => setTag(tag, true)],
    }),
  };
}
