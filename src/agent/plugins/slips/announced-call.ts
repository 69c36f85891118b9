import type { Message } from '../../../core/message.js';
import { toolNamedIn } from './written-call.js';

/** Enough for a few sentences and the code that they lead to. */
const ENDING_LENGTH = 1_500;

const INTENT = String.raw`\b(?:let me|let's|let us|(?:i|we)(?:'ll| will| need to| should|'m going to| am going to))`;
const FILLER = String.raw`(?: (?:now|first|just|then|quickly|need to|try to|go ahead and|start by))*`;
const LOOKING = 'call|run|execute|query|search|check|look|fetch|retrieve|list|read|find';
const PLAN = new RegExp(`${INTENT}${FILLER} (?:(?:${LOOKING})(?:n?ing)?\\b|(?:use|try) (?:the )?\`?([\\w-]+))`, 'i');
const RETRY = /\b(?:try again|retry)\b/i;
/** It waits for the user, or speaks of another day. */
const DEFERRED = /\?|\b(?:if|once|when|unless|after|as soon as|later|tomorrow|back|forward|let me know)\b/i;

const sentencesOf = (text: string) =>
  text
    .replace(/```[^]*?```/g, '\n\n')
    .slice(-ENDING_LENGTH)
    .replaceAll('’', "'")
    .split(/(?<=[.!?:])\s+|\n\n/)
    .filter((sentence) => /\p{L}/u.test(sentence));

/** Whether a reply ends by saying, in English, that a tool is about to be used. */
export function announcesCall(text: string, names: Set<string>): boolean {
  const sentences = sentencesOf(text);
  const isPlan = (sentence: string) => {
    const [found, used] = PLAN.exec(sentence) ?? [];
    return found !== undefined && (used === undefined || names.has(used)) && !DEFERRED.test(sentence);
  };
  const last = sentences.at(-1) ?? '';
  if (isPlan(last)) return true;
  const endsInCall = /[}`]\s*$/.test(text) && toolNamedIn(text, names) !== undefined;
  if (endsInCall && (sentences.some(isPlan) || RETRY.test(text))) return true;
  // Told to call again, a small model may pass that on to the user. A one-word name could be there by chance.
  const namesTool = last.split(/[^\w-]+/).some((word) => word.includes('_') && names.has(word));
  if (namesTool && RETRY.test(last)) return true;
  // A plan is often followed by the call's text, or by what it is going to show.
  const staysInFuture =
    /\b(?:will|should|moment|please wait)\b|[;{}]\s*$/i.test(last) || text.trimEnd().endsWith('```');
  return staysInFuture && !DEFERRED.test(last) && sentences.slice(-4).some(isPlan);
}

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\d_]+/gu) ?? [];

/** The tool that has just failed, if the reply holds a new draft of that call's text and no call to go with it. */
export function redraftedCall(text: string, messages: readonly Message[]): string | undefined {
  const result = messages.at(-1);
  if (result?.role !== 'tool' || !result.isError) return undefined;
  const calls = messages.findLast((message) => message.role === 'assistant')?.toolCalls;
  const written = calls?.find(({ id }) => id === result.callId)?.arguments ?? '';
  // Only code is redrafted. The words of a refused email may well be in an honest reply.
  const [, code = ''] = /:\s*"((?:[^"\\]|\\.){20,2000})"/.exec(written) ?? [];
  if (!/[=*(]/.test(code)) return undefined;
  const [draft, reply] = [wordsOf(code.replace(/\\./g, ' ')), wordsOf(text)];
  const said = new Set(reply);
  const isAlike = said.has(draft[0] ?? '') && draft.filter((word) => said.has(word)).length >= 0.7 * draft.length;
  return isAlike && !reply.join(' ').includes(draft.join(' ')) ? result.name : undefined;
}
