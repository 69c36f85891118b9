import { printable } from '../../core/printable.js';
import { type RunEvent, type StepEvent, toJson } from '../../index.js';
import { resultJson } from '../result-json.js';
import { block, colors, count, inline, isTerminal, out, print, printJson } from '../terminal/output.js';

const { bold, cyan, dim, green, red } = colors;
const MOST_LINES = 8;
const MOST_CHARACTERS = 600;

/** Shows a turn's events as they arrive. */
export interface Transcript {
  show(event: RunEvent<unknown>): void;
  /** Shows that work goes on, until the next event. */
  wait(): void;
  /** Ends any line that is half written. */
  settle(): void;
}

/** One JSON object for each event, a line each. */
export function jsonTranscript(): Transcript {
  const jsonOf = (event: RunEvent<unknown>): object => {
    if (event.type === 'nested') return { ...event, event: jsonOf(event.event) };
    if (event.type === 'tool_result') return { ...event, ...resultJson(event) };
    if (event.type !== 'done') return event;
    const { status, output, pending, usage, agentName } = event.result;
    return { type: 'done', status, output: toJson(output), pending, usage, agentName };
  };
  return { show: (event) => printJson(jsonOf(event), 0), wait: () => undefined, settle: () => undefined };
}

export function textTranscript(): Transcript {
  let isInText = false;
  let isWaiting = false;
  const setWaiting = (waiting: boolean) => {
    if (isTerminal && waiting !== isWaiting) out.write(waiting ? dim('…') : '\r \r');
    isWaiting = waiting;
  };
  const settle = () => {
    setWaiting(false);
    if (isInText) out.write('\n');
    isInText = false;
  };
  const show = (event: RunEvent<unknown>) => {
    if (event.type === 'text') {
      setWaiting(false);
      // The margin keeps a model from drawing a call or a question of its own.
      const text = printable(event.text.replaceAll('\r', '')).replaceAll('\n', '\n  ');
      if (isInText || text.trim()) out.write(isInText ? text : `${green('●')} ${text.trimStart()}`);
      isInText ||= text.trim() !== '';
      return;
    }
    const lines = event.type === 'done' ? [] : linesOf(event, '');
    if (event.type === 'done' || lines.length > 0) settle();
    for (const line of lines) print(line);
    if (event.type === 'done' && event.result.status === 'completed') {
      const { requests, totalTokens } = event.result.usage;
      print(dim(`  ${count(requests, 'request')}${totalTokens > 0 ? `, ${count(totalTokens, 'token')}` : ''}`), '');
    }
  };
  return { show, wait: () => setWaiting(!isInText), settle };
}

function linesOf(event: StepEvent, margin: string): string[] {
  switch (event.type) {
    case 'tool_call':
      return [
        `${margin}${cyan('▸')} ${bold(inline(event.name, 80))} ${cyan(inline(event.arguments, MOST_CHARACTERS))}`,
      ];
    case 'tool_progress':
      return [dim(`${margin}  … ${inline(event.message, MOST_CHARACTERS)}`)];
    case 'tool_result': {
      const shown = event.text.slice(0, MOST_CHARACTERS).split('\n').slice(0, MOST_LINES).join('\n');
      const rest = shown.length < event.text.length ? ` … (${count(event.text.length, 'character')})` : '';
      const heading = `${margin}  ${event.ok ? green('✓') : red('✖')} ${dim(inline(event.name, 80))} `;
      const lines = `${margin}  ${dim('│')} `;
      return [heading + block(shown, lines).slice(lines.length) + dim(rest)];
    }
    case 'handoff':
      return [dim(`${margin}→ ${inline(event.from)} hands over to ${inline(event.to)}`)];
    case 'retry':
      return [dim(`${margin}↻ ${inline(event.reason, MOST_CHARACTERS)}`)];
    case 'nested':
      return linesOf(event.event, `${margin}    `);
    default:
      return [];
  }
}
