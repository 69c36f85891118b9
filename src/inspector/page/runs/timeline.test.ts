import { timelineOf } from './timeline.js';

test('orders spans as a tree, leaves out the wait for approval, and stretches an open span to now', () => {
  const spans: any[] = [
    { id: 'run', start: 1000, duration: 50, outcome: 'paused' },
    { id: 'a', parentId: 'run', start: 1010, duration: 30 },
    { id: 'b', parentId: 'run', start: 1011, duration: 5 },
    { id: 'in a', parentId: 'a', start: 1020, duration: 5 },
    { id: 'resumed', start: 9000, outcome: 'running' },
  ];
  const { bars, ...whole } = timelineOf(new Map(spans.map((span) => [span.id, span])), 9025);
  expect(whole).toEqual({ length: 75, outcome: 'running' });
  expect(bars.map(({ span, depth, offset, length }) => [span.id, depth, offset, length])).toEqual([
    ['run', 0, 0, 50],
    ['a', 1, 10, 30],
    ['in a', 2, 20, 5],
    ['b', 1, 11, 5],
    ['resumed', 0, 50, 25],
  ]);
});
