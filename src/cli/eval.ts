import { type AnyAgent, type RunOptions, ToolRegistry, ToolwrightError } from '../index.js';
import { chooseAgent } from './choose-agent.js';
import { type EvalCase, readCases } from './eval/cases.js';
import { firstTurn } from './eval/first-turn.js';
import { judge } from './eval/judge.js';
import { type Outcome, showReport, summarise } from './eval/report.js';
import { onlyReading, wholeRun } from './eval/whole-run.js';
import { type LoadedModule, loadModule } from './load-module.js';
import type { ContextOptions, JsonOptions, ModelOptions, ModuleOptions } from './options.js';
import { readContext } from './read-input.js';
import { EXIT, printJson } from './terminal/output.js';
import { progressBar } from './terminal/progress.js';
import { describeFailure } from './terminal/run-command.js';

export interface EvalOptions extends ModuleOptions, ModelOptions, ContextOptions, JsonOptions {
  repeat: number;
  concurrency: number;
  /** The least share of right cases that passes, in percent. */
  min: number;
  /** Whole runs may use tools that are not `readOnly`. */
  allowWrites?: boolean;
}

/** So many in a row mean a wrong key, name or address rather than bad luck. */
const MOST_ERRORS_IN_A_ROW = 3;

/** `toolwright eval`. */
export async function runEval(module: string, file: string, options: EvalOptions): Promise<number> {
  const context = readContext(options);
  const { loaded, unbuilt } = await load(module, options);
  const agent = chooseAgent(loaded, options);
  const cases = readCases(file, agent.tools).flatMap((it) => Array<EvalCase>(options.repeat).fill(it));
  if (unbuilt && cases.some(({ ending }) => ending)) throw unbuilt;
  const runner = options.allowWrites ? agent : onlyReading(agent);

  const cancel = new AbortController();
  const { signal } = cancel;
  process.on('SIGINT', () => cancel.abort());
  const bar = progressBar(cases.length);
  const outcomes: Outcome[] = [];
  const queue = cases.entries();
  let [right, errorsInARow] = [0, 0];
  const work = async () => {
    for (const [index, evalCase] of queue) {
      const outcome = await attempt(evalCase.ending ? runner : agent, evalCase, {
        context: evalCase.context ?? context,
        signal,
      });
      if (signal.aborted) return;
      outcomes[index] = outcome;
      if (outcome.rightAnswer ?? outcome.rightArguments) right++;
      bar.advance(`${right} right`);
      errorsInARow = outcome.error === undefined ? 0 : errorsInARow + 1;
      if (errorsInARow >= MOST_ERRORS_IN_A_ROW) return;
    }
  };
  await Promise.all(Array.from({ length: Math.min(options.concurrency, cases.length) }, work));
  bar.end();

  const report = summarise(agent.model.name, outcomes.filter(Boolean), cases.length);
  if (options.json) printJson(report);
  else showReport(report);
  if (signal.aborted) return EXIT.interrupted;
  if (report.notJudged > 0) return EXIT.unusable;
  return right * 100 >= options.min * cases.length ? EXIT.ok : EXIT.failed;
}

/** A class that cannot be built still shows its tools, which is enough to judge calls. It has no guidance to give. */
async function load(module: string, options: EvalOptions): Promise<{ loaded: LoadedModule; unbuilt?: Error }> {
  try {
    return { loaded: await loadModule(module, options) };
  } catch (error) {
    if (!(error instanceof ToolwrightError && error.code === 'constructor_needs_arguments')) throw error;
    const described = await loadModule(module, { ...options, describeOnly: true });
    const tools = new ToolRegistry(described.tools.tools.map((tool) => ({ ...tool, guidance: undefined })));
    return { loaded: { ...described, tools }, unbuilt: error };
  }
}

async function attempt(agent: AnyAgent, evalCase: EvalCase, options: RunOptions): Promise<Outcome> {
  const { place, id, question, calls: expected, ending } = evalCase;
  try {
    if (ending) return { place, id, question, expected, ending, ...(await wholeRun(agent, evalCase, ending, options)) };
    const { message, tokens } = await firstTurn(agent, evalCase, options);
    const { toolCalls = [], content: text } = message;
    const calls = toolCalls.map(({ name, arguments: args }) => ({ name, arguments: args }));
    return { place, id, question, expected, calls, text, tokens, ...(await judge(expected, toolCalls, agent.tools)) };
  } catch (error) {
    return { place, id, question, expected, ending, error: describeFailure(error).message };
  }
}
