// Puts the API's errors, which name fields for programmers, into a reader's words.

import { Problem } from './api.js';

/** @type {Record<string, string>} */
const fields = {
  text: 'The tweet',
  q: 'The search',
  item: 'The item',
  category: 'The category',
  scope: 'The scope',
  name: 'The name',
  metadata: 'The profile',
  tag: 'The hashtag',
  list: 'The list',
  group: 'The group',
  id: 'The id',
  viewer: 'The user id',
  user_id: 'The user id',
  target_id: 'The user id',
};

/** @param {string} detail */
function reword(detail) {
  if (detail.startsWith('text is blank')) return 'Write something first';
  const [, field = '', rest = ''] = /^(\w+)(?:\[.*?\])?(?: is user_id)?:? (.*)$/s.exec(detail) ?? [];
  if (!Object.hasOwn(fields, field) && !field.includes('_')) return detail;
  if (/^(is|must|has|holds|needs|may) /.test(rest)) return `${fields[field] ?? 'That'} ${rest}`;
  return rest;
}

/**
 * Returns an error as a sentence.
 * @param {unknown} error
 */
export function explain(error) {
  if (error instanceof Problem && error.status === 404) return 'It has been deleted, or this user may not see it.';
  const text = reword(error instanceof Error ? error.message : String(error));
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? '' : '.');
}
