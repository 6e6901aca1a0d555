import { call } from '../api.js';

/** @import { TopK, Tweet } from '../types.js' */

/** Looks up the tweets behind the category `retweet`, whose items are bare ids. */
export function tweetCaptions() {
  /** @type {Map<string, string | undefined>} */
  let captions = new Map();

  return {
    /** @param {string} key */
    get: (key) => captions.get(key),

    clear: () => captions.clear(),

    /**
     * @param {TopK} top
     * @param {AbortSignal} signal
     */
    async refresh(top, signal) {
      const ids = top.items.map((item) => item.key).filter((key) => /^\d{1,19}$/.test(key));
      if (top.category !== 'retweet' || ids.every((id) => captions.has(id))) return;
      /** @type {{tweets: Tweet[]}} */
      const { tweets } = await call('GET', 'tweets', { query: { ids: ids.join() }, signal });
      captions = new Map(ids.map((id) => [id, tweets.find((tweet) => tweet.id === id)?.text || undefined]));
    },
  };
}
