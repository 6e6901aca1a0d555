// A view lives in the URL's fragment, as #/page?name=value, so that it can be shared.

/**
 * @param {string} page
 * @param {Record<string, string>} params Empty ones are left out.
 */
export function href(page, params) {
  const query = new URLSearchParams(Object.entries(params).filter(([, value]) => value)).toString();
  return `#/${page}${query && '?'}${query}`;
}

export function currentRoute() {
  const [, page = '', query = ''] = /^#\/(\w+)\??(.*)$/s.exec(location.hash) ?? [];
  return { page, params: new URLSearchParams(query) };
}
