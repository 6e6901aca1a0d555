// What the middle of the timeline page shows for each address.

import { path } from '../api.js';
import { el, isolated } from '../dom.js';
import { demoCommand, emptyState } from '../empty.js';
import { composer } from './composer.js';
import { feed } from './feed.js';
import { groupHeader } from './group.js';
import { to } from './links.js';
import { listHeader } from './list.js';
import { notifications } from './notifications.js';
import { profileHeader } from './profile.js';
import { ancestry, orEmpty, paged, ranked, tweets } from './sources.js';

/** @import { Child } from '../dom.js' */
/** @import { IconName } from '../icons.js' */
/** @import { Read } from './sources.js' */

/** @typedef {{name: string, title: string, tool?: Child, body: Child[]}} View */

/** @type {(picture: IconName, title: string, ...words: Child[]) => HTMLElement} */
const nothing = (picture, title, ...words) => emptyState(picture, title, el('p', {}, ...words));

/**
 * @param {string} viewer
 * @param {URLSearchParams} params
 * @param {AbortSignal} signal
 * @returns {View}
 */
export function openView(viewer, params, signal) {
  const [view, q, of, tweet, group, list] = ['view', 'q', 'of', 'tweet', 'group', 'list'].map((name) => params.get(name) ?? '');
  /** @type {(read: Read, empty: Node, more?: {first?: number, costly?: boolean}) => HTMLElement} */
  const show = (read, empty, more) => feed({ ...tweets(viewer, read, empty), ...more }, signal);

  if (q) {
    const forms = ['word', '"a phrase"', '#tag', 'from:user', '-word', 'cats OR dogs'].flatMap((form) => [' ', el('code', {}, form)]);
    const empty = emptyState('search', 'No tweet matches', el('p', {}, 'Every term must match, so try fewer. These all work:'), el('p', {}, ...forms));
    return { name: 'search', title: 'Search', body: [show(paged(() => 'search', { q, viewer }), empty, { costly: true })] };
  }
  if (tweet) {
    const above = show(ancestry(tweet, viewer), nothing('speech', 'This tweet is not here', 'It has been deleted, or this user may not see it.'), { first: Infinity });
    const replies = show(orEmpty(paged(() => path`tweets/${tweet}/replies`, { viewer })), el('p', { class: 'hint none' }, 'No replies yet.'));
    above.classList.add('ancestry');
    return { name: 'thread', title: 'Thread', body: [above, composer(viewer, { prompt: 'Write a reply', fields: { reply_to: tweet } }), replies] };
  }
  if (of) {
    const kind = view === 'likes' ? 'likes' : 'tweets';
    /** @type {(name: string, title: string) => HTMLElement} */
    const tab = (name, title) => el('a', { id: `of-${name}`, href: to(viewer, { of, view: name }), 'aria-current': name === kind && 'page' }, title);
    const tabs = el('nav', { class: 'tabs', 'aria-label': 'Lists' }, tab('tweets', 'Tweets'), tab('likes', 'Likes'));
    const empty = nothing('speech', `No ${kind} to show`, 'The ', kind, ' of ', isolated(of), ' that you may see will show here. User ids are case-sensitive.');
    return { name: of === viewer ? 'own' : 'profile', title: 'Profile', body: [profileHeader(viewer, of, signal), tabs, show(paged(() => path`users/${of}/${kind}`, { viewer }), empty)] };
  }
  if (group) {
    const empty = nothing('group', 'No tweets here yet', 'A group’s tweets go to the homes of its members.');
    return { name: 'group', title: 'Group', body: [groupHeader(viewer, group, signal), show(orEmpty(paged(() => path`groups/${group}/tweets`, { viewer })), empty)] };
  }
  if (list) {
    const empty = nothing('speech', 'No tweets here yet', 'The tweets of this list’s members will show here.');
    return { name: 'list', title: 'List', body: [listHeader(viewer, list, signal), show(paged(() => path`users/${viewer}/lists/${list}/tweets`), empty)] };
  }
  if (view === 'for-you') {
    const empty = nothing('spark', 'Nothing to recommend yet', 'For you ranks other people’s tweets of the last 7 days, by what you and people like you have liked.');
    return { name: view, title: 'For you', body: [show(ranked(viewer), empty)] };
  }
  if (view === 'notifications') {
    const { markRead, list: entries } = notifications(viewer, signal);
    return { name: view, title: 'Notifications', tool: markRead, body: [entries] };
  }
  if (view === 'bookmarks') {
    const empty = nothing('bookmark', 'No bookmarks yet', 'Bookmark a tweet to find it here. Nobody else learns of it.');
    return { name: view, title: 'Bookmarks', body: [show(paged(() => path`users/${viewer}/bookmarks`), empty)] };
  }
  const empty = emptyState('speech', 'This timeline is empty', el('p', {}, 'Post something, follow someone, or switch to one of your own user ids. For made-up company, run this and view as demo_otter:'), demoCommand());
  const home = show(paged(() => path`users/${viewer}/home`, { collapse: 'true' }), empty);
  // On a narrow screen, Discover shows the side panels in place of the home.
  return { name: view === 'discover' ? view : 'home', title: 'Home', body: [composer(viewer, { prompt: 'Say something. #Hashtags count toward trends.' }), home] };
}
