import { call } from '../api.js';
import { el, form, setText } from '../dom.js';
import { explain } from '../notices.js';
import { avatar } from './avatar.js';

/** @import { Tweet } from '../types.js' */

/**
 * Returns a draft whose key makes a second press, or a retry after a lost
 * reply, post nothing twice.
 * @param {string} user
 * @param {string} text
 */
function newDraft(user, text) {
  // crypto.randomUUID is missing on plain HTTP away from loopback.
  return { user, text, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
}

// The draft outlives the page, which is rebuilt for every search and link.
let draft = newDraft('', '');

/**
 * Returns the form that posts as `viewer`.
 * @param {string} viewer
 * @param {(tweet: Tweet) => void} posted
 */
export function composer(viewer, posted) {
  if (draft.user !== viewer) draft = newDraft(viewer, draft.text);
  const text = el('textarea', { id: 'compose', dir: 'auto', rows: 2, required: true, placeholder: 'Say something. #Hashtags count toward trends.', 'aria-label': 'New tweet' }, draft.text);
  const error = el('p', { class: 'error', role: 'alert' });

  async function post() {
    const sent = draft;
    try {
      const tweet = await call('POST', 'tweets', { body: { user_id: sent.user, text: sent.text }, headers: { 'Idempotency-Key': sent.key } });
      if (draft === sent) {
        draft = newDraft(viewer, '');
        // The page may have been rebuilt meanwhile, with the draft in a new field.
        const field = document.getElementById(text.id);
        if (field instanceof HTMLTextAreaElement) field.value = '';
      }
      setText(error, '');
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
  text.addEventListener('input', () => {
    draft = newDraft(viewer, text.value);
    setText(error, '');
  });
  text.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) node.requestSubmit();
  });
  return node;
}
