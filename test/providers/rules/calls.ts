import { objectIn } from '../wires/wire.js';
import { callsIn, eachCall, repeated, type Rule } from './rule.js';

export const ids = (pattern: RegExp) => eachCall(({ id }) => !pattern.test(id ?? '') && `a call id is not ${pattern}`);
export const names = (pattern: RegExp) =>
  eachCall(({ name }) => !pattern.test(name ?? '') && `a name is not ${pattern}`);
export const uniqueIds: Rule = (request) =>
  repeated(callsIn(request).map(({ id }) => id)) !== undefined && 'a repeated call id';
export const objectArguments = eachCall(({ args }) => !objectIn(args) && 'arguments that are not a JSON object');

/** Every call has one result, straight after its message. */
export const answeredCalls: Rule = ({ turns }) => {
  let waiting: unknown[] = [];
  for (const { role, id, calls } of turns) {
    if (role !== 'tool' && waiting.length) break;
    if (role !== 'tool') waiting = calls.map((call) => call.id);
    else if (waiting.includes(id)) waiting.splice(waiting.indexOf(id), 1);
    else return 'a result without a call';
  }
  return waiting.length > 0 && 'a call without a result';
};
