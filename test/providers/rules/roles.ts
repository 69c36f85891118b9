import { each, eachTurn, words, withoutSystem, type Rule } from './rule.js';

export const neverAfter = (earlier: string, later: string) =>
  eachTurn(
    ({ role }, at, { turns }) => role === later && turns[at - 1]?.role === earlier && `${later} after ${earlier}`,
  );
export const systemFirst = eachTurn(
  ({ role }, at) => role === 'system' && at > 0 && 'a system message that is not first',
);
export const endsWithInput: Rule = ({ turns }) =>
  !/user|tool/.test(turns.at(-1)!.role) && 'the last role is not user or tool';
export const callsFollowInput = each(({ turns }) => withoutSystem(turns))(
  ({ calls }, at, { turns }) =>
    calls.length > 0 && !/user|tool/.test(withoutSystem(turns)[at - 1]?.role ?? '') && 'calls that follow no input',
);
export const contentOrCalls = eachTurn(
  ({ role, raw, calls }) => (raw.content ?? null) === null && !calls.length && `${role} message with null content`,
);
export const noEmpty = (roles: string) =>
  eachTurn(
    ({ role, texts, media, calls }) =>
      words(roles).includes(role) && !texts.join('') && !media.length && !calls.length && `an empty ${role} message`,
  );
export const noBlankText = eachTurn(
  ({ role, texts, calls, raw }) =>
    role !== 'tool' &&
    !(calls.length && raw.content === '') &&
    texts.some((text) => !text.trim()) &&
    'a text block of white space',
);
