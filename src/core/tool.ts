import type { RunContext, ToolContext } from './context.js';
import type { PendingCall } from './decision.js';
import type { Constructor, Json, JsonObject, JsonSchema, MaybePromise } from './json.js';
import type { Attachment } from './message.js';
import type { Verdict } from './verdict.js';

/** What a model is shown of a tool. */
export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  /** An object schema in canonical form: 2020-12, with `$ref` only for recursion. Shared, so never change it. */
  readonly inputSchema: JsonSchema;
  readonly outputSchema?: JsonSchema;
  /** @internal What an SDK says that it gives. Scripts are told, but no MCP client, which would hold the API to it. */
  readonly expectedOutput?: JsonSchema | undefined;
  /** `false` opts out of a provider's strict mode, which is otherwise on wherever the schema can be said in it. */
  readonly strict?: boolean;
}

/** One fault in a value. */
export interface Issue {
  path: readonly (string | number)[];
  /** Reads on from the path: "must be at least 3 characters long". */
  message: string;
}

export type Checked<T> = { value: T; issues?: undefined } | { issues: Issue[] };

/* eslint-disable @typescript-eslint/no-explicit-any -- a decorator cannot infer these, and callers annotate them. */
export type AnyContext = ToolContext<any>;
export type AnyArguments = any;
/* eslint-enable @typescript-eslint/no-explicit-any */

/** How a tool's calls are scheduled, protected and reported. */
export interface ToolPolicy {
  /** It changes nothing, so it may run beside other reads, start early and be retried. */
  readOnly?: boolean;
  /** Repeating a call with the same `ctx.idempotencyKey` has no further effect. */
  idempotent?: boolean;
  /** It may run beside its neighbours although it writes. */
  concurrent?: boolean;
  /**
   * It has no effect but through calls made with `{ parent: ctx }`. One of those may then pause the run, after which
   * the method starts again, and the calls that had finished give their recorded results.
   */
  resumable?: boolean;
  /** The method only declares arguments and a result. A call pauses the run until someone gives that result. */
  external?: boolean;
  /** Tool search never hides it. */
  alwaysShown?: boolean;
  /** A minute by default; `Infinity` for no limit. */
  timeoutMs?: number | undefined;
  /** The most characters of a result that the model reads; 50,000 by default. */
  maxResultLength?: number;
  /** Paths left out of the result, beyond what its type leaves out: `'owner.email'`. `*` stands for any key. */
  omit?: readonly string[];
  /** A predicate receives the values that the method will get. Only `false` waives the approval. */
  needsApproval?: boolean | ((args: AnyArguments, ctx: AnyContext) => MaybePromise<boolean>);
  /** A disabled tool is neither listed nor callable. */
  enabled?: boolean | ((ctx: AnyContext) => MaybePromise<boolean>);
  /** Words a failure for the model. `'throw'` ends the run with the original error. */
  onError?: 'throw' | ((error: Error, ctx: AnyContext) => MaybePromise<string>);
}

/** A place in a call's arguments whose JSON has no value to judge, or only stands for it. */
export interface Gap {
  path: Issue['path'];
  /** The function will fill it with a default of its own, a transform has taken it away, or it was built as `value`. */
  cause: 'default' | 'transform' | 'built';
  value?: unknown;
}

/** The values that a function will get, as JSON. */
export interface Judged {
  args: JsonObject;
  gaps: Gap[];
}

/** Valid arguments, and the parameters built from them. */
export interface Bound extends Pick<Invocation, 'args' | 'parameters'> {
  /** Reads the arguments back from what was built. With `mayWait`, they must be the same when they are bound again. */
  asJudged?: (mayWait: boolean) => MaybePromise<Checked<Judged>>;
}

/** A call whose arguments are valid. */
export interface Invocation {
  readonly tool: Tool;
  /** The arguments as JSON. For a call that is guarded or may need approval, what the function will get: a check sees dates and the like as they were built. */
  readonly args: JsonObject;
  /** For such a call, the normalised JSON that they were built from. */
  readonly given?: JsonObject;
  readonly gaps?: readonly Gap[];
  /** What the tool's function receives, with DTO instances, dates, injected values and the context in place. */
  readonly parameters: unknown[];
  readonly ctx: AnyContext;
}

/** Runs before approval, and allows the call only by returning `true`. It refuses with `false`, a reason or a throw. */
export type ToolGuard = (call: Invocation) => MaybePromise<Verdict>;

/** Wraps the execution of an approved call. `next` gives the tool's return value, or throws its error. */
export type ToolMiddleware = (call: Invocation, next: () => Promise<unknown>) => unknown;

/** What the source puts on a method for Nest: so many guards, and metadata under these keys. */
export interface RouteMarks {
  guards: number;
  keys: string[];
}

/** The method behind a tool. */
export interface MethodSource {
  instance: object;
  method: string;
  toolset: Constructor;
  /** The classes that define the method, nearest first. */
  declaredIn: readonly Constructor[];
  /** The functions that other decorators have since replaced, with whatever metadata was put on them. */
  replaced?: readonly object[];
  marks?: RouteMarks | undefined;
}

/** A tool is plain data and functions, so `{ ...tool, timeoutMs: 5000 }` is a tool too. */
export interface Tool extends ToolSpec, Readonly<ToolPolicy> {
  /** Where it was declared, for messages: `Class.method`, or a function tool's name. */
  readonly origin: string;
  readonly source?: MethodSource;
  /** The agent that it runs, if `asTool` made it. */
  readonly agent?: { readonly name: string };
  /** How to use its toolset. The tools of one toolset share it. */
  readonly guidance?: Guidance;
  /** A line to follow the description of another tool, when tool search finds that one. */
  readonly annotate?: (other: ToolSpec) => string;
  /** Judge its calls, and the calls nested in them. */
  readonly guards?: readonly ToolGuard[];
  /** Judges its own calls alone, before `guards` do. */
  readonly authorise?: ToolGuard;
  /** The fields that may leave. Unlike `outputSchema`, it is there even when a part of the type cannot be said exactly. */
  readonly returnType?: JsonSchema;
  /** Its method was compiled with no generated schemas, so nothing says which fields may leave. */
  readonly lacksReturnType?: true;
  /** Outermost first. */
  readonly middleware?: readonly ToolMiddleware[];
  /** Normalises and validates parsed JSON, and builds the function's parameters. */
  bind(args: Json, ctx: AnyContext): MaybePromise<Checked<Bound>>;
  execute(call: Invocation): unknown;
  /** Checks a return value against a declared output schema, and gives what may leave of it. */
  checkOutput?(value: unknown): MaybePromise<Checked<unknown>>;
}

/** A call that ran. `value` is for the application, and `text` for the model. */
export interface ToolSuccess {
  ok: true;
  /** What the tool returned, with every field. */
  value: unknown;
  /** Read it with `dataOf`. */
  readonly data?: Json;
  /** The tool gave only a part, or not all of its value could be read, so even `dataOf` gives only a part. */
  incomplete?: true;
  /** What the model reads. */
  text: string;
  attachments?: Attachment[];
}

/** A call that was refused or that failed. `error` is for the application, and `text` for the model. */
export interface ToolFailure {
  ok: false;
  /** The original error, or a `ToolError` with a code when the pipeline itself refused the call. */
  error: Error;
  /** What the model reads. */
  text: string;
  /** Set when the call did not run because nobody has approved it yet. */
  pending?: PendingCall;
}

/** The outcome of a call. Check `ok` to tell which. */
export type ToolResult = ToolSuccess | ToolFailure;

/** What decides, beside the context, whether someone may be given guidance. */
export interface Reader {
  /** Their request, under `toolwright/nest`. */
  request?: object | undefined;
  guards?: readonly ToolGuard[] | undefined;
  /** Something may refuse or change their calls one by one: a guard, a guardrail, an approver or middleware. */
  isRestricted?: boolean | undefined;
  signal?: AbortSignal | undefined;
}

/**
 * Gives what a model should know to use a toolset well. `tools` are those of its tools that are on offer. The same
 * reader and tools should be given the same text.
 */
export type Guidance = (ctx: RunContext, tools: readonly Tool[], reader: Reader) => MaybePromise<string>;
