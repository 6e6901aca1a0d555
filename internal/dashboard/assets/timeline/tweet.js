import { call, path } from '../api.js';
import { el, setText } from '../dom.js';
import { ago, count } from '../format.js';
import { icon } from '../icons.js';
import { attempt } from '../notices.js';
import { href } from '../route.js';
import { avatar } from './avatar.js';
import { mediaLinks, tweetText } from './text.js';

/** @import { Tweet } from '../types.js' */

/**
 * Brings a tweet's count up to date wherever it shows: as itself and in retweets.
 * @param {string} id
 */
async function showRetweets(id) {
  /** @type {Tweet} */
  const tweet = await call('GET', path`tweets/${id}`);
  for (const node of document.querySelectorAll(`[data-original="${id}"] .retweets`)) setText(node, count(tweet.retweet_count));
}

/**
 * Returns one entry of a feed.
 * @param {Tweet} tweet
 * @param {string} viewer
 * @param {{added: (tweet: Tweet) => void, deleted: (tweet: Tweet) => void}} on
 */
export function tweetCard(tweet, viewer, on) {
  const original = tweet.retweet_of ?? tweet;
  /** @param {string} user */
  const userLink = (user) => el('a', { class: 'user', href: href('timeline', { user: viewer, of: user }) }, el('bdi', {}, user));
  const retweets = el('span', { class: 'retweets' }, count(original.retweet_count));

  const retweet = () => attempt(async () => {
    on.added(await call('POST', path`tweets/${original.id}/retweets`, { body: { user_id: viewer } }));
    await showRetweets(original.id);
  }, 'Retweeted');

  const removal = el('span', {}, tweet.retweet_of ? 'Undo retweet' : 'Delete');
  const remove = () => {
    // A deleted tweet cannot be brought back, so it takes a second press.
    if (removal.textContent === 'Delete') return setText(removal, 'Delete for good?');
    return attempt(async () => {
      await call('DELETE', path`tweets/${tweet.id}`);
      on.deleted(tweet);
      if (tweet.retweet_of) await showRetweets(original.id);
    }, tweet.retweet_of ? 'Retweet undone' : 'Deleted');
  };
  const disarm = () => tweet.retweet_of || setText(removal, 'Delete');

  return el(
    'article',
    { class: 'tweet', 'data-id': tweet.id, 'data-original': original.id },
    tweet.retweet_of && el('p', { class: 'via' }, icon('retweet'), userLink(tweet.user_id), 'retweeted'),
    avatar(original.user_id),
    el(
      'div',
      {},
      el('header', {}, userLink(original.user_id), el('time', { datetime: original.created_at, title: original.created_at }, ago(original.created_at))),
      tweetText(original, viewer),
      mediaLinks(original),
      el(
        'footer',
        {},
        el('button', { type: 'button', class: 'button quiet retweet', title: 'Retweet', onclick: retweet }, icon('retweet'), el('span', { class: 'unseen' }, 'Retweet'), retweets),
        tweet.user_id === viewer && el('button', { type: 'button', class: 'button quiet remove', onclick: remove, onblur: disarm }, icon('trash'), removal),
      ),
    ),
  );
}
