import { ToolContext } from 'toolwright';
import { testContext } from 'toolwright/testing';

describe('testContext', () => {
  it('is a real context that collects progress', () => {
    const ctx = testContext({ context: { userId: 'u1' }, iteration: 3 });
    ctx.progress('Half way');
    expect(ctx).toBeInstanceOf(ToolContext);
    expect(ctx).toMatchObject({ context: { userId: 'u1' }, iteration: 3, progressMessages: ['Half way'] });
  });

  it('follows a signal', () => {
    const controller = new AbortController();
    const ctx = testContext({ signal: controller.signal });
    expect(ctx.signal.aborted).toBe(false);
    controller.abort('later');
    expect([ctx.signal.reason, testContext({ signal: AbortSignal.abort('early') }).signal.reason]).toEqual([
      'later',
      'early',
    ]);
  });
});
