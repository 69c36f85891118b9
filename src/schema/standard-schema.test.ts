import { z } from 'zod';
import { ToolRegistry, createFunctionTool } from '../index.js';

const define = (at) =>
  createFunctionTool(({ at }: any) => ({ next: new Date(at.getTime() + 1000) }), {
    name: 'later',
    description: 'A second later.',
    schema: z.object({ at }),
    outputSchema: z.object({ next: z.date() }),
  });

test('zod’s dates are date-time strings, in and out', async () => {
  const tool = define(z.coerce.date());
  const date = { type: 'string', format: 'date-time' };
  expect([tool.inputSchema.properties.at, tool.outputSchema.properties.next]).toEqual([date, date]);
  const { text } = await new ToolRegistry([tool]).call('later', { at: '2030-01-31T09:00:00Z' });
  expect(JSON.parse(text)).toEqual({ next: '2030-01-31T09:00:01.000Z' });
});

test('what no JSON could pass is refused', () => {
  expect(() => define(z.date())).toThrow('use z.coerce.date()');
  expect(() => define(z.tuple([z.coerce.date(), z.bigint()]))).toThrow('BigInt');
});
