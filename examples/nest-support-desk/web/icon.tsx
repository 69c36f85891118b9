const PATHS = {
  box: 'M4 7.5 12 3l8 4.5v9L12 21l-8-4.5zm0 0 8 4.5 8-4.5M12 12v9',
  leave: 'M10 4H5v16h5m5-12 4 4-4 4m4-4H9',
  moon: 'M20 14.5A8 8 0 1 1 9.5 4 6.5 6.5 0 0 0 20 14.5',
  plus: 'M12 5v14M5 12h14',
  question: 'M4 5h16v11h-9l-4 4v-4H4z',
  refund: 'M9 14 4 9l5-5M4 9h10a5.5 5.5 0 0 1 0 11h-3',
  retry: 'M20 4v5h-5m5 0a8.2 8.2 0 1 0 0 6',
  send: 'M12 19V5m-6 6 6-6 6 6',
  stop: 'M7 7h10v10H7z',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg viewBox="0 0 24 24" width="17" height="17" aria-hidden>
    <path
      d={PATHS[name]}
      fill="none"
      stroke="currentColor"
      strokeWidth="1.9"
      strokeLinecap="round"
      strokeLinejoin="round"
    />
  </svg>
);
