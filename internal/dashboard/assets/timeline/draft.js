// A draft outlives its view and a reload. It keeps one idempotency key until it
// is known to be posted, however it is edited, so no retry posts it twice.

import { call, Problem } from '../api.js';
import { saved } from '../saved.js';

/** @type {Map<string, ReturnType<typeof openDraft>>} */
const drafts = new Map();

/** @param {Record<string, string>} fields */
function openDraft(fields) {
  const name = JSON.stringify(fields);
  const [text, visibility, key] = ['text', 'visibility', 'key'].map((part) => saved('sessionStorage', `trendline.draft.${part} ${name}`));
  const draft = {
    text,
    visibility,
    /** Called once the draft is posted. The newest composer of this draft sets it. */
    cleared() {},

    async post() {
      // crypto.randomUUID is missing on plain HTTP away from loopback.
      if (!key.get()) key.set(crypto.getRandomValues(new Uint32Array(4)).join('-'));
      try {
        await call('POST', 'tweets', { body: { ...fields, visibility: visibility.get() || undefined, text: text.get().trim() }, headers: { 'Idempotency-Key': key.get() } });
      } catch (error) {
        if (!(error instanceof Problem && error.status === 409)) throw error;
        key.set('');
        throw new Error('An earlier version of this was posted after all. Post again to send this one too.');
      }
      key.set('');
      text.set('');
      draft.cleared();
    },
  };
  return draft;
}

/**
 * Returns the draft of the tweet that will have these fields.
 * @param {Record<string, string>} fields Its author, and any parent, quoted tweet or group.
 */
export function draftOf(fields) {
  const name = JSON.stringify(fields);
  const draft = drafts.get(name) ?? openDraft(fields);
  drafts.set(name, draft);
  return draft;
}
