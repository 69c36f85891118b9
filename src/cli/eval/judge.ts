import { type Tool, type ToolCall, ToolRegistry } from '../../index.js';
import type { ExpectedCall } from './cases.js';
import { differences } from './match.js';
import { schemaOnly } from './schema-only.js';

export interface Verdict {
  /** It called the expected tools, as often as expected, and no others. */
  rightTool: boolean;
  /** That, and every call is valid and has the expected arguments. */
  rightArguments: boolean;
  problems: string[];
}

const readArguments = (tool: Tool, text: string) => new ToolRegistry([schemaOnly(tool)]).call(tool.name, text);

/** Compares a turn's calls with the expected ones, in any order. */
export async function judge(expected: ExpectedCall[], calls: ToolCall[], tools: ToolRegistry): Promise<Verdict> {
  const wanted = expected
    .map(({ tool }) => tool)
    .sort()
    .join(', ');
  const called = calls
    .map(({ name }) => name)
    .sort()
    .join(', ');
  if (called !== wanted) {
    const problems = [`It called ${called || 'no tool'}, and should have called ${wanted || 'none'}.`];
    return { rightTool: false, rightArguments: false, problems };
  }

  const results = await Promise.all(calls.map((call) => readArguments(tools.get(call.name) as Tool, call.arguments)));
  const faults = expected.map(({ tool, arguments: args }) =>
    results.map((result, index) => {
      if (calls[index]?.name !== tool) return undefined;
      const lines = result.ok
        ? differences(args, result.value, tools.get(tool)?.inputSchema)
        : (result.text.match(/(?<=^- ).*/gm) ?? [result.text]);
      return lines.map((line) => `${tool}: ${line}`);
    }),
  );
  const pairs = pairUp(faults.map((row) => row.map((list) => list?.length === 0)));
  const paired = new Set(pairs.values());
  const problems = faults.flatMap((row, index) => {
    if (paired.has(index)) return [];
    const leftOver = row.flatMap((list, call) => (list && !pairs.has(call) ? [list] : []));
    return leftOver.sort((a, b) => a.length - b.length)[0] ?? [];
  });
  return { rightTool: true, rightArguments: pairs.size === expected.length, problems };
}

/** Gives each call at most one expectation that it fits. A loose one yields its call to a stricter one that needs it. */
function pairUp(fits: boolean[][]): Map<number, number> {
  const expectationOfCall = new Map<number, number>();
  const place = (expectation: number, tried: Set<number>): boolean =>
    (fits[expectation] ?? []).some((isFit, call) => {
      if (!isFit || tried.has(call)) return false;
      const holder = expectationOfCall.get(call);
      return (
        (holder === undefined || place(holder, tried.add(call))) && Boolean(expectationOfCall.set(call, expectation))
      );
    });
  for (const expectation of fits.keys()) place(expectation, new Set());
  return expectationOfCall;
}
