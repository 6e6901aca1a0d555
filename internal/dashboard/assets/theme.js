import { icon } from './icons.js';
import { savedTheme } from './saved.js';

/**
 * Makes `button` switch between light and dark. Choosing the system's own
 * scheme goes back to following the system.
 * @param {HTMLElement} button
 */
export function themeSwitch(button) {
  const system = matchMedia('(prefers-color-scheme: dark)');
  const systemTheme = () => (system.matches ? 'dark' : 'light');
  const theme = () => savedTheme.get() || systemTheme();
  const apply = () => {
    document.documentElement.dataset.theme = theme();
    button.setAttribute('aria-pressed', String(theme() === 'dark'));
  };
  button.append(icon('moon'));
  button.addEventListener('click', () => {
    const next = theme() === 'dark' ? 'light' : 'dark';
    savedTheme.set(next === systemTheme() ? '' : next);
    apply();
  });
  system.addEventListener('change', apply);
  apply();
}
