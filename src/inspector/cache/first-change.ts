import { changedWords } from '../../cli/changed-words.js';
import { quoteAll } from '../../cli/lint/finding.js';
import type { CacheBreak } from '../protocol.js';
import { type Part, type Prompt, READ_HISTORY } from './prompt.js';

type Change = Omit<CacheBreak, 'tokens' | 'cost'>;

/** For a provider that gives no counts. */
const TOKENS_PER_BYTE = 0.25;

const REMEDIES: Record<Change['cause'], string> = {
  model: 'Each model has its own cache. Keep a conversation on one model, unless it is down.',
  tools:
    'Keep the same tools in the same order. To withhold one for a time, refuse its calls with a guard in place of `enabled`.',
  output_schema: 'Keep one output schema for a conversation, or ask for the other shape in a run of its own.',
  instructions:
    "Keep instructions and guidance fixed. Put what changes, such as the time, in the user's message or in a tool's result.",
  messages: 'Only add to the end of a history. Leave shortening to compaction, which does it rarely.',
  compaction:
    'This is expected: the requests that follow are cached again. If it happens often, return less from tools or use a larger window.',
};

const change = (cause: Change['cause'], message: string, old?: Part, now?: Part): Change => ({
  cause,
  message,
  remedy: REMEDIES[cause],
  words: old && now && changedWords(old.text, now.text),
});

const firstDifference = (old: Part[], now: Part[]): number =>
  old.findIndex(({ digest }, index) => digest !== now[index]?.digest);

function missingFrom(others: Part[], parts: Part[]): string[] {
  const names = new Set(others.map(({ name }) => name));
  return parts.map(({ name }) => name).filter((name) => !names.has(name));
}

function inTools(old: Part[], now: Part[]): Change | undefined {
  const at = firstDifference(old, now);
  if (at < 0 && old.length === now.length) return undefined;
  const [was, is] = [old[at], now[at]];
  if (was && was.name === is?.name) return change('tools', `The definition of \`${was.name}\` changed.`, was, is);
  const [added, removed] = [missingFrom(old, now), missingFrom(now, old)];
  if (added.join() === READ_HISTORY && removed.length === 0)
    return change('compaction', `Part of the history was shortened, and \`${READ_HISTORY}\` was added to read it.`);
  const said = Object.entries({ added, removed }).flatMap(([verb, names]) =>
    names.length > 0 ? `${names.length > 1 ? 'Tools were' : 'A tool was'} ${verb}: ${quoteAll(names)}.` : [],
  );
  return change(
    'tools',
    said.join(' ') || `The tools were reordered: \`${is?.name}\` stands where \`${was?.name}\` stood.`,
  );
}

function inMessages(old: Part[], now: Part[]): Change | undefined {
  const at = firstDifference(old, now);
  const [was, is] = [old[at], now[at]];
  if (!was) return undefined;
  const [earlier, later] = [old, now].map((parts) => new Set(parts.slice(at).map(({ digest }) => digest)));
  // A summary follows the system messages that it has kept.
  const replacement = now.slice(at).find(({ name }) => name !== 'from the system');
  if (replacement?.isStandIn && !earlier?.has(replacement.digest))
    return change('compaction', `Compaction shortened the history, from message ${at + 1} on.`);
  const which = `Message ${at + 1}, ${was.name},`;
  const isReplaced = is?.name === was.name && !earlier?.has(is.digest);
  if (isReplaced && !later?.has(was.digest)) return change('messages', `${which} was edited.`, was, is);
  if (is && later?.has(was.digest) && !earlier?.has(is.digest))
    return change('messages', `A message, ${is.name}, was put in before message ${at + 1}.`);
  return change('messages', `${which} was ${later?.has(was.digest) ? 'moved' : 'dropped'}.`);
}

function inFound({ found: old }: Prompt, { found: now }: Prompt): Change | undefined {
  const index = old.findIndex(({ digest, at }, index) => digest !== now[index]?.digest || at !== now[index].at);
  const [was, is] = [old[index], now[index]];
  if (!was) return undefined;
  if (was.name !== is?.name || was.at !== is.at)
    return change('compaction', 'Tools that search had found earlier have left the prompt.');
  return was.name === 'guidance'
    ? change('instructions', 'The guidance of a found tool changed.', was, is)
    : change('tools', `The definition of \`${was.name}\` changed.`, was, is);
}

const inPart = (cause: Change['cause'], old: Part, now: Part): Change | undefined =>
  old.digest === now.digest ? undefined : change(cause, `The ${old.name} changed.`, old, now);

function partsOf({ tools, outputSchema, instructions, messages, found }: Prompt): Part[] {
  const history = [...found, ...messages.map((part, at) => ({ ...part, at }))].sort((a, b) => a.at - b.at);
  return [...tools, outputSchema, instructions, ...history];
}

const sizeOf = (parts: Part[]): number => parts.reduce((sum, { bytes }) => sum + bytes, 0);

/** What was sent before and is sent again after the change, in the provider's tokens and less what it did cache. */
function tokensLost(old: Prompt, now: Prompt): number {
  const [earlier, later] = [partsOf(old), partsOf(now)];
  const at = old.model === now.model ? Math.max(firstDifference(earlier, later), 0) : 0;
  const scale = now.inputTokens / (sizeOf(later) || 1) || TOKENS_PER_BYTE;
  const repeated = Math.min(old.inputTokens || sizeOf(earlier) * scale, sizeOf(later) * scale);
  return Math.round(Math.max(repeated - (now.cachedTokens || sizeOf(earlier.slice(0, at)) * scale), 0));
}

/** Nothing, when `now` only adds to the end of `old`. */
export function firstChange(old: Prompt, now: Prompt): CacheBreak | undefined {
  const found =
    old.model === now.model
      ? (inTools(old.tools, now.tools) ??
        inPart('output_schema', old.outputSchema, now.outputSchema) ??
        inPart('instructions', old.instructions, now.instructions) ??
        inMessages(old.messages, now.messages) ??
        inFound(old, now))
      : change('model', `The model changed from ${old.model} to ${now.model}.`);
  if (!found) return undefined;
  const tokens = tokensLost(old, now);
  return { ...found, tokens, cost: now.premium === undefined ? undefined : now.premium * tokens };
}
