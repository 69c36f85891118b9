// Both programs are text rather than files, so that they run the same from source, from either build and under test
// runners.

/**
 * Runs inside QuickJS, before the script, and builds its globals. A script can spoil all of this, so no limit rests on
 * it. Strings cross as JSON, which carries NUL and half characters.
 */
const PRELUDE = String.raw`(send, names, help) => {
  const { parse, stringify } = JSON;
  const plain = (_key, value) => {
    if (typeof value === 'bigint' || (typeof value === 'number' && !isFinite(value))) return String(value);
    if (value instanceof Map) return [...value.keys()].some((key) => typeof key === 'object') ? [...value] : Object.fromEntries(value);
    if (value instanceof Set) return [...value];
    if (value instanceof Promise) return '[a promise: await it]';
    return value instanceof Error ? String(value) : value;
  };
  const show = (value) => (typeof value === 'object' && !(value instanceof Error) ? stringify(value, plain) : String(value));
  const post = (type, text, name = '') => send(type, stringify(text), name);

  const waiting = new Map();
  const call = (name) => (args, ...extra) => new Promise((resolve, reject) => {
    if (extra.length > 0 || (args != null && typeof args !== 'object')) {
      throw new TypeError('tools.' + name + ' takes one object of named arguments');
    }
    // Made now, so that its stack has the line of the call.
    const error = new Error();
    waiting.set(post('call', stringify(args ?? {}, plain), name), { resolve, reject, error });
  });
  const known = Object.fromEntries(parse(names).map((name) => [name, call(name)]));
  globalThis.tools = new Proxy(known, {
    get: (_, name) => (typeof name !== 'string' || name in known || name === 'then' || name === 'toJSON' ? known[name] : call(name)),
  });
  globalThis.help = () => help;
  let logFull;
  const log = (...values) => void (logFull ||= post('log', values.map(show).join(' ') + '\n'));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log, table: log };

  const fail = (error) => {
    const line = /script\.js:(\d+)/.exec(error?.stack)?.[1];
    post('threw', show(error) + (line ? ' (line ' + line + ')' : ''));
  };
  return {
    fail,
    follow: (script) => script.then((end) => end.value).then((value) => post('returned', value === undefined ? '' : value === '' ? '""' : show(value))).catch(fail),
    answer(reply) {
      const { id, value, error: message } = parse(reply);
      const { resolve, reject, error } = waiting.get(id);
      waiting.delete(id);
      if (message === undefined) resolve(value);
      else reject(Object.assign(error, { message, partial: value }));
    },
  };
}`;

/** Runs in a worker thread. Each script gets a WebAssembly instance of its own, in a memory that cannot outgrow the limit. */
export const WORKER = `
  const { parentPort, workerData: enginePath } = require('node:worker_threads');
  const load = require('node:module').createRequire(enginePath);
  const { RELEASE_SYNC, newQuickJSWASMModuleFromVariant, newVariant } = load(enginePath);
  const wasm = require('node:fs').readFileSync(load.resolve('@jitl/quickjs-wasmfile-release-sync/wasm'));
  const wasmModule = new WebAssembly.Module(wasm);
  const PAGE = 65536, FIRST_PAGES = 256, TOP_LEVEL_AWAIT = 128, STACK_BYTES = 1 << 20;
  let answer;

  async function start({ code, names, help, maxMemoryBytes, maxLength, maxCalls, maxArgumentsLength }) {
    const maximum = Math.min(Math.max(Math.floor(maxMemoryBytes / PAGE), FIRST_PAGES), 32768);
    const wasmMemory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum });
    let exhausted = false;
    wasmMemory.grow = (pages) => {
      exhausted = true;
      const before = WebAssembly.Memory.prototype.grow.call(wasmMemory, pages);
      exhausted = false;
      return before;
    };
    const engine = await newQuickJSWASMModuleFromVariant(newVariant(RELEASE_SYNC, { wasmModule, wasmMemory }));
    const vm = engine.newContext();
    vm.runtime.setMaxStackSize(STACK_BYTES);

    let calls = 0, answers = 0, logged = 0, ended = false;
    const post = (message) => parentPort.postMessage({ ...message, exhausted });
    const send = vm.newFunction('send', (...handles) => {
      const type = vm.getString(handles[0]);
      if (type === 'log' ? logged >= maxLength : calls > maxCalls) return vm.true;
      const text = String(JSON.parse(vm.getString(handles[1])));
      if (type === 'call') {
        post({ type, id: ++calls, name: vm.getString(handles[2]).slice(0, 100), text: text.slice(0, maxArgumentsLength) });
        return vm.newNumber(calls);
      }
      post({ type, text: text.slice(0, type === 'log' ? maxLength - logged : maxLength) });
      if (type === 'log') logged += text.length;
      else ended = true;
    });
    const invoke = (fn, ...args) => vm.unwrapResult(vm.callFunction(fn, vm.undefined, ...args));
    const prelude = vm.unwrapResult(vm.evalCode(${JSON.stringify(PRELUDE)}, 'prelude.js'));
    const guest = invoke(prelude, send, vm.newString(JSON.stringify(names)), vm.newString(help));

    function step(method, argument) {
      try {
        argument().consume((handle) => invoke(vm.getProp(guest, method), handle));
        vm.unwrapResult(vm.runtime.executePendingJobs());
        if (answers === calls) post({ type: 'idle', reusable: ended && wasmMemory.buffer.byteLength === FIRST_PAGES * PAGE });
      } catch (error) {
        post({ type: 'threw', text: error instanceof RangeError ? 'InternalError: stack overflow' : String(error.message).slice(0, 200) });
      }
    }
    answer = (reply) => {
      answers++;
      step('answer', () => vm.newString(reply));
    };

    // As a program, its last expression is its value. One that says "return" parses only as a function's body.
    let script = vm.evalCode(code, 'script.js', TOP_LEVEL_AWAIT);
    if (script.error) script = vm.evalCode('(async () => {' + code + '\\n})().then((value) => ({ value }))', 'script.js', 0);
    step(script.error ? 'fail' : 'follow', () => script.error ?? script.value);
  }

  parentPort.on('message', (message) => (typeof message === 'string' ? answer(message) : start(message)));`;
