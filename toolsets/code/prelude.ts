import { HAS, WATCH } from './watch.js';

// What runs inside QuickJS before a script. A script can spoil all of it, so no limit rests on it.

/**
 * A script that starts again after a pause must make the same calls, so chance comes from a seed, and time from the
 * host, with each answer. In between, the clock creeps as it is read, so that a loop which waits for it ends.
 */
const REPEATABLE = String.raw`(seed, start) => {
  let [a, b, c, d] = seed;
  const sfc32 = () => {
    const sum = (a + b + (d = (d + 1) | 0)) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + sum) | 0;
    return sum >>> 0;
  };
  Math.random = () => ((sfc32() >>> 5) * 2 ** 26 + (sfc32() >>> 6)) / 2 ** 53;

  let time = start, reads = 0;
  const RealDate = Date;
  const now = (RealDate.now = () => time + Math.floor(reads++ / 1000));
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (_, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [now()], target),
    apply: () => String(new RealDate(now())),
  });
  globalThis.performance = { now: () => now() - start };
  return (later) => void ([time, reads] = [Math.max(now(), later), 0]);
}`;

/** As in the tools' own results, an integer that a number would round is a string of its digits. */
const EXACT_PARSE = String.raw`(parse) => (json, reviver) => {
  const text = String(json);
  if (!/\d{16}/.test(text)) return parse(text, reviver);
  parse(text);
  let isInString = false;
  return parse(text.replace(/\\.|"|-?\d[\d.eE+-]*/g, (token) => {
    if (token === '"') isInString = !isInString;
    return isInString || !/^-?\d{16,}$/.test(token) || Number.isSafeInteger(+token) ? token : '"' + token + '"';
  }), reviver);
}`;

/** Builds a script's globals. Strings cross as JSON, which carries NUL and half characters. */
export const PRELUDE = String.raw`(send, settings) => {
  const { parse, stringify } = JSON;
  const { code, fields, names, help, seed, time } = parse(settings);
  const plain = (_key, value) => {
    if (typeof value === 'bigint' || (typeof value === 'number' && !isFinite(value))) return String(value);
    if (value instanceof Map) return [...value.keys()].some((key) => typeof key === 'object') ? [...value] : Object.fromEntries(value);
    if (value instanceof Set) return [...value];
    if (value instanceof Promise) return '[a promise: await it]';
    return value instanceof Error ? String(value) : value;
  };
  const show = (value) => (typeof value === 'object' && !(value instanceof Error) ? stringify(value, plain) : String(value));
  const post = (type, text, name = '') => send(type, stringify(text), name);

  const setTime = (${REPEATABLE})(seed, time);
  (${WATCH})(code, fields, (field, holder) => post('missed', stringify(holder), field));
  JSON.parse = (${EXACT_PARSE})(parse);

  const waiting = new Map();
  const call = (name) => (args, ...extra) => new Promise((resolve, reject) => {
    if (extra.length > 0 || (args != null && typeof args !== 'object')) {
      throw new TypeError('tools.' + name + ' takes one object of named arguments');
    }
    // Made now, so that its stack has the line of the call.
    const error = new Error();
    let type = 'call';
    const text = stringify(args ?? {}, (key, value) => {
      if (value === undefined || value !== value || (typeof value === 'string' && /undefined|NaN/.test(value))) type = 'call with a hole';
      return plain(key, value);
    });
    waiting.set(post(type, text, name), { resolve, reject, error });
  });
  const known = Object.fromEntries(names.map((name) => [name, call(name)]));
  globalThis.tools = new Proxy(known, {
    get: (_, name) => (typeof name !== 'string' || ${HAS}(name, known) || name === 'then' || name === 'toJSON' ? known[name] : call(name)),
  });
  globalThis.help = (...wanted) =>
    help.filter(([name]) => wanted.length === 0 || wanted.flat().some((word) => name.includes(word))).map(([, text]) => text).join('\n');
  let logFull;
  const log = (...values) => void (logFull ||= post('log', values.map(show).join(' ') + '\n'));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, table: log };

  const fail = (error) => {
    const line = error instanceof Error && /script\.js:(\d+)/.exec(error.stack)?.[1];
    post('threw', show(error) + (line ? ' (line ' + line + ')' : ''));
  };
  return {
    fail,
    follow: (script) => script.then((end) => end.value).then((value) => post('returned', value === undefined ? '' : value === '' ? '""' : show(value))).catch(fail),
    answer(reply) {
      const { id, time, value, error: message } = Object.setPrototypeOf(parse(reply), null);
      const { resolve, reject, error } = waiting.get(id);
      waiting.delete(id);
      if (time) setTime(time);
      if (message === undefined) resolve(value);
      else reject(Object.assign(error, { message, partial: value }));
    },
  };
}`;
