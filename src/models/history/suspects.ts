import { ToolwrightError, messageOf } from '../../core/errors.js';
import type { Attachment, Message } from '../../core/message.js';
import { deliver } from './attachments.js';
import type { HistoryRules } from './rules.js';
import { attachmentsOf, keyOf, type Withheld } from './withheld.js';

const ABOUT_TOTAL =
  /too many images|(at most|up to|more than) \d+ image|number of images|(request|entity|payload).*large/i;
const ABOUT_PROVIDER_DATA = /encrypted|signature|reasoning|thinking|\bitem\b|property|extra.(inputs|forbidden)/i;
const ABOUT_TURNS = /\broles?\b|alternate|successive|consecutive|(system|assistant) messages?|(call|use).?id/i;

/** llama.cpp gives a 500 for whatever its model's template refuses. */
const CODES = ['model_request_refused', 'model_context_exceeded', 'model_server_error'];

export const mayBeOverHistory = (error: unknown): error is ToolwrightError =>
  error instanceof ToolwrightError && CODES.includes(error.code);

/** The attachments that a server may have refused, in groups, fewest first. */
function attachmentGroups(
  messages: readonly Message[],
  rules: HistoryRules,
  code: string,
  words: string,
): Attachment[][] {
  if (code === 'model_server_error') return [];
  const isOverflow = code === 'model_context_exceeded';
  const sentIn = (some: readonly Message[]) =>
    some.flatMap(attachmentsOf).filter((part) => {
      const delivered = deliver(part, rules);
      return typeof delivered !== 'string' && (isOverflow || delivered.type !== 'text');
    });
  // What a user has just attached stays: they get the error, and can mend it.
  const earlier = messages.at(-1)?.role === 'user' ? messages.slice(0, -1) : messages;
  const replied = earlier.findLastIndex(({ role }) => role === 'assistant') + 1;
  const [seen, unseen] = [sentIn(earlier.slice(0, replied)), sentIn(earlier.slice(replied))];
  const all = [...seen, ...unseen];
  if (ABOUT_TOTAL.test(words)) return [seen, unseen, all];
  if (isOverflow) return [unseen];
  // The server took what it has seen, but a link can die later.
  const links = (parts: Attachment[]) => parts.filter(({ url }) => !url.startsWith('data:'));
  const named = unseen.filter(({ type }) => words.toLowerCase().includes(type));
  return [links(unseen), links(all), named, unseen, [...links(seen), ...unseen], all];
}

/** What in a history may have caused this error, in the order to try doing without it. */
export function suspectsIn(messages: readonly Message[], rules: HistoryRules, error: ToolwrightError): Withheld[] {
  const { code, cause, message } = error;
  const words = `${messageOf(cause ?? '')} ${message}`;
  const groups = attachmentGroups(messages, rules, code, words).filter((group) => group.length > 0);
  const distinct = new Set(groups.map((group) => group.map(keyOf).join()));
  const media = [...distinct].map((keys): Withheld => ({ attachments: keys.split(',') }));
  if (code === 'model_context_exceeded' || ('attachmentRefused' in error && error.attachmentRefused)) return media;
  const others: Withheld[] = [];
  const hasData = messages.some((each) => each.role === 'assistant' && each.provider);
  if (code === 'model_request_refused' && hasData && ABOUT_PROVIDER_DATA.test(words))
    others.push({ providerData: true });
  if (messages.length > 1 && ABOUT_TURNS.test(words)) others.push({ strictTurns: true });
  return [...others, ...media];
}
