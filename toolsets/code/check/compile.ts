import { once } from 'node:events';
import { dirname } from 'node:path';
import { locatePackage } from '../../../src/core/locate-package.js';
import { untilAborted } from '../../../src/core/abort.js';
import { nearest, nearestTool } from '../../../src/core/nearest.js';
import { ToolwrightError, type ToolSpec } from '../../../src/index.js';
import { Spares, Thread } from '../../spares.js';
import { declareTools } from '../declarations.js';
import { CALL_DIRECTLY, ScriptError } from '../report.js';
import type { Reads } from './list-reads.js';
import { CHECKER } from './program.js';

/** The schema generator's own TypeScript. */
const compilerPath = () => locatePackage('typescript', dirname(locatePackage('typescript-json-schema')));

const TIMEOUT_MS = 15_000;
const HEAP_MB = 512;
/** Starting it takes a second, and a model may think for minutes between scripts. */
const IDLE_MS = 10 * 60_000;

/** A script as JavaScript. */
export interface Compiled {
  code: string;
  /** For each of its lines, the line that the model wrote. */
  lines: number[];
  reads: Reads;
}

interface Mistake {
  line: number;
  problem: string;
  name?: string;
  choices?: string[];
}

type Reply = Compiled | { mistakes: Mistake[] } | { syntaxError: string };

const spares = new Spares<Thread>(1, IDLE_MS);
/** Scripts take turns, since a compiler for each would cost far more than the wait. */
let lastTurn: Promise<unknown> = Promise.resolve();

const refusal = (code: string, message: string) => new ScriptError(code, message, []);

async function ask(job: object): Promise<Reply> {
  let thread: Thread | undefined;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const resourceLimits = { maxOldGenerationSizeMb: HEAP_MB };
    thread = spares.take() ?? new Thread(CHECKER, { workerData: compilerPath(), resourceLimits });
    thread.postMessage(job);
    const [reply] = (await once(thread, 'message', { signal })) as [Reply];
    spares.keep(thread);
    return reply;
  } catch (cause) {
    void thread?.close();
    if (signal.aborted || (cause as { code?: string }).code === 'ERR_WORKER_OUT_OF_MEMORY')
      throw refusal('code_error', 'The script did not run: it is too complex to check. Write it with simpler types.');
    const message = 'CodeTools: the type checker failed. typescript-json-schema must be installed, not bundled.';
    throw new ToolwrightError('code_sandbox_failed', message, { cause });
  }
}

/** Only the tools that a script names are written out, so a thousand cost little more than ten. */
function declarationsFor(code: string, tools: readonly ToolSpec[]): string {
  const words = new Set([...(code.match(/\w+/g) ?? []), ...(code.match(/[\w-]+/g) ?? [])]);
  return declareTools(tools.filter(({ name }) => words.has(name)));
}

function describe({ line, problem, name, choices = [] }: Mistake, tools: readonly ToolSpec[]): string {
  const isTool = problem.startsWith('there is no tool');
  const guess =
    name &&
    (isTool
      ? nearestTool(
          name,
          tools.map((tool) => tool.name),
        )
      : nearest(name, choices));
  return `Line ${line}: ${problem}.${guess ? ` Did you mean "${guess}"?` : ''}${isTool ? CALL_DIRECTLY : ''}`;
}

/** Removes a script's types. With `tools`, it first checks the script against theirs, and throws at a mistake. */
export async function compile(
  code: string,
  tools: readonly ToolSpec[] | undefined,
  signal: AbortSignal,
): Promise<Compiled> {
  // One that calls no tool can do no harm, and its own failure says more.
  const checks = !!tools && code.includes('tools');
  const job = { code, checks, declarations: checks ? declarationsFor(code, tools) : '' };
  const turn = lastTurn.then(() => (signal.throwIfAborted(), ask(job)));
  lastTurn = turn.catch(() => undefined);
  const reply = await untilAborted(turn, signal);
  if ('syntaxError' in reply) throw refusal('code_error', `The script did not run: SyntaxError: ${reply.syntaxError}`);
  if ('code' in reply) return reply;
  const mistakes = new Set(reply.mistakes.map((mistake) => describe(mistake, tools ?? [])));
  throw refusal('code_mistake', ['The script did not run. Correct it, and run it again:', ...mistakes].join('\n'));
}
