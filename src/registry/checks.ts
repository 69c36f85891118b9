import type { CallOptions } from '../core/call-options.js';
import { editOf } from '../core/decision.js';
import { andThen, type MaybePromise } from '../core/json.js';
import { removeSecrets } from '../core/secrets.js';
import type { AnyContext, Invocation, Tool, ToolFailure, ToolGuard, ToolResult } from '../core/tool.js';
import { objectionOf } from '../core/verdict.js';
import { formatIssues } from '../schema/issues.js';
import { bindCall, judge } from './bind-call.js';
import { Interruption } from './deadline.js';
import { pendingOf, stillPending, withheld } from './decide.js';
import { asInput, faultInEdit } from './edit.js';
import { describeError, failure, refusal, toError } from './failure.js';
import { resultOf } from './result.js';

/** What the stages before execution need of their call. */
export interface Site {
  readonly tool: Tool;
  readonly ctx: AnyContext;
  readonly options: CallOptions;
  judging: ToolGuard | undefined;
  /** Applies the call's time limit and cancellation. */
  wait<T>(work: T | PromiseLike<T>, timeoutMs?: number): MaybePromise<T>;
}

/** Validates and authorises one set of arguments. */
export function admit(site: Site, args: unknown): MaybePromise<Invocation | ToolFailure> {
  const { tool, ctx, options } = site;
  const isGuarded = !!(tool.authorise ?? tool.guards ?? options.guards);
  const isJudged = isGuarded || !!tool.needsApproval || !!tool.external;
  return andThen(site.wait(bindCall(tool, args, ctx, isJudged)), (bound): MaybePromise<Invocation | ToolFailure> => {
    if (!bound.issues) return isGuarded ? authorise(site, bound.value) : bound.value;
    const faults = formatIssues(bound.issues, 'arguments');
    return refusal('invalid_arguments', `${tool.name} did not run. Fix these arguments and call it again:\n${faults}`);
  });
}

async function authorise(site: Site, call: Invocation): Promise<Invocation | ToolFailure> {
  const { tool, options } = site;
  try {
    for (const guard of new Set([tool.authorise, ...(tool.guards ?? []), ...(options.guards ?? [])])) {
      if (!guard || options.exempt?.includes(guard)) continue;
      site.judging = guard;
      // Nest's guards read a request's body, which is JSON.
      const shown =
        guard === tool.authorise && call.gaps
          ? { ...call, gaps: call.gaps.filter(({ cause }) => cause !== 'built') }
          : call;
      const reason = objectionOf(await site.wait(judge(shown, guard)));
      if (reason === undefined) continue;
      return refusal('forbidden', `You are not allowed to make this call to ${tool.name}. ${reason}`.trimEnd());
    }
    return call;
  } catch (thrown) {
    if (thrown instanceof Interruption) throw thrown;
    return failure(toError(thrown), describeError(toError(thrown), options.maskErrors));
  } finally {
    site.judging = undefined;
  }
}

export async function approve(site: Site, call: Invocation): Promise<Invocation | ToolFailure> {
  const { needsApproval } = site.tool;
  if (typeof needsApproval === 'function') {
    const isNeeded: unknown = await site.wait(judge(call, ({ args, ctx }) => needsApproval(args, ctx)));
    if (isNeeded === false) return call;
  }
  const pending = pendingOf(call, 'approval');
  // A person's time to decide is not the tool's time to run.
  const decision = await site.wait(site.options.approve?.(pending), Infinity);
  const edit = editOf(decision);
  if (!edit) return withheld(pending, decision) ?? call;
  const edited = await admit(site, asInput(edit, call));
  if ('ok' in edited) return stillPending(edited, pending, edited.text);
  const fault = faultInEdit(edit, edited);
  if (fault) return stillPending(refusal('invalid_arguments', fault), pending, fault);
  site.options.onEdit?.(removeSecrets(JSON.stringify(edit)));
  return edited;
}

export async function fromOutside(site: Site, call: Invocation): Promise<ToolResult> {
  const pending = pendingOf(call, 'external');
  const decision = await site.wait(site.options.answer?.(pending), Infinity);
  const value = (decision as { result?: unknown } | undefined)?.result;
  const refused = withheld(pending, decision);
  if (refused) return refused;
  const result = await resultOf(site.tool, value, (work) => site.wait(work));
  // Whoever gave the result is told the problem, and may be a stranger's page.
  return result.ok ? result : stillPending(result, pending, describeError(result.error, site.options.maskErrors));
}
