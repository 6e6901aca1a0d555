import { call, Problem } from './api.js';
import { el, form, setText } from './dom.js';
import { explain } from './explain.js';
import { icon } from './icons.js';
import { savedKey } from './saved.js';

/** @type {Record<number, string>} */
const refusals = {
  401: 'That key was not accepted.',
  403: 'That is a user token. The dashboard needs a server key.',
};

/**
 * Returns the form that asks for a server key. It calls `unlocked` once the
 * server has accepted one.
 * @param {() => void} unlocked
 */
export function keyPrompt(unlocked) {
  const input = el('input', {
    id: 'key',
    type: 'password',
    required: true,
    autocomplete: 'off',
    'aria-describedby': 'key-error',
  });
  const error = el('p', { id: 'key-error', class: 'error', role: 'alert' });

  async function submit() {
    const key = input.value.trim();
    try {
      // fetch throws on other characters in a header, as if the server were down.
      if (!/^[ -~]+$/.test(key)) throw new Problem(401, 'not a key');
      // Only a server key may read the status, so this also tells a user token from one.
      await call('GET', 'status', { headers: { Authorization: `Bearer ${key}` } });
    } catch (problem) {
      setText(error, (problem instanceof Problem && refusals[problem.status]) || explain(problem));
      input.select();
      return;
    }
    savedKey.set(key);
    unlocked();
  }

  return form(
    { class: 'card unlock' },
    submit,
    el('span', { class: 'medallion' }, icon('key')),
    el('h1', {}, 'This server needs a key'),
    el('p', {}, 'Enter one from ', el('code', {}, 'TRENDLINE_API_KEYS'), '. It is kept only until you close this tab.'),
    el('label', { for: 'key', class: 'label' }, 'Server key'),
    input,
    error,
    el('button', { class: 'button primary' }, 'Open the dashboard'),
  );
}
