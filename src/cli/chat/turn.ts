import { type AnyAgent, type Decision, type Message, RunError, type RunEvent, type RunResult } from '../../index.js';
import { callerOf } from '../read-input.js';
import { EXIT, errorColors, note, printJson } from '../terminal/output.js';
import { INTERRUPTED, askDecision, interruptible } from '../terminal/prompts.js';
import { describeFailure, showFailure } from '../terminal/run-command.js';
import type { Transcript } from './transcript.js';

export interface Chat {
  agent: AnyAgent;
  context: unknown;
  transcript: Transcript;
  json?: boolean;
}

/** Answers one question, asking for approvals on the way, and gives the history to go on from. */
export async function takeTurn(
  chat: Chat,
  history: Message[],
  question: string,
): Promise<[Message[], exitCode: number]> {
  const { agent, context, transcript } = chat;
  const cancel = new AbortController();
  const options = { ...callerOf(context), signal: cancel.signal };
  const follow = (events: AsyncIterable<RunEvent<unknown>>) =>
    interruptible(
      () => showAll(events, transcript),
      () => cancel.abort(),
    );

  try {
    let result = await follow(agent.stream([...history, { role: 'user', content: question }], options));
    while (result.status === 'paused') {
      const decisions: Record<string, Decision> = {};
      for (const call of result.pending) {
        const decision = !cancel.signal.aborted && (await askDecision(call));
        if (decision === INTERRUPTED) cancel.abort();
        decisions[call.id] = decision !== INTERRUPTED && decision;
      }
      // A cancelled turn resumes too, so that its history has a result for every call.
      result = await follow(agent.resumeStream(result.state, decisions, options));
    }
    return [result.messages, EXIT.ok];
  } catch (error) {
    transcript.settle();
    if (chat.json) printJson({ type: 'error', ...describeFailure(error) }, 0);
    if (cancel.signal.aborted) note(errorColors.dim('Cancelled.\n'));
    else showFailure(error);
    // The model must know of tools that ran. A question that came to nothing is forgotten.
    const messages = RunError.of(error)?.messages ?? [];
    const ranTools = messages.slice(history.length).some(({ role }) => role === 'tool');
    return [ranTools ? messages : history, cancel.signal.aborted ? EXIT.interrupted : EXIT.failed];
  }
}

async function showAll(events: AsyncIterable<RunEvent<unknown>>, transcript: Transcript): Promise<RunResult<unknown>> {
  let result: RunResult<unknown> | undefined;
  transcript.wait();
  for await (const event of events) {
    transcript.show(event);
    if (event.type === 'done') result = event.result;
    else transcript.wait();
  }
  return result as RunResult<unknown>;
}
