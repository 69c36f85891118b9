export type Theme = 'light' | 'dark';

const { dataset } = document.documentElement;

export function currentTheme(): Theme {
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  return isDark ? 'dark' : 'light';
}

export function setTheme(theme: Theme): void {
  localStorage.setItem('theme', (dataset.theme = theme));
}

export function restoreTheme(): void {
  const stored = localStorage.getItem('theme');
  if (stored) dataset.theme = stored;
}
