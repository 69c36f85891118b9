import { recorder } from './recorder.js';

test("leaves the application's tracer working, and reports work that throws", async () => {
  const ids = { traceId: 't', spanId: 's' };
  const reported: object[] = [];
  const tracer = recorder((span) => reported.push(span))((_operation, work) => work(ids));
  expect(await tracer({ kind: 'group', name: 'Fine' }, async (given) => given)).toBe(ids);
  await expect(tracer({ kind: 'group', name: 'Broken' }, () => Promise.reject(new Error('No.')))).rejects.toThrow(
    'No.',
  );
  expect(reported).toMatchObject([
    { name: 'Fine', outcome: 'running' },
    { name: 'Fine', outcome: 'ok' },
    { name: 'Broken', outcome: 'running' },
    { name: 'Broken', outcome: 'error', error: { message: 'No.' } },
  ]);
});
