// The record of the writes that have left the prompt. It is copied from the history, and never a model's work.
import { OUTCOME_UNKNOWN } from '../../core/errors.js';
import { digestOf } from '../../core/ids.js';
import type { Digest, Message, NestedWrite, ToolCall, ToolMessage } from '../../core/message.js';
import { clip } from '../../core/text.js';
import { parseArguments } from '../../registry/parse-arguments.js';
import { fingerprint } from '../../schema/fingerprint.js';
import { READ_HISTORY } from './stand-ins.js';

type WriteRecord = Pick<Digest, 'writes' | 'olderWrites' | 'made'>;

const UNSETTLED = 'NOT SETTLED';
const MAY_HAVE_RUN = /outcome is unknown|may have taken effect|may still (?:run|go on)/;
const OUTCOMES = { done: 'done', failed: 'failed', unknown: UNSETTLED, 'not run': 'did not run' };
/** Each compaction stores the marks again, so there is a limit to them. */
const MAX_MADE = 2000;
const MAX_LISTED = 30;

export const mayHaveRun = (failure: string): boolean => MAY_HAVE_RUN.test(failure);

const isUnsettled = ({ isError, content }: ToolMessage): boolean => !!isError && mayHaveRun(content);

export const inOneLine = (text: string, length = 160): string =>
  clip(text.slice(0, 4 * length).replace(/\s+/g, ' '), length);

/** Alike for calls that differ only in spacing and in the order of fields. */
export const markOf = (name: string, args: unknown): string =>
  digestOf(name, fingerprint(parseArguments(args))).slice(0, 8);

const idOf = (call: ToolCall): string => digestOf(call.id, call.name, call.arguments).slice(0, 8);

export const nestedLineOf = ({ name, excerpt = '…', outcome }: NestedWrite): string =>
  `${name}(${excerpt}) ${OUTCOMES[outcome]}`;

function lineOf({ name, arguments: args }: ToolCall, result: ToolMessage): string {
  const ended = `${result.isError ? 'failed' : 'done'}: ${inOneLine(result.content, 80)}`;
  return `${name}(${inOneLine(args)}) ${isUnsettled(result) ? UNSETTLED : ended}`;
}

export const callsIn = (messages: readonly Message[]): ToolCall[] =>
  messages.flatMap((message) => (message.role === 'assistant' && message.toolCalls) || []);

export function* answeredIn(messages: readonly Message[]): Generator<[ToolCall, ToolMessage]> {
  let calls: ToolCall[] = [];
  for (const message of messages) {
    if (message.role === 'assistant') calls = message.toolCalls ?? [];
    const call = message.role === 'tool' && calls.find(({ id }) => id === message.callId);
    if (call) yield [call, message];
  }
}

/** The oldest writes become a count by tool, and those with an open outcome are the last to. */
function fitted(
  all: WriteRecord['writes'],
  counts: WriteRecord['olderWrites'],
  maxLength: number,
): Omit<WriteRecord, 'made'> {
  const older = new Map(Object.entries(counts));
  const writes = new Set(all);
  let excess = all.reduce((length, { line }) => length + line.length + 1, -maxLength);
  for (const takesOpenOnes of [false, true]) {
    for (const write of writes) {
      const { line } = write;
      if (excess <= 0) break;
      if (line.endsWith(UNSETTLED) && !takesOpenOnes) continue;
      const name = line.slice(0, line.indexOf('('));
      older.set(name, (older.get(name) ?? 0) + 1);
      writes.delete(write);
      excess -= line.length + 1;
    }
  }
  return { writes: [...writes], olderWrites: Object.fromEntries(older) };
}

export function recordAfter(
  earlier: WriteRecord | undefined,
  messages: readonly Message[],
  isWrite: (name: string) => boolean,
  maxLength: number,
): WriteRecord {
  const [writes, made] = [[...(earlier?.writes ?? [])], earlier?.made.match(/\w+/g)?.slice() ?? []];
  for (const [call, message] of answeredIn(messages)) {
    if (!(message.writes ?? isWrite(call.name))) continue;
    const id = idOf(call);
    writes.push({ id, line: lineOf(call, message) });
    if (!message.isError || isUnsettled(message)) made.push(markOf(call.name, call.arguments));
    for (const write of message.writes ?? []) {
      writes.push({ id, line: `  ${nestedLineOf(write)}` });
      if (write.mark && ['done', 'unknown'].includes(write.outcome)) made.push(write.mark);
    }
  }
  const newest = [...new Set(made.reverse())].slice(0, MAX_MADE).reverse();
  return { ...fitted(writes, earlier?.olderWrites ?? {}, maxLength), made: newest.join(' ') };
}

/** Takes out of a reply's digest the lines of calls that are in the prompt again. */
export function withoutWritesOf(messages: readonly Message[]): (message: Message) => Message {
  const ids = new Set(callsIn(messages).map(idOf));
  return (message) => {
    if (message.role !== 'assistant' || !message.compaction?.digest) return message;
    const { digest } = message.compaction;
    const writes = digest.writes.filter(({ id }) => !ids.has(id));
    return { ...message, compaction: { ...message.compaction, digest: { ...digest, writes } } };
  };
}

export function recordText({ writes, olderWrites }: WriteRecord): string {
  const lines = writes.map(({ line }) => line);
  const counts = Object.entries(olderWrites).map(([name, count]) => `${count} of ${name.trim()}`);
  const advice = `Before you make such a call, search with ${READ_HISTORY} whether it was made already.`;
  if (counts.length > 0) lines.unshift(`Earlier calls, not listed: ${counts.join(', ')}. ${advice}`);
  const caution = lines.some((line) => line.endsWith(UNSETTLED))
    ? ` Of one that is ${UNSETTLED}: ${OUTCOME_UNKNOWN}`
    : '';
  return lines.length > 0 ? `Calls that change things, which were made already.${caution}\n${lines.join('\n')}` : '';
}

export const hasWrites = (message: Message): message is ToolMessage & { writes: NestedWrite[] } =>
  message.role === 'tool' && message.writes !== undefined;

/** A call that stopped part-way cannot say how far it came, so its nested writes are listed under it. */
export function withWritesListed(form: Message, original: Message): Message {
  if (!hasWrites(original)) return form;
  const { writes: _writes, ...shown } = form as ToolMessage;
  if (!isUnsettled(original)) return shown;
  const unlisted = original.writes.length - MAX_LISTED;
  const more = unlisted > 0 ? ` For the ${unlisted} before these, search with ${READ_HISTORY}.` : '';
  const lines = original.writes.slice(-MAX_LISTED).map((write) => `  ${nestedLineOf(write)}`);
  const heading = `The calls in it that change things, as far as it came.${more}`;
  return { ...shown, content: [shown.content, heading, ...lines].join('\n') };
}
