import { signal } from '@preact/signals';

const VIEWS = ['tools', 'chat', 'runs'] as const;

export type View = (typeof VIEWS)[number];

function read(): { view: View; id?: string } {
  const [, name, id] = location.hash.split('/');
  return { view: VIEWS.find((view) => view === name) ?? 'tools', id };
}

/** The view, and the tool or the run in it. Names and ids need no escaping in an address. */
export const route = signal(read());
addEventListener('hashchange', () => (route.value = read()));

export const hrefOf = (view: View, id?: string): string => (id ? `#/${view}/${id}` : `#/${view}`);
