import colors from 'picocolors';
import type { RunEvent, RunResult } from 'toolwright';
import { formatArguments, formatResult, type SqlResult, printable } from './format.js';

const { bold, cyan, dim, green, red, yellow } = colors;
const { stdout } = process;
const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

type ResultEvent = Extract<RunEvent, { type: 'tool_result' }>;

export function showNotice(message: string): void {
  console.error(`\n${yellow(printable(message))}`);
}

export function showFailure(message: string): void {
  console.error(`\n${red('✖')} ${printable(message)}`);
}

export function showHeading(label: string, question: string): void {
  console.log(`\n${bold('Toolwright')} ${dim(`· ${printable(label)}`)}\n`);
  console.log(`${cyan('?')} ${bold(printable(question))}`);
}

/** Shows each call, its result and the answer as they arrive. */
export async function showEvents(events: AsyncIterable<RunEvent>, label: string): Promise<void> {
  const startedAt = performance.now();
  let isInText = false;
  let lastCallId: string | undefined;
  let stopSpinner = spin();
  try {
    for await (const event of events) {
      stopSpinner();
      if (event.type === 'text') {
        stdout.write(isInText ? printable(event.text) : `\n${green('●')} ${printable(event.text.trimStart())}`);
        isInText = true;
        continue;
      }
      if (isInText) stdout.write('\n');
      isInText = false;

      if (event.type === 'retry') console.log(dim('  That was no answer. Asking again.'));
      if (event.type === 'tool_call') showCall(event.name, event.arguments);
      if (event.type === 'tool_result') showResult(event, event.callId === lastCallId);
      if (event.type === 'done') showSummary(event.result, label, performance.now() - startedAt);
      else stopSpinner = spin();
      lastCallId = event.type === 'tool_call' ? event.callId : undefined;
    }
  } finally {
    stopSpinner();
  }
}

function showCall(name: string, text: string): void {
  const values = printable(formatArguments(text));
  const isLong = values.length > 50 || values.includes('\n');
  console.log(`\n${cyan('▸')} ${bold(printable(name))}${isLong || !values ? '' : ` ${cyan(values)}`}`);
  if (isLong) for (const line of wrap(values)) console.log(`  ${cyan(line)}`);
}

/** Calls that ran together finish apart from their headings, so their results are named again. */
function showResult(result: ResultEvent, followsItsCall: boolean): void {
  if (!followsItsCall) console.log(dim(`\n  ${printable(result.name)} returned`));
  const lines = result.ok
    ? formatResult(result.value as SqlResult).map((line, index) => (index === 0 ? dim(line) : line))
    : wrap(printable(result.text)).map(red);
  for (const line of lines) console.log(`  ${dim('│')} ${line}`);
}

function showSummary({ messages, usage }: RunResult, label: string, elapsedMs: number): void {
  const calls = messages.filter(({ role }) => role === 'tool').length;
  const tokens = usage.totalTokens > 0 ? [`${usage.totalTokens.toLocaleString('en')} tokens`] : [];
  const facts = [`${calls} tool call${calls === 1 ? '' : 's'}`, ...tokens, `${(elapsedMs / 1000).toFixed(1)} s`, label];
  console.log(dim(`\n${printable(facts.join(' · '))}\n`));
}

/** Breaks lines between words, to fit beside the margin. */
function wrap(text: string): string[] {
  const width = Math.max(20, (stdout.columns || 100) - 5);
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g')) ?? [];
}

/** Shows on a terminal that work goes on, until the returned function is called. */
function spin(): () => void {
  if (!stdout.isTTY) return () => undefined;
  let frames = 0;
  const timer = setInterval(() => stdout.write(`\r${dim(SPINNER.charAt(frames++ % SPINNER.length))}`), 100);
  return () => {
    clearInterval(timer);
    if (frames > 0) stdout.write('\r \r');
    frames = 0;
  };
}
