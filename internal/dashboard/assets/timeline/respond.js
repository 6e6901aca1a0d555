// What any reader can do with a tweet: reply, retweet, quote, like, react and bookmark.

import { actionButton } from '../action.js';
import { call, ifMissing, path } from '../api.js';
import { openDialog } from '../dialog.js';
import { el, setText } from '../dom.js';
import { compact } from '../format.js';
import { icon } from '../icons.js';
import { keyedRows } from '../rows.js';
import { composer } from './composer.js';
import { to } from './links.js';
import { quoted } from './text.js';

/** @import { IconName } from '../icons.js' */
/** @import { Tweet } from '../types.js' */

const emoji = ['🔥', '😂', '👏', '😮', '😢', '🎉'];

/**
 * Returns the reactions and the buttons under a tweet.
 * @param {() => Tweet} shown Gives the tweet as its card shows it now.
 * @param {string} viewer
 */
export function responseBar(shown, viewer) {
  const { id } = shown();

  /** @type {(kind: string, on: boolean, body?: object) => Promise<void>} */
  const set = async (kind, on, body) => void (await call(on ? 'PUT' : 'DELETE', path`users/${viewer}/${kind}/${id}`, { body: on ? body : undefined }));
  /** @param {string} choice */
  const react = (choice) => set('likes', shown().viewer?.reaction !== choice, { emoji: choice });

  async function retweet() {
    const own = shown().viewer?.retweet_id;
    if (own) await call('DELETE', path`tweets/${own}`).catch(ifMissing(null));
    else await call('POST', path`tweets/${id}/retweets`, { body: { user_id: viewer } });
    return [own ? 'Retweet undone' : 'Retweeted'];
  }

  function quote() {
    const close = openDialog('Quote this tweet', composer(viewer, { id: 'quote', prompt: 'Add a comment', fields: { quote_of: id }, posted: () => close() }), quoted(shown(), viewer));
  }

  function pick() {
    const choices = emoji.map((choice) => actionButton({ class: 'button' }, () => react(choice).finally(close), choice));
    const close = openDialog('React', el('div', { class: 'emoji' }, ...choices));
  }

  const totals = { reply: el('span'), retweet: el('span'), quote: el('span'), like: el('span') };
  /** @type {(name: string, picture: IconName) => Node[]} */
  const face = (name, picture) => [icon(picture), el('span', { class: 'unseen' }, `${name} `)];
  const buttons = {
    reply: el('a', { class: 'tool reply', title: 'Reply', href: to(viewer, { tweet: id }) }, ...face('Reply', 'speech'), totals.reply),
    retweet: actionButton({ class: 'tool retweet', title: 'Retweet' }, retweet, ...face('Retweet', 'retweet'), totals.retweet),
    quote: el('button', { type: 'button', class: 'tool quote', title: 'Quote', onclick: quote }, ...face('Quote', 'quote'), totals.quote),
    like: actionButton({ class: 'tool like', title: 'Like' }, () => set('likes', !shown().viewer?.liked), ...face('Like', 'heart'), totals.like),
    react: el('button', { type: 'button', class: 'tool react', title: 'React', onclick: pick }, ...face('React', 'smile')),
    bookmark: actionButton({ class: 'tool bookmark', title: 'Bookmark' }, () => set('bookmarks', !shown().viewer?.bookmarked), ...face('Bookmark', 'bookmark')),
  };

  const reactions = el('div', { class: 'reactions' });
  const showReactions = keyedRows(reactions, String, (/** @type {string} */ choice) => {
    const node = actionButton({ class: 'pill' }, () => react(choice));
    const show = () => {
      setText(node, `${choice} ${compact(shown().reactions[choice])}`);
      node.ariaPressed = String(shown().viewer?.reaction === choice);
    };
    return { node, show };
  });

  return {
    node: el('footer', {}, el('div', { class: 'responses' }, ...Object.values(buttons)), reactions),
    show() {
      const tweet = shown();
      for (const name of /** @type {const} */ (['reply', 'retweet', 'quote', 'like'])) setText(totals[name], tweet[`${name}_count`] ? compact(tweet[`${name}_count`]) : '');
      buttons.retweet.ariaPressed = String(Boolean(tweet.viewer?.retweet_id));
      buttons.like.ariaPressed = String(Boolean(tweet.viewer?.liked));
      buttons.bookmark.ariaPressed = String(Boolean(tweet.viewer?.bookmarked));
      // Only a public tweet can be passed on.
      buttons.retweet.disabled = buttons.quote.disabled = tweet.author.protected || tweet.visibility !== 'public' || Boolean(tweet.groupInfo?.private);
      showReactions(Object.keys(tweet.reactions).sort());
    },
  };
}
