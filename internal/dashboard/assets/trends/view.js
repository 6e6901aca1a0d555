// What the reader has chosen to see, and the choices on offer.

/** @typedef {{category: string, window: string, by: string, k: string, scope: string, item: string}} View `scope` is a query string, as in country=DE. */

/** @type {Record<string, {minutes: number, name: string}>} */
export const windows = {
  '5m': { minutes: 5, name: '5 minutes' },
  '15m': { minutes: 15, name: '15 minutes' },
  '1h': { minutes: 60, name: 'hour' },
  '6h': { minutes: 360, name: '6 hours' },
  '24h': { minutes: 1440, name: '24 hours' },
  '7d': { minutes: 10_080, name: '7 days' },
};

/** @type {Record<string, {label: string, meaning: string}>} */
export const rankings = {
  count: { label: 'Count', meaning: 'Counted most often in' },
  users: { label: 'People', meaning: 'Used by the most people in' },
  decay: { label: 'Decay', meaning: 'Weighted toward the newest minutes of' },
  rising: { label: 'Rising', meaning: 'Far busier than usual in' },
};

export const sizes = ['10', '25', '50'];

/**
 * Reads a view from the URL, with the default for anything not on offer.
 * @param {URLSearchParams} params
 * @returns {View}
 */
export function readView(params) {
  /** @type {(name: string, offered: string[], fallback: string) => string} */
  const choice = (name, offered, fallback) => offered.find((value) => value === params.get(name)) ?? fallback;
  return {
    category: params.get('category') || 'hashtag',
    window: choice('window', Object.keys(windows), '1h'),
    by: choice('by', Object.keys(rankings), 'count'),
    k: choice('k', sizes, '10'),
    scope: params.get('scope') ?? '',
    item: params.get('item') ?? '',
  };
}

/**
 * Returns the parameters that name the view's category and scope to the API.
 * @param {View} view
 */
export function subject({ category, scope }) {
  return { category, ...Object.fromEntries([...new URLSearchParams(scope)].map(([field, value]) => [`scope[${field}]`, value])) };
}
