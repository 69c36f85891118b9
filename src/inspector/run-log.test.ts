import { RunLog } from './run-log.js';

test('keeps the latest 100 runs, and tells pages which to forget', () => {
  const forgotten: string[] = [];
  const log = new RunLog((update) => update.type === 'forget' && forgotten.push(update.runId));
  for (let run = 0; run < 102; run++) {
    for (const outcome of ['running', 'ok'] as const)
      log.add({ id: 's', runId: `${run}`, kind: 'tool', name: 't', start: 0, outcome });
  }
  expect(forgotten).toEqual(['0', '1']);
  expect([...log.snapshot()]).toHaveLength(100);
});
