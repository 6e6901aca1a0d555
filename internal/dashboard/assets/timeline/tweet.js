import { el, isolated, redraw, setText } from '../dom.js';
import { ago } from '../format.js';
import { icon } from '../icons.js';
import { avatar, byline, nameOf } from '../person.js';
import { go } from '../route.js';
import { authorTools } from './amend.js';
import { to } from './links.js';
import { responseBar } from './respond.js';
import { mediaLinks, quoted, tweetText } from './text.js';

/** @import { Child } from '../dom.js' */
/** @import { IconName } from '../icons.js' */
/** @import { Tweet } from '../types.js' */

/** @type {Record<string, string>} */
const reasons = {
  following: 'From someone you follow',
  network: 'Liked by people you follow',
  similar: 'People like you liked this',
  hashtag: 'From a hashtag you follow',
  popular: 'Popular now',
};

/**
 * Returns the lines above a tweet that say why it is here, and who may see it.
 * @param {Tweet} entry
 * @param {string} viewer
 */
function context(entry, viewer) {
  const { id, group, groupInfo, reply_to: isReply, parent, visibility } = entry.retweet_of ?? entry;
  /** @type {(name: string, picture: IconName, ...words: Child[]) => HTMLElement} */
  const line = (name, picture, ...words) => el('p', { class: name }, icon(picture), el('span', {}, ...words));
  const retweeter = entry.user_id === viewer ? 'You' : el('a', { href: to(viewer, { of: entry.user_id }) }, isolated(nameOf(entry.author)));
  const answering = parent ? ['Replying to ', isolated(nameOf(parent.author)), ': ', isolated(parent.text)] : ['Reply in a thread'];
  return [
    entry.reason && line('reason', 'spark', reasons[entry.reason] ?? entry.reason),
    entry.retweet_of && line('via', 'retweet', retweeter, ' retweeted'),
    group && line('in-group', groupInfo?.private ? 'lock' : 'group', 'In ', el('a', { href: to(viewer, { group }) }, isolated(groupInfo?.name || group))),
    isReply && line('in-thread', 'speech', el('a', { href: to(viewer, { tweet: id }) }, ...answering)),
    visibility === 'followers' && line('audience', 'lock', 'For followers only'),
  ];
}

/**
 * Returns one entry of a feed: a tweet, or a retweet of one.
 * @param {Tweet} first
 * @param {string} viewer
 */
export function tweetCard(first, viewer) {
  let tweet = first.retweet_of ?? first;
  const thread = to(viewer, { tweet: tweet.id });
  const [above, face, names, body] = [el('div', { class: 'context' }), el('div'), el('span', { class: 'byline' }), el('div', { class: 'body' })];
  const time = el('time', { datetime: tweet.created_at, title: new Date(tweet.created_at).toLocaleString() });
  const edited = el('span', { class: 'edited' }, 'edited');
  const responses = responseBar(() => tweet, viewer);
  const header = el('header', {}, names, el('a', { class: 'when', href: thread }, time), edited, tweet.user_id === viewer && authorTools(() => tweet));
  body.addEventListener('click', ({ target }) => {
    if (target instanceof Element && !target.closest('a') && getSelection()?.isCollapsed && location.hash !== thread) go(thread);
  });

  return {
    node: el('article', { class: 'tweet', 'data-id': first.id }, above, face, el('div', {}, header, body, responses.node)),
    /** @param {Tweet} entry */
    show(entry) {
      tweet = entry.retweet_of ?? entry;
      const { author, text, entities, media, quote_of: quote, parent, groupInfo } = tweet;
      redraw(above, [entry.reason, entry.author.name, parent?.text, parent?.author, groupInfo?.name, groupInfo?.private], () => context(entry, viewer));
      redraw(face, author.name, () => [avatar(author)]);
      redraw(names, author, () => byline(author, to(viewer, { of: author.id })));
      redraw(body, [text, entities, media, quote?.text, quote?.author], () => [tweetText(tweet, viewer), mediaLinks(tweet), tweet.is_quote && quoted(quote, viewer)]);
      setText(time, ago(tweet.created_at));
      edited.hidden = !tweet.edited_at;
      responses.show();
    },
  };
}
