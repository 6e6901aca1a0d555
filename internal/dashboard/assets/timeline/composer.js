import { call } from '../api.js';
import { el, form, setText } from '../dom.js';
import { explain } from '../notices.js';
import { avatar } from './avatar.js';

/** @import { Tweet } from '../types.js' */

// The draft outlives the page, which is rebuilt for every search and link. Its
// key makes a second press, or a retry after a lost reply, post nothing twice.
let draft = { text: '', key: '' };

/**
 * Returns the form that posts as `viewer`.
 * @param {string} viewer
 * @param {(tweet: Tweet) => void} posted
 */
export function composer(viewer, posted) {
  const text = el('textarea', { id: 'compose', dir: 'auto', rows: 2, required: true, placeholder: 'Say something. #Hashtags count toward trends.', 'aria-label': 'New tweet' }, draft.text);
  const error = el('p', { class: 'error', role: 'alert' });

  function edited() {
    // crypto.randomUUID is missing on plain HTTP away from loopback.
    draft = { text: text.value, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
    setText(error, '');
  }

  async function post() {
    const sent = draft;
    try {
      const tweet = await call('POST', 'tweets', { body: { user_id: viewer, text: sent.text }, headers: { 'Idempotency-Key': sent.key } });
      if (draft === sent) {
        text.value = '';
        edited();
      }
      posted(tweet);
    } catch (problem) {
      setText(error, explain(problem));
    }
  }

  const node = form(
    { class: 'card composer' },
    post,
    avatar(viewer),
    text,
    el('footer', {}, error, el('span', { class: 'hint shortcut' }, 'Ctrl + Enter'), el('button', { id: 'post', class: 'button primary' }, 'Post')),
  );
  text.addEventListener('input', edited);
  text.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) node.requestSubmit();
  });
  edited();
  return node;
}
