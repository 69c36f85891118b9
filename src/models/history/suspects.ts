import { ToolwrightError, messageOf } from '../../core/errors.js';
import type { Attachment, Message } from '../../core/message.js';
import { attachmentsOf, keyOf, type Withheld } from './withheld.js';

const ABOUT_MEDIA = /image|vision|multimodal|\bpdf\b|mmproj|download/i;
const ABOUT_TOTAL = /too many|(at most|up to|more than) \d+ image|number of images|(request|entity|payload)\W.*large/i;
const ABOUT_PROVIDER_DATA = /encrypted|signature|reasoning|thinking|\bitem\b|property|extra.(inputs|forbidden)/i;
const ABOUT_TURNS = /\broles?\b|alternate|successive|consecutive|(system|assistant) messages?|call.?id/i;

/** The attachments that a server may have refused, in groups, fewest first. */
function attachmentGroups(messages: readonly Message[], code: string, words: string): Attachment[][] {
  // What a user has just attached stays: they get the error, and can mend it.
  const earlier = messages.at(-1)?.role === 'user' ? messages.slice(0, -1) : messages;
  const replied = earlier.findLastIndex(({ role }) => role === 'assistant') + 1;
  const seen = earlier.slice(0, replied).flatMap(attachmentsOf);
  const unseen = earlier.slice(replied).flatMap(attachmentsOf);
  const all = [...seen, ...unseen];
  if (ABOUT_TOTAL.test(words)) return [seen, unseen, all];
  if (code === 'model_context_exceeded') return [unseen];
  if (code !== 'model_request_refused' && !ABOUT_MEDIA.test(words)) return [];
  // The server took what it has seen, but a link can die later.
  const links = (parts: Attachment[]) => parts.filter(({ url }) => !url.startsWith('data:'));
  return [links(unseen), links(all), unseen, [...links(seen), ...unseen], all];
}

/** OpenRouter gives a 404 for an image that a model cannot read, and llama.cpp a 500 for whatever its template refuses. */
const CODES = ['model_request_refused', 'model_context_exceeded', 'model_not_found', 'model_server_error'];

export const mayBeOverHistory = (error: unknown): error is ToolwrightError =>
  error instanceof ToolwrightError && CODES.includes(error.code);

/** What in a history may have caused this error, in the order to try doing without it. */
export function suspectsIn(messages: readonly Message[], { code, cause, message }: ToolwrightError): Withheld[] {
  const words = cause ? `${messageOf(cause)} ${message.replace(/^.*?\) /, '')}` : message;
  const groups = attachmentGroups(messages, code, words).filter((group) => group.length > 0);
  const distinct = new Set(groups.map((group) => group.map(keyOf).join()));
  const media = [...distinct].map((keys): Withheld => ({ attachments: keys.split(',') }));
  const others: Withheld[] = [];
  const hasData = messages.some((each) => each.role === 'assistant' && each.provider);
  if (hasData && ABOUT_PROVIDER_DATA.test(words)) others.push({ providerData: true });
  if (messages.length > 1 && ABOUT_TURNS.test(words)) others.push({ looseTurns: true });
  return ABOUT_MEDIA.test(words) ? [...media, ...others] : [...others, ...media];
}
