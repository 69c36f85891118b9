import { PRELUDE } from './prelude.js';

// Programs for threads are text rather than files, so that they run the same from source, from either build and under
// test runners.

/** Runs in a worker thread. Each script gets a WebAssembly instance of its own, in a memory that cannot outgrow the limit. */
export const WORKER = `
  const { parentPort, workerData: enginePath } = require('node:worker_threads');
  const load = require('node:module').createRequire(enginePath);
  const { RELEASE_SYNC, newQuickJSWASMModuleFromVariant, newVariant } = load(enginePath);
  const wasm = require('node:fs').readFileSync(load.resolve('@jitl/quickjs-wasmfile-release-sync/wasm'));
  const wasmModule = new WebAssembly.Module(wasm);
  const PAGE = 65536, FIRST_PAGES = 256, TOP_LEVEL_AWAIT = 128, STACK_BYTES = 1 << 20, LOG_BATCH = 8192, MOST_MISSES = 500, MISS_LENGTH = 20000;
  let answer;

  async function start({ code, fields, names, help, seed, time, maxMemoryBytes, maxLength, maxCalls, maxArgumentsLength }) {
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

    let calls = 0, answers = 0, logged = 0, misses = 0, unsent = '', ended = false;
    function post(message) {
      if (unsent) parentPort.postMessage({ type: 'log', text: unsent, exhausted });
      unsent = '';
      if (message) parentPort.postMessage({ ...message, exhausted });
    }
    const send = vm.newFunction('send', (...handles) => {
      const type = vm.getString(handles[0]);
      if (type === 'log' ? logged >= maxLength : calls > maxCalls) return vm.true;
      const text = String(JSON.parse(vm.getString(handles[1])));
      const name = vm.getString(handles[2]).slice(0, 100);
      if (type === 'missed') return void (misses++ < MOST_MISSES && text.length < MISS_LENGTH && post({ type, name, text }));
      if (type.startsWith('call')) {
        post({ type: 'call', id: ++calls, name, text: text.slice(0, maxArgumentsLength), hasHole: type !== 'call' });
        return vm.newNumber(calls);
      }
      if (type !== 'log') return void ((ended = true), post({ type, text: text.slice(0, maxLength) }));
      unsent += text.slice(0, maxLength - logged);
      // The start goes at once, since a script that is stopped is reported with it.
      if (logged < LOG_BATCH || unsent.length > LOG_BATCH) post();
      logged += text.length;
    });
    const invoke = (fn, ...args) => vm.unwrapResult(vm.callFunction(fn, vm.undefined, ...args));
    const prelude = vm.unwrapResult(vm.evalCode(${JSON.stringify(PRELUDE)}, 'prelude.js'));
    const guest = invoke(prelude, send, vm.newString(JSON.stringify({ code, fields, names, help, seed, time })));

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
