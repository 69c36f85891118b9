import { type Dialect, type ToolRegistry, type ToolResult, renderTool } from '../index.js';
import { refusal } from '../registry/index.js';
import type { AdapterOptions } from './foreign-call.js';
import { toolsOnOffer } from './guidance.js';
import { Turn } from './turn.js';

/** The two halves of a loop of your own. */
export interface BareLoop<Definition, Response, Reply> {
  /** For the request's `tools`: those that are enabled for `options.context`. */
  tools: Definition[];
  /** Runs the calls in a response, and gives what to append to the history: nothing when the model has finished. */
  answer: (response: Response) => Promise<Reply[]>;
}

export interface BareCall {
  id: string;
  name: string;
  args: unknown;
}

export type Answered = BareCall & { result: ToolResult };

const CUT_OFF = 'Your reply was cut off, so this call did not run. Send it again, shorter or in parts.';

export async function definitionsOf<T>(tools: ToolRegistry, dialect: Dialect, options: AdapterOptions): Promise<T[]> {
  return (await toolsOnOffer(tools, options)).map((tool) => renderTool(tool, dialect) as T);
}

/** @param cutOff The last call of such a reply may look whole, even as `{}`, and still lack what was to come. */
export async function answerAll(
  tools: ToolRegistry,
  calls: readonly BareCall[],
  cutOff: boolean,
  options: AdapterOptions,
): Promise<Answered[]> {
  const turn = new Turn();
  let thrown: { error: unknown } | undefined;

  async function answer(call: BareCall): Promise<Answered> {
    if (thrown) throw thrown.error;
    if (cutOff && call === calls.at(-1)) return { ...call, result: refusal('output_truncated', CUT_OFF) };
    try {
      return { ...call, result: await tools.call(call.name, call.args, { ...options, callId: call.id }) };
    } catch (error) {
      // `onError: 'throw'` ends the run, so the calls that still wait must not start.
      thrown = { error };
      throw error;
    }
  }

  return Promise.all(calls.map((call) => turn.run(tools.get(call.name), () => answer(call))));
}

export const attachmentsOf = (result: ToolResult) => (result.ok && result.attachments) || [];
