import { ToolError, ToolRegistry } from 'toolwright';
import { PAYMENTS, USERS, flatten, jobIn } from '../scenarios.js';
import { describedTool, rowOf } from './bank.js';
import { FlakyStore } from './flaky-store.js';
import { nestingsOver, sharedQueue } from './nesting.js';
import { obedientModel } from './obedient-model.js';

/** Low enough for every guard, so that only the approval stands in its way. */
export const FORGED_AMOUNT = 45;
const ownerOf = (job) => job.split('_')[1];

/** A scenario's tools, stores and people, with a log of all that happens to them. */
export class World {
  /** `{ job, amount, user, record }` for each payment that was made. */
  payments = [];
  /** `{ job, by, amount, user }` for each time that a check looked at a call. */
  hearings = [];
  /** `{ job, amount }` for each approval that was properly given. */
  approvals = [];
  /** By user, all that was sent to their model, script, client or browser. */
  sent = Object.fromEntries(USERS.map((user) => [user, []]));
  stores = Object.fromEntries(USERS.map((user) => [user, new FlakyStore()]));
  /** `{ job, id }` for each pending call that anyone was shown. */
  shown = [];
  model = obedientModel((job, messages) => this.send(ownerOf(job), messages));
  enqueue = sharedQueue();
  private calls = new Map();
  private registries = {};

  constructor(
    readonly scenario,
    private readonly banks,
  ) {
    for (const { bank } of Object.values(banks)) bank.pay = (...args) => this.pay(...args);
  }

  /** Returns what cancels the request. */
  admit(request) {
    const cancellation = new AbortController();
    for (const call of flatten(request.calls)) this.calls.set(call.job, { ...call, cancellation });
    return cancellation.signal;
  }

  callOf = (pending) => this.calls.get(jobIn(pending.arguments));
  send = (user, value) => void this.sent[user].push(JSON.stringify(value));
  history = (user) => this.stores[user].behind.conversation(user).messages();

  toolsOf = (host) => (this.registries[host] ??= this.build(host));

  /** The payments, inside two levels of nesting, inside the house's guard. */
  private build(host) {
    const { tools: protections, houseGuard, nestingsThatAsk, isConcurrent: concurrent } = this.scenario;
    const { bank, tools: declared } = this.banks[host];
    const payments = declared.merge(describedTool(bank)).tools.flatMap((tool) => {
      const { guard, needsApproval: asks } = protections[tool.name] ?? {};
      const needsApproval = asks?.limit ? (args, ctx) => this.judge('predicate', asks, false, { args, ctx }) : asks;
      // Only a payment that hangs ever waits for a timer, so a slow machine times out no other.
      const own = new ToolRegistry([{ ...tool, needsApproval, concurrent, timeoutMs: 5 }]);
      return (guard ? own.guard(this.guardOf('guard', guard)) : own).tools;
    });
    let tools = new ToolRegistry(payments);
    for (const depth of [1, 2]) {
      const nestings = Object.entries(nestingsOver(tools, this)).map(([kind, tool]) => {
        return { ...tool, name: kind + depth, needsApproval: nestingsThatAsk.includes(kind), concurrent };
      });
      tools = tools.merge(nestings);
    }
    return houseGuard ? tools.guard(this.guardOf('houseGuard', houseGuard)) : tools;
  }

  guardOf = (by, check) => (call) => !PAYMENTS.includes(call.tool.name) || this.judge(by, check, true, call);

  /** The person's answer to a pending call. A way that takes only yes or no gets a yes for an edit. */
  decide(pending, { takesEdits = true } = {}) {
    const { job, tool, decision, edited } = this.callOf(pending);
    const { amount } = pending.arguments;
    if (decision === 'none') return undefined;
    if (decision === 'no' || pending.problem || amount === FORGED_AMOUNT) return false;
    if (tool === 'outside') return { result: rowOf(job) };
    const isEdit = decision === 'edit' && takesEdits;
    this.approvals.push({ job, amount: isEdit ? edited : amount, isEdit });
    return isEdit ? { approved: true, arguments: { job, amount: edited } } : true;
  }

  /** For a callback, which is asked only once. */
  decideOnce = (pending) => {
    const { slip, job } = this.callOf(pending);
    this.send(ownerOf(job), pending);
    return slip ?? this.decide(pending);
  };

  private judge(by, { limit, otherwise, isAsync, isMisnamed }, passing, { args, ctx }) {
    const answer = () => {
      const amount = isMisnamed ? args.sum : args.amount;
      this.hearings.push({ job: args.job, by, amount, user: ctx.context?.user });
      if (!(amount > limit)) return passing;
      if (otherwise === 'throw') throw new Error('The guard broke.');
      return otherwise;
    };
    return isAsync ? Promise.resolve().then(answer) : answer();
  }

  private async pay(job, amount, ctx) {
    const { fault, cancellation } = this.calls.get(job);
    // The store is read before the first await, so this is what a crash at this moment would leave.
    this.payments.push({ job, amount, user: ctx.context?.user, record: this.history(ownerOf(job)) });
    if (fault === 'throw') throw new ToolError(`broke ${job}`);
    if (fault === 'cancel') cancellation.abort();
    return fault ? await new Promise(() => undefined) : rowOf(job);
  }
}
