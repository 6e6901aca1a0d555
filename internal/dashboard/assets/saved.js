// What the browser remembers between loads.

/**
 * Returns a remembered string, which is '' until set. A browser that refuses
 * storage still keeps it until the page is closed.
 * @param {'localStorage' | 'sessionStorage'} storage
 * @param {string} name
 */
export function saved(storage, name) {
  let value = '';
  try {
    value = window[storage].getItem(name) ?? '';
  } catch {
    // Storage is switched off.
  }
  return {
    get: () => value,
    /** @param {string} next */
    set(next) {
      value = next;
      try {
        if (next) window[storage].setItem(name, next);
        else window[storage].removeItem(name);
      } catch {
        // Storage is switched off or full.
      }
    },
  };
}

// The key may do everything, so it ends with the tab.
export const savedKey = saved('sessionStorage', 'trendline.key');
export const savedUser = saved('localStorage', 'trendline.user');
export const savedTheme = saved('localStorage', 'trendline.theme');
