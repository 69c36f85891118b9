import { ToolError } from '../../src/index.js';

export const badSyntax = (problem: string) =>
  new ToolError(
    `${problem}. Send one expression, such as "2 * (1500 + 0.15 * 80)", with * for every product and no units, ` +
      'percentages, variables or thousands separators.',
    { code: 'math_syntax' },
  );

export const noValue = (problem: string) =>
  new ToolError(`${problem}. Check the numbers that go into it.`, { code: 'math_undefined' });

export const outOfRange = (message: string) => new ToolError(message, { code: 'math_out_of_range' });
