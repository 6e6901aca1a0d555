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

/**
 * Goes to a view. If it is the one that is shown, it is read afresh.
 * @param {string} fragment
 */
export function go(fragment) {
  if (new URL(fragment, location.href).hash === location.hash) dispatchEvent(new Event('hashchange'));
  else location.assign(fragment);
}

/**
 * Makes the masthead's link to a page lead back to one of its views.
 * @param {string} page
 * @param {Record<string, string>} params
 */
export function remember(page, params) {
  document.querySelector(`#pages a[data-page="${page}"]`)?.setAttribute('href', href(page, params));
}
