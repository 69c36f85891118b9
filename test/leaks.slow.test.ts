import { spawnSync } from 'node:child_process';

test('after 10,000 runs on one signal, listeners, timers and the heap are back where they began', () => {
  const { stdout, stderr } = spawnSync(process.execPath, ['--expose-gc', 'test/fixtures/many-runs.js'], {
    encoding: 'utf8',
  });
  expect(stderr).toBe('');
  const { bytesPerRun, ...left } = JSON.parse(stdout);
  expect(left).toEqual({ timers: 0, listeners: 0 });
  // Compiled code still grows a little; the smallest leak, one closure a run, would be more.
  expect(bytesPerRun).toBeLessThan(100);
});
