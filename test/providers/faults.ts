// What a server would accept, and yet is wrong.
import type { Seen } from './rules/rule.js';
import type { Turn } from './wires/wire.js';

/** Each call with the text of its result: the next one with its id, or, where there are no ids, the next in order. */
function pairsIn(turns: Turn[]) {
  return turns.flatMap(({ calls }, at) => {
    const results = turns.slice(at + 1).filter(({ role }) => role === 'tool');
    return calls.map((call, index) => {
      const result = call.id === undefined ? results[index] : results.find(({ id }) => id === call.id);
      return { args: call.args, result: result?.texts.join('') };
    });
  });
}

/** `marks` are the texts and results that the request must hold. */
export function lossesIn({ body, turns }: Seen, marks: string[]): string[] {
  const files = turns.flatMap(({ media }) => media.map(({ base64 = '' }) => atob(base64)));
  const sent = JSON.stringify(body) + files.join();
  const lost = marks.filter((mark) => !sent.includes(mark)).map((mark) => `lost ${mark}`);
  const pairs = pairsIn(turns);
  const strays = pairs.flatMap(({ args, result }) => {
    if (result === undefined) return 'a call has no result';
    const [asked, answered] = [/"n":(\d+)/.exec(args)?.[1], /result-(\d+);/.exec(result)?.[1]];
    return asked && answered && asked !== answered ? `call ${asked} has the result of ${answered}` : [];
  });
  const results = turns.filter(({ role }) => role === 'tool');
  return [...lost, ...strays, ...(results.length > pairs.length ? ['a result has no call'] : [])];
}

/** A cache marker moves from request to request, and makes a list of the text that it is on. */
function withoutMarkers(key, value) {
  if (key === 'cache_control') return undefined;
  return key === 'content' && value?.length === 1 && value[0].type === 'text' ? value[0].text : value;
}

/** A request that does not start with the bytes of the one before loses the provider's cache. */
export function rewrites(before: unknown[] | undefined, prompt: unknown[]): string[] {
  if (!before) return [];
  const [earlier, later] = [before, prompt].map((it) => JSON.stringify(it, withoutMarkers));
  const start = earlier.replace(/["\]}]+$/, '');
  if (later.startsWith(start)) return [];
  const at = Math.max(0, start.split('').findIndex((unit, index) => unit !== later[index]) - 40);
  return [`rewrote its history: ${earlier.slice(at, at + 160)} became ${later.slice(at, at + 160)}`];
}
