import { createInterface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import type { Decision, PendingCall } from '../../index.js';
import { block, errorColors, inline, note } from './output.js';

const { stdin, stderr } = process;
const CTRL_C = 3;

export const INTERRUPTED = Symbol('interrupted');

let pipedLines: AsyncIterator<string, undefined> | undefined;

/** Reads a line, or all the lines of a paste. It gives nothing at the end of input. */
export async function ask(prompt: string, history: string[] = []): Promise<string | undefined | typeof INTERRUPTED> {
  if (!stdin.isTTY) {
    pipedLines ??= createInterface({ input: stdin, crlfDelay: Infinity })[Symbol.asyncIterator]();
    return (await pipedLines.next()).value;
  }
  const editor = createInterface({ input: stdin, output: stderr, terminal: true, prompt, history });
  const lines: string[] = [];
  const answer = await new Promise<string | undefined | typeof INTERRUPTED>((resolve) => {
    editor.on('line', (line) => {
      lines.push(line);
      void setImmediate().then(() => resolve([...lines, editor.line].join('\n').trimEnd()));
    });
    editor.on('SIGINT', () => resolve(INTERRUPTED)).on('close', () => resolve(undefined));
    editor.prompt();
  });
  if (typeof answer !== 'string' || editor.line) note('');
  editor.close();
  return answer;
}

/**
 * Calls `interrupt` on Ctrl-C while `work` runs. The keyboard stays raw, so that the signal does not reach the tools'
 * child processes, and so that nothing typed ahead can answer a question that has not been seen.
 */
export async function interruptible<T>(work: () => Promise<T>, interrupt: () => void): Promise<T> {
  const onKeys = (keys: Buffer) => keys.includes(CTRL_C) && interrupt();
  process.on('SIGINT', interrupt);
  if (stdin.isTTY) stdin.setRawMode(true).on('data', onKeys).resume();
  try {
    return await work();
  } finally {
    process.off('SIGINT', interrupt);
    if (stdin.isTTY) stdin.off('data', onKeys).setRawMode(false).pause();
  }
}

/** Words that are not JSON are the result as text, and no words decline the call. */
function resultFrom(words: string): Decision {
  try {
    return { result: JSON.parse(words) };
  } catch {
    return words ? { result: words } : false;
  }
}

/** Shows a call in full and asks. Only "y" or "yes" approves; other words refuse, and are the reason. */
export async function askDecision(call: PendingCall): Promise<Decision | typeof INTERRUPTED> {
  const { bold, dim, yellow } = errorColors;
  // What was typed while the process was busy is still waiting in the terminal.
  await interruptible(
    () => setImmediate().then(setImmediate),
    () => undefined,
  );
  const isExternal = call.kind === 'external';
  note(`${yellow('!')} ${bold(inline(call.name))} needs ${isExternal ? 'a result' : 'approval'}`);
  note(block(JSON.stringify(call.arguments, null, 2), `  ${dim('│')} `));
  if (call.problem) note(block(call.problem, '  '));
  const question = isExternal ? `Result: ${dim('[JSON or text]')}` : `Run it? ${dim('[y/N, or say why not]')}`;
  const answer = await ask(`  ${question} `);
  if (answer === INTERRUPTED) return answer;
  const words = answer?.trim() ?? '';
  if (isExternal) return resultFrom(words);
  return /^y(es)?$/i.test(words) || (!/^(no?)?$/i.test(words) && { approved: false, reason: words });
}
