/** Draws that are the same for the same seed. */
export function seeded(state) {
  const next = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return {
    next,
    between,
    /** Early items are likelier, as in real data, which also keeps rankings from being tied. */
    pick: (items) => items[Math.floor(next() ** 1.5 * items.length)],
    instant: (from, to) => new Date(between(Date.parse(from), Date.parse(to))).toISOString(),
  };
}
