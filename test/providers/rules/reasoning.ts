import { sign } from '../wires/wire.js';
import { each, eachTurn, eachItem, repeated, type Rule } from './rule.js';

export const reasoningWithCalls = eachTurn(
  ({ raw, calls }) =>
    calls.length > 0 && typeof raw.reasoning_content !== 'string' && 'calls without reasoning_content',
);

/** Gemini wants a signature on the first call of each step since the user last spoke, and reads any that it is given. */
export const signedCalls = eachTurn(({ calls }, at, { turns, issuer }) => {
  const taken = [undefined, sign(issuer), 'skip_thought_signature_validator'];
  if (calls.some(({ signature }) => !taken.includes(signature))) return 'a corrupted thought signature';
  const current = at > turns.findLastIndex(({ role }) => role === 'user');
  return current && calls.length > 0 && !calls[0].signature && 'a call without a thought signature';
});

export const signedThinking = each(({ body }) =>
  body.messages.flatMap(({ content, reasoning_details }) => [content, reasoning_details].flat()),
)(
  (block, _at, { issuer }) =>
    /^(thinking|reasoning\.text)$/.test(block?.type) &&
    block.signature !== sign(issuer, block.thinking ?? block.text) &&
    'an invalid signature in a thinking block',
);
export const thinkingIsNotLast = eachTurn(
  ({ raw }) => raw.content?.at?.(-1)?.type === 'thinking' && 'a message that ends with thinking',
);
export const fourCacheMarkers: Rule = ({ body }) =>
  JSON.stringify(body).split('"cache_control":').length > 5 && 'more than four cache markers';

export const ownReasoningItems = eachItem(({ type, id, encrypted_content }, at, { body, issuer }) => {
  if (type !== 'reasoning') return false;
  if (encrypted_content !== sign(issuer, id)) return 'encrypted content that cannot be verified';
  return !/^(msg|fc)_/.test(body.input[at + 1]?.id) && 'a reasoning item without the item that followed it';
});
export const uniqueItems: Rule = ({ body }) => repeated(body.input.map(({ id }) => id)) && 'a repeated item';
