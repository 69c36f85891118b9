import { createHash } from 'node:crypto';
import { isRecord } from '../../core/json.js';
import type { HistoryRules } from './rules.js';
import { wellFormedJson } from './well-formed.js';

export function legalName(name: string, { toolNames }: HistoryRules): string {
  if (toolNames.test(name)) return name;
  return (name || 'unnamed').replace(/\W/g, '_').replace(/^\d/, '_$&').slice(0, 64);
}

/** Most servers parse the arguments in a history, and refuse the whole request over one broken call. */
export function legalArguments(text: string, { brokenArguments }: HistoryRules): string {
  try {
    return text && (brokenArguments || isRecord(JSON.parse(text))) ? wellFormedJson(text) : '{}';
  } catch {
    return '{}';
  }
}

/** An id that is legal and not taken. It depends on earlier calls alone, so it is the same in every request. */
export function replacementId(id: string, taken: ReadonlySet<string>, { callIds }: HistoryRules): string {
  for (let seed = id; ; seed += `#${taken.size}`) {
    const hash = createHash('sha256').update(seed).digest('hex');
    const usual = `call_${hash.slice(0, 32)}`;
    const candidate = callIds.test(usual) ? usual : hash.slice(0, 9);
    if (!taken.has(candidate)) return candidate;
  }
}
