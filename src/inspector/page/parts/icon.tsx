const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 1 0 0-12.5';

const PATHS = {
  tools: 'M5.5 2.5c-2.5 0-.5 5.5-3.5 5.5c3 0 1 5.5 3.5 5.5M10.5 2.5c2.5 0 .5 5.5 3.5 5.5c-3 0-1 5.5-3.5 5.5',
  chat: 'M4 2.5h8a2 2 0 0 1 2 2v5a2 2 0 0 1-2 2H7.5L4.5 14v-2.5H4a2 2 0 0 1-2-2v-5a2 2 0 0 1 2-2',
  runs: 'M2 3.5h9M5 8h5M8 12.5h6',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9a4.5 4.5 0 1 0 0-9M10.5 10.5l3 3',
  reload: 'M13.3 9.5a5.5 5.5 0 1 1-.8-4.7l1 1.2M13.5 2.5V6H10',
  theme: `${RING}v12.5M8 5.5h5.5M8 8h6M8 10.5h5.5`,
  ok: `${RING}M5.5 8.2l1.8 1.8l3.2-3.7`,
  error: `${RING}M6 6l4 4M10 6l-4 4`,
  paused: `${RING}M6.5 6v4M9.5 6v4`,
  refused: `${RING}M3.6 3.6l8.8 8.8`,
  stopped: `${RING}M6 6h4v4H6z`,
  skipped: `${RING}M5.5 8h5`,
  running: 'M8 1.75a6.25 6.25 0 1 0 6.25 6.25',
  warning: 'M8 2.2l6.3 11.1H1.7zM8 6.7v2.8M8 11.4v.1',
  lock: 'M4.5 7h7a1 1 0 0 1 1 1v4.5a1 1 0 0 1-1 1h-7a1 1 0 0 1-1-1V8a1 1 0 0 1 1-1M5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  copy: 'M6.5 5.5h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-6a1 1 0 0 1-1-1v-6a1 1 0 0 1 1-1M2.5 10V4A1.5 1.5 0 0 1 4 2.5h6',
  plus: 'M8 3.5v9M3.5 8h9',
  remove: 'M4.5 4.5l7 7M11.5 4.5l-7 7',
};

export type IconName = keyof typeof PATHS;

/** Without a `label`, it is decoration. */
export function Icon({ name, label }: { name: IconName; label?: string }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 16 16" role="img" aria-label={label} aria-hidden={!label}>
      {label && <title>{label}</title>}
      <path d={PATHS[name]} />
    </svg>
  );
}
