import type { JsonSchema } from '../../core/json.js';
import { branchesOf, namesIn } from '../../schema/branches.js';
import { faultInOmit, withoutPaths } from '../../schema/omit.js';
import type { SdkMethod } from '../../schema/sdk-method.js';
import { Narrowing } from './narrow.js';

/** What clients add to a result about the exchange itself. */
const PLUMBING = ['lastResponse', 'headers', 'rawResponse', '$metadata', '$response', '_request_id'];
/** The rest of an HTTP response, whose body is its `data`. */
const ENVELOPE = ['url', 'config', 'request', 'response'];
/** A longer schema would cost too much of every prompt. */
const MAX_SHOWN_LENGTH = 4_000;

interface Choice {
  pick?: readonly string[] | undefined;
  omit?: readonly string[] | undefined;
}

/** The type that a result is held to, and the paths that it loses besides. */
export function sdkResult(
  { returnType: type = {}, followsArguments }: SdkMethod,
  { pick, omit = [] }: Choice,
  origin: string,
) {
  const { $defs, ...root } = type;
  if (pick) return { returnType: new Narrowing($defs, { pick }, origin).apply([root])[0], omit };
  // A row may have a column named `headers` or `config`.
  if (followsArguments) return { returnType: type, omit };
  const names = branchesOf(type, type).flatMap(namesIn);
  const isEnvelope = names.includes('headers') && (names.includes('data') || names.includes('status'));
  // With no type to go by, `config` and `request` may be where a client keeps its credentials.
  const others = isEnvelope ? ENVELOPE : names.length === 0 && !type.type ? ['config', 'request'] : [];
  const plumbing = [...PLUMBING, ...others].filter((path) => !faultInOmit(path, type));
  return { returnType: type, omit: [...plumbing, ...omit] };
}

/** The type of what leaves, if it is short. A path into an unknown type does not tell an object from a list of them. */
export function shownType(declared: JsonSchema = {}, held: JsonSchema | undefined, { pick = [], omit = [] }: Choice) {
  const isKnown = (path: string) => [`${path}.?`, `${path}?`].some((unnamed) => faultInOmit(unnamed, declared));
  const isShown = held && pick.every(isKnown) && JSON.stringify(held).length <= MAX_SHOWN_LENGTH;
  return isShown && (held.type ?? held.anyOf ?? held.$ref) ? withoutPaths(held, omit) : undefined;
}
