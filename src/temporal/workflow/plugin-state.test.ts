import { applyChanges } from './plugin-state.js';

test("calls that run side by side keep each other's changes to a plugin's state", () => {
  const plugins = { tally: { kept: 1, dropped: 1, raised: 1 } };
  const before = { ...plugins };
  applyChanges(plugins, before, { tally: { kept: 1, dropped: 1, raised: 2 } });
  applyChanges(plugins, before, { tally: { kept: 1, raised: 1, added: [1] }, other: { seen: true } });
  expect(plugins).toStrictEqual({ tally: { kept: 1, raised: 2, added: [1] }, other: { seen: true } });
});
