import { tokensOf } from '../../../core/usage.js';
import { cachedShare, costOf, spending } from './spending.js';

const step = (more = {}): any => ({ ...tokensOf({ inputTokens: 1000, cachedTokens: 999 }), ...more });

test.each([
  [[{ cost: 0.0000123 }], '0.0000123'],
  [[{ cost: 1234.567 }], '1,234.57'],
  [[{ cost: 0 }], '0'],
  [[{}], 'unknown'],
  [[{ cost: 0 }, {}], 'unknown'],
  [[{ cost: 0, estimate: {} }], 'unknown'],
  [[{ cost: 0.5 }, {}], '≥ 0.5'],
])('the cost of %j is %s', (steps, shown) => expect(costOf(steps.map(step))).toBe(shown));

test('a share is not rounded up to all, and missing counts are not zero', () => {
  expect(cachedShare([step()])).toBe('99%');
  expect(spending([step(tokensOf())])).toBe('not counted · cost unknown');
});
