import { ToolError, ToolwrightError } from '../core/errors.js';
import { andThen, isPromise, type MaybePromise } from '../core/json.js';
import type { AnyContext, Checked, Invocation, Issue, Tool } from '../core/tool.js';
import { formatIssues } from '../schema/issues.js';
import { shapeOf } from '../schema/shape.js';
import { describeUnknownRead } from '../schema/unknown-read.js';
import { MUST_BE_GIVEN } from './binder.js';
import { parseArguments } from './parse-arguments.js';
import { toJson } from './to-json.js';
import { Watch } from './watch.js';

const mustBeGiven = (path: Issue['path']): Issue => ({ path, message: MUST_BE_GIVEN });

/**
 * Parses, normalises and validates a call's arguments.
 *
 * @param isJudged A guard, a predicate or a person will see them, so they are read back from what the function gets.
 */
export function bindCall(
  tool: Tool,
  args: unknown,
  ctx: AnyContext,
  isJudged: boolean,
): MaybePromise<Checked<Invocation>> {
  const parsed = parseArguments(args);
  if (parsed.issues) return parsed;
  return andThen(tool.bind(parsed.value, ctx), (bound) => {
    if (bound.issues) return bound;
    const { args: given, parameters, asJudged } = bound.value;
    if (!isJudged || !asJudged) return { value: { tool, ctx, args: given, parameters } };
    const mayWait = !!tool.needsApproval || !!tool.external;
    return andThen(asJudged(mayWait), (judged): Checked<Invocation> => {
      if (judged.issues) return judged;
      const { args, gaps } = judged.value;
      // A person reads all of the arguments.
      const unseen = mayWait ? gaps.filter(({ cause }) => cause === 'default') : [];
      if (unseen.length > 0) return { issues: unseen.map(({ path }) => mustBeGiven(path)) };
      return { value: { tool, ctx, args, given, parameters, ...(gaps.length > 0 && { gaps }) } };
    });
  });
}

/** A call as one check sees it. It has getters, so that a check which reads no argument costs no copy. */
class Shown {
  readonly #hearing: Hearing;
  readonly tool: Tool;
  readonly ctx: AnyContext;
  declare readonly args: Invocation['args'];
  declare readonly parameters: unknown[];

  /** Defined on each instance, so that it can be spread. */
  static readonly #GETTERS = {
    args: {
      enumerable: true,
      get(this: Shown) {
        return this.#hearing.args();
      },
    },
    parameters: {
      enumerable: true,
      get(this: Shown) {
        return this.#hearing.parameters();
      },
    },
  };

  constructor(hearing: Hearing, { tool, ctx }: Invocation) {
    [this.#hearing, this.tool, this.ctx] = [hearing, tool, ctx];
    Object.defineProperty(this, 'args', Shown.#GETTERS.args);
    Object.defineProperty(this, 'parameters', Shown.#GETTERS.parameters);
  }
}

/** What one check does with a call. */
class Hearing {
  #watch?: Watch;
  #parametersBefore?: string;
  #isOver = false;

  constructor(private readonly call: Invocation) {}

  /** Throws if the check's answer rests on anything but what will run. */
  close(): void {
    this.#isOver = true;
    const { origin, name } = this.call.tool;
    const watch = this.#watch;
    const isChanged =
      !!watch?.end().isChanged || (this.#parametersBefore !== undefined && this.#parametersBefore !== this.#snapshot());
    if (watch?.unknown) {
      const { path, holder } = watch.unknown;
      throw new ToolwrightError(
        'unknown_argument',
        `${origin} did not run: a check ${describeUnknownRead(path, holder)}`,
      );
    }
    if (watch?.wanted.size) {
      const faults = formatIssues(Array.from(watch.wanted, mustBeGiven), 'arguments');
      throw new ToolError(`${name} did not run. Fix these arguments and call it again:\n${faults}`, {
        code: 'invalid_arguments',
      });
    }
    if (!isChanged) return;
    const remedy = 'A check may only allow or refuse. Copy what it needs to sort or change.';
    throw new ToolwrightError('arguments_changed', `${origin} did not run: a check changed its arguments. ${remedy}`);
  }

  args(): Invocation['args'] {
    const { args, tool, gaps } = this.call;
    if (this.#watch) return this.#watch.args;
    this.#watch = new Watch(args, shapeOf(tool.inputSchema), gaps);
    if (gaps?.some(({ cause }) => cause === 'built')) this.parameters();
    if (this.#isOver) this.#watch.end();
    return this.#watch.args;
  }

  /** These may be instances with private state, which cannot be copied, so they are compared afterwards. */
  parameters(): unknown[] {
    this.#parametersBefore ??= this.#snapshot();
    return this.call.parameters;
  }

  #snapshot(): string {
    const { parameters, ctx } = this.call;
    return JSON.stringify(toJson(parameters.filter((parameter) => parameter !== ctx)));
  }
}

/**
 * Shows a call to one guard or predicate. Whatever that answers, this throws if it read a name that the tool does not
 * have or a value that is not known yet, or if it changed the arguments.
 */
export function judge<T>(call: Invocation, check: (call: Invocation) => MaybePromise<T>): MaybePromise<T> {
  const hearing = new Hearing(call);
  let answer: MaybePromise<T>;
  try {
    answer = check(new Shown(hearing, call));
  } catch (error) {
    hearing.close();
    throw error;
  }
  if (isPromise(answer)) return Promise.resolve(answer).finally(() => hearing.close());
  hearing.close();
  return answer;
}
