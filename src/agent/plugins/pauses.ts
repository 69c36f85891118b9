import type { Attempt } from '../../core/call-options.js';
import { editOf, refuses, type Decision, type PendingCall } from '../../core/decision.js';
import { digestOf } from '../../core/ids.js';
import type { JsonObject } from '../../core/json.js';
import type { ToolFailure, ToolResult } from '../../core/tool.js';
import { withNote } from '../../registry/success.js';
import { denial } from '../../registry/decide.js';
import { fingerprint } from '../../schema/fingerprint.js';
import { editNote } from '../edit-note.js';
import {
  EARLIER_STEPS,
  decisionOn,
  nestedIn,
  nestedPause,
  showsWaits,
  type Decisions,
  type Pause,
} from '../loop/loop.js';
import type { Plugin, ToolOutcome } from '../plugin.js';
import { NestedWork, type Resolve, type Resolved } from './nested-work.js';
import { NestedWrites } from './nested-writes.js';

const ID_PREFIX = 'pending_';

/** It is worked out from the call that would run, so no change to a stored pause makes a decision fit another call. */
const idOf = (key: string, { name, arguments: args }: PendingCall): string =>
  ID_PREFIX + digestOf(key, name, fingerprint(args));

/** The ids of nested pending calls start with this, so a decision on one shows that the call around it was approved. */
const underOf = (id: string, edit: JsonObject | undefined): string =>
  `approved_${digestOf(id, fingerprint(edit ?? {}))}`;

/** What one attempt at a call was asked, and what the run's decisions answer. */
class Question {
  id?: string;
  edit?: JsonObject | undefined;

  constructor(
    readonly attempt: Attempt,
    readonly pause: Pause | undefined,
    private readonly decisions: Decisions,
  ) {}

  answer(pending: PendingCall): Decision | undefined {
    // Any further question is about some other call.
    if (this.id !== undefined) return undefined;
    const id = (this.id = idOf(this.attempt.options.idempotencyKey ?? '', pending));
    const decision = this.pause && (this.pause.under === undefined ? this.onCall(id, pending) : this.onNested(id));
    this.edit = editOf(decision);
    return decision;
  }

  private onCall(id: string, pending: PendingCall): Decision | undefined {
    const shown = this.pause?.pending[0];
    // In format 1 an id said nothing of its call.
    const isPlain = shown && !shown.id.includes(ID_PREFIX) && idOf('', shown) === idOf('', pending);
    return decisionOn(this.decisions, isPlain ? shown : { id });
  }

  private onNested(id: string): Decision | undefined {
    const { under = '', edit, pending = [] } = this.pause ?? {};
    const { tool, options } = this.attempt;
    const wasApproved = under === underOf(id, edit) || (!!tool?.agent && under === options.callId && !edit);
    const isDecided = pending.some(
      (call) => call.id.startsWith(`${under}/`) && decisionOn(this.decisions, call) !== undefined,
    );
    return wasApproved && isDecided ? { approved: true, arguments: edit } : undefined;
  }
}

/** A call that has done part of its work must not be reported as one that did not run. */
function stoppedPartWay(result: ToolFailure): ToolFailure {
  return { ...result, text: `${result.text.replaceAll(/(did|has) not run/g, 'did not go on')} ${EARLIER_STEPS}` };
}

/** What a method did before its pause. */
const earlierIn = (pause: Pause | undefined) =>
  pause && (pause.calls ?? pause.runs) && { calls: pause.calls, runs: pause.runs };

/** What becomes of a paused call that is not to start again. */
function withoutStarting(pause: Pause, decisions: Decisions, isHeld = false): Resolved | undefined {
  const given = pause.pending.map((call) => decisionOn(decisions, call));
  if (given.length > 0 && given.every((decision) => decision === undefined)) return { pause };
  const refusal = pause.under === undefined && refuses(given[0]) && denial(given[0] as Decision);
  if (refusal) return { result: earlierIn(pause) ? stoppedPartWay(refusal) : refusal };
  return isHeld ? { pause } : undefined;
}

/** Takes a call, at any depth, from where it last paused to its result or to its next pause. */
const resolve: Resolve = (attempt, pause, decisions, isShown) => {
  const { tool, args, options } = attempt;
  const unstarted = pause && withoutStarting(pause, decisions, options.dryRun);
  if (unstarted) return Promise.resolve(unstarted);

  const question = new Question(attempt, pause, decisions);
  const work = new NestedWork(tool, pause, decisions, resolve, isShown);
  const started = attempt.start(args, {
    ...options,
    approve: async (pending) => (await options.approve?.(pending)) ?? question.answer(pending),
    answer: async (pending) => (await options.answer?.(pending)) ?? question.answer(pending),
    nesting: work,
    plugins: work.plugins(options.plugins),
  });
  return started.then((result) =>
    // Work that a finished call has left behind is its own affair.
    work.isBusy && !result.ok
      ? work.settled().then(() => concluded(result, question, work, isShown))
      : concluded(result, question, work, isShown),
  );
};

function concluded(result: ToolResult, question: Question, work: NestedWork, isShown: boolean): Resolved {
  const { tool, options } = question.attempt;
  const earlier = earlierIn(question.pause);
  const usage = work.close();
  const { id, edit, pause } = question;
  if (work.waitsFor) {
    const under = id === undefined ? (options.callId ?? 'call') : underOf(id, edit);
    return { usage, pause: nestedPause(under, { ...work.record(), ...(edit && { edit }) }) };
  }
  if (!result.ok && result.pending && id) return { usage, pause: { ...earlier, pending: [{ ...result.pending, id }] } };
  if (!result.ok && earlier && !work.hasResumed) {
    return options.signal?.aborted ? { usage, pause } : { usage, result: stoppedPartWay(result) };
  }
  // A held call is judged when its turn comes, by the world that the calls before it leave.
  if (options.dryRun) return { usage };
  const nested = isShown && pause?.under !== undefined ? nestedIn({ ...work.record(), under: pause.under }) : undefined;
  if (!edit) return { usage, result, nested, edits: work.edits };
  return { usage, result, nested, edits: [editNote(tool?.name ?? '', edit), ...work.edits] };
}

function outcomeOf({ result, pause, usage, edits, nested }: Resolved, log: NestedWrites, error?: Error): ToolOutcome {
  const noted = log.close();
  if (pause && noted) return { result, pause: { ...pause, writes: [...noted] }, usage, error };
  const writes = noted && [...noted.values()];
  if (!result || !edits?.length) return { result, pause, usage, error, nested, writes };
  // The history holds the model's own arguments, which it would otherwise take for those that ran.
  return { result: withNote(result, edits.join('\n')), usage, error, nested, writes };
}

/** Turns a call that needs approval or an outside result into a pause, and applies the decision on resuming. */
export const pauses: Plugin = {
  name: 'pauses',
  tool(step, next) {
    const { run, agent, call, options } = step;
    let error: Error | undefined;
    const log = new NestedWrites(step);
    const tool = agent.tools.get(call.name);
    const args = call.arguments;
    const enter: Attempt['start'] = (_args, given) =>
      next({ ...step, options: given }).then((outcome) => {
        ({ error } = outcome);
        return outcome.result as ToolFailure;
      });
    const start: Attempt['start'] = (_args, given) => log.start({ tool, args, options: given, start: enter });
    const resolved = resolve({ tool, args, options, start }, step.pause, run.decisions, showsWaits(step.state));
    return resolved.then((end) => outcomeOf(end, log, error));
  },
};
