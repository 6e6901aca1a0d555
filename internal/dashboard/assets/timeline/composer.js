import { act } from '../action.js';
import { el, form, setText } from '../dom.js';
import { draftOf } from './draft.js';

/**
 * Returns the form that posts as `viewer`.
 * @param {string} viewer
 * @param {object} options
 * @param {string} options.prompt
 * @param {string} [options.id] Of the text's field.
 * @param {Record<string, string>} [options.fields] What makes it a reply, a quote or a group's tweet.
 * @param {() => void} [options.posted]
 */
export function composer(viewer, { prompt, id = 'compose', fields, posted }) {
  const draft = draftOf({ user_id: viewer, ...fields });
  const text = el('textarea', { id, dir: 'auto', rows: 2, required: true, placeholder: prompt, 'aria-label': prompt }, draft.text.get());
  const error = el('p', { class: 'error', role: 'alert' });
  const audience = el('select', { 'aria-label': 'Who sees it', hidden: Boolean(fields) }, el('option', { value: '' }, 'Everyone'), el('option', { value: 'followers' }, 'Followers'));
  audience.value = draft.visibility.get();
  audience.addEventListener('change', () => draft.visibility.set(audience.value));
  const verb = fields?.reply_to ? 'Reply' : 'Post';
  const button = el('button', { class: 'button primary post', title: 'Ctrl + Enter' }, verb);
  draft.cleared = () => void (text.value = '');

  async function post() {
    text.readOnly = true;
    setText(button, 'Posting…');
    setText(error, '');
    try {
      await draft.post();
    } finally {
      text.readOnly = false;
      setText(button, verb);
    }
    posted?.();
    return ['Posted'];
  }

  const node = form({ class: 'composer' }, () => act(button, post, (sentence) => setText(error, sentence)), text, error, el('footer', {}, button, audience));
  text.addEventListener('input', () => {
    draft.text.set(text.value);
    setText(error, '');
  });
  text.addEventListener('keydown', (event) => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) node.requestSubmit();
  });
  return node;
}
