import type { JsonSchema } from '../../core/json.js';
import { branchesOf, namesIn } from '../../schema/branches.js';
import { faultInOmit } from '../../schema/omit.js';
import { Narrowing } from './narrow.js';

/** What clients add to a result about the exchange itself. */
const PLUMBING = ['lastResponse', 'headers', 'rawResponse', '$metadata', '$response', '_request_id'];
/** The rest of an HTTP response, whose body is its `data`. */
const ENVELOPE = ['url', 'config', 'request', 'response'];

interface Choice {
  pick?: readonly string[] | undefined;
  omit?: readonly string[] | undefined;
}

/** The type that a result is held to, and the paths that it loses besides. */
export function sdkResult(type: JsonSchema = {}, { pick, omit = [] }: Choice, origin: string) {
  if (pick) return { returnType: new Narrowing(type.$defs, { pick }, origin).apply([type])[0], omit };
  const names = branchesOf(type, type).flatMap(namesIn);
  const isEnvelope = names.includes('headers') && names.includes('data');
  // With no type to go by, `config` and `request` may be where a client keeps its credentials.
  const others = isEnvelope ? ENVELOPE : names.length === 0 && !type.type ? ['config', 'request'] : [];
  const plumbing = [...PLUMBING, ...others].filter((path) => !faultInOmit(path, type));
  return { returnType: type, omit: [...plumbing, ...omit] };
}
