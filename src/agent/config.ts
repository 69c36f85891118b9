import type { AnyContext } from '../core/tool.js';
import type { ModelChoice } from '../models/to-model.js';
import type { Conversation } from './conversations/conversation.js';
import type { ChatStart } from './conversations/in-control.js';
import type { StepEvent } from './loop/loop.js';
import type { Extensions } from './plugin.js';
import type { AgentSettings, Budget, UsageListener } from './settings.js';

/** What `new Agent` takes. */
export interface AgentConfig<Output = string, Context = unknown> extends AgentSettings<Output, Context>, Extensions {}

/** What holds for one `run`, `stream` or `resume`. */
export interface RunOptions<Context = unknown> {
  /** Becomes `ctx.context`. It is never stored, so give it again to `resume`. */
  context?: Context | undefined;
  /** The request of whoever asked, for `toolwright/nest` to authorise. It is never stored either. */
  request?: object | undefined;
  /**
   * The tool call that this run is made for. It takes that call's context, request, signal, restraints, budget and
   * trace. `null` says that it has nothing to do with the call that it happens to start in.
   */
  parent?: AnyContext | null | undefined;
  signal?: AbortSignal | undefined;
  /** Takes the place of the agent's model, and of those it hands off to. Give it again to `resume`. */
  model?: ModelChoice | undefined;
  /** Each limit takes the place of the agent's own. */
  budget?: Budget | undefined;
  /** Hears of each request of the run and of the agents inside it, however it ends. */
  onUsage?: UsageListener | undefined;
  /** The stored history that the run starts from and adds to. Give it again to `resume`. */
  conversation?: Conversation | undefined;
  /** The name of the agent that is in control at the start: this one, or one that its handoffs reach. */
  startWith?: string | undefined;
  /** @internal Set for a run that a chat page follows. */
  chat?: ChatStart | undefined;
  /** `false` promises an `output`: a run that would pause fails with `unexpected_pause` instead. */
  pause?: boolean | undefined;
  /** Follows a run without streaming it. */
  onEvent?: (event: StepEvent) => void;
}
