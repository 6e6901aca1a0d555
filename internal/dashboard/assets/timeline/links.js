import { href } from '../route.js';

/**
 * Returns the address of one of the timeline's views, as `viewer` sees it.
 * @param {string} viewer
 * @param {Record<string, string>} params
 */
export const to = (viewer, params = {}) => href('timeline', { user: viewer, ...params });
