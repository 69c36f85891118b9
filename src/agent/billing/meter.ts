import type { RunContext } from '../../core/context.js';
import { newId } from '../../core/ids.js';
import { promiseOf } from '../../core/json.js';
import type { Model, ModelRequest, ModelResponse } from '../../core/model.js';
import { addUsage, noUsage, tokensOf, usageOfStep } from '../../core/usage.js';
import type { StepUsage, TokenCounts, Usage } from '../../core/usage.js';
import { toError } from '../../registry/failure.js';
import { isTraced, withSpan } from '../../tracing/index.js';
import { wholeText } from '../compaction/stand-ins.js';
import type { AgentSettings, UsageListener } from '../settings.js';
import { costOf, type Prices } from './prices.js';
import { Sent } from './sent.js';

/** Who sets the prices of a run's requests, and who hears of them. */
export interface Account extends Pick<AgentSettings, 'prices' | 'onUsage'> {
  /** Is told when either fails, since that must end more than the agent that it failed in. */
  onFault?: (error: Error) => void;
}

/** Counts what the requests of one model turn spend, whatever becomes of their replies. */
export class Meter {
  usage: Usage = noUsage;
  readonly listeners: UsageListener[] = [];
  /** Each may throw, to stop a request from being sent. */
  readonly checks: ((model: Model) => void)[] = [];
  /** The first that knows a model sets its price. */
  private readonly prices: Prices[] = [];
  private readonly underWay: Sent[] = [];
  private readonly reports: Promise<Error | undefined>[] = [];
  /** The model whose request has just failed, if another stands behind it. */
  private failed: Model | undefined;

  /** @param accounts Outermost first. A listener that several of them share hears of a request once. */
  constructor(
    private readonly ctx: RunContext,
    private readonly accounts: readonly Account[],
  ) {
    for (const { prices, onUsage } of accounts) {
      if (prices) this.prices.unshift(prices);
      if (onUsage && !this.listeners.includes(onUsage)) this.listeners.push(onUsage);
    }
  }

  /**
   * Sends a request in a span of its own, and counts it.
   * @param purpose Of a request that is not the turn itself, such as `'summary'`.
   */
  ask(model: Model, request: ModelRequest, purpose?: string): Promise<ModelResponse> {
    return promiseOf(() => {
      this.check(model);
      const sent = new Sent(model, request);
      return isTraced() ? this.sendInSpan(sent, purpose) : this.send(sent);
    });
  }

  /** Whether a request to this model will have a cost. */
  knowsPriceOf(model: Model): boolean {
    return costOf(this.stepOf(model), model, this.prices) !== undefined;
  }

  /** Counts the requests that are still under way as cancelled. Gives a way to wait for the listeners, and their fault. */
  close(): Promise<Error | undefined> | undefined {
    for (const sent of this.underWay.splice(0)) this.add(sent, undefined, true);
    return this.reports.length > 0 ? Promise.all(this.reports).then((faults) => faults.find(Boolean)) : undefined;
  }

  private sendInSpan(sent: Sent, purpose: string | undefined): Promise<ModelResponse> {
    const { model, request } = sent;
    const { failed, ctx } = this;
    this.failed = undefined;
    // A request that overflowed goes to the same model again, which a plugin may have wrapped anew.
    const isSame =
      failed?.name === model.name && failed.provider === model.provider && failed.baseURL === model.baseURL;
    const fallbackFor = isSame ? undefined : failed?.name;
    const priceOf = (counts: TokenCounts, name?: string) =>
      costOf(this.stepOf(model, counts, name), model, this.prices);
    const start = { model, request, agentName: ctx.agentName, purpose, fallbackFor };
    return withSpan({ kind: 'model', ...start, bill: { steps: sent.steps, priceOf } }, () => this.send(sent));
  }

  private async send(sent: Sent): Promise<ModelResponse> {
    const { model, request } = sent;
    const ending = (isDiscarded: boolean) => (counts?: TokenCounts) => {
      if (this.underWay.includes(sent)) this.add(sent, counts, isDiscarded);
      this.check(model);
    };
    const onCounts = (counts: TokenCounts) => void (sent.counts = counts);
    this.underWay.push(sent);
    try {
      const response = await model.respond({
        ...sent.listenedTo(),
        onDiscarded: ending(true),
        onContinued: ending(false),
        onCounts,
      });
      if (!response.usage) sent.text = wholeText(response.message);
      if (this.settle(sent)) this.add(sent, response.usage, false, response.model);
      return response;
    } catch (error) {
      if (this.settle(sent) && request.signal?.aborted) this.add(sent, undefined, true);
      if (request.hasFallback) this.failed = model;
      throw error;
    }
  }

  private settle(sent: Sent): boolean {
    const index = this.underWay.indexOf(sent);
    return index >= 0 && this.underWay.splice(index, 1).length > 0;
  }

  private check(model: Model): void {
    for (const check of this.checks) check(model);
  }

  private stepOf({ provider, name }: Model, counts?: TokenCounts, responseModel?: string): StepUsage {
    const { agentName, iteration } = this.ctx;
    const { inputTokens, outputTokens, totalTokens, cachedTokens, cacheWriteTokens, reasoningTokens } =
      tokensOf(counts);
    const step: StepUsage = {
      id: newId('step'),
      agentName,
      iteration,
      provider,
      model: name,
      inputTokens,
      outputTokens,
      totalTokens,
      cachedTokens,
      cacheWriteTokens,
      reasoningTokens,
    };
    if (responseModel) step.responseModel = responseModel;
    if (counts?.longCacheWriteTokens) step.longCacheWriteTokens = counts.longCacheWriteTokens;
    if (counts?.cost !== undefined) step.cost = counts.cost;
    return step;
  }

  private add(sent: Sent, given: TokenCounts | undefined, isDiscarded: boolean, responseModel?: string): void {
    const counts = (sent.counts = given ?? sent.counts);
    const step = this.stepOf(sent.model, counts, responseModel);
    const estimate = isDiscarded || !counts ? sent.uncounted() : undefined;
    sent.counts = undefined;
    sent.text = '';
    if (isDiscarded) step.discarded = true;
    if (estimate) step.estimate = estimate;
    if (this.prices.length > 0) this.report(() => this.price(step, sent.model, !!counts));
    sent.steps.push(step);
    this.usage = this.usage === noUsage ? usageOfStep(step) : addUsage(this.usage, usageOfStep(step));
    for (const listener of this.listeners) this.report(() => listener({ ...step }, this.ctx));
  }

  private price(step: StepUsage, model: Model, isCounted: boolean): void {
    const { estimate, responseModel } = step;
    const cost = isCounted ? costOf(step, model, this.prices) : undefined;
    if (cost !== undefined) step.cost = cost;
    const guess = estimate && costOf(this.stepOf(model, estimate, responseModel), model, this.prices);
    if (estimate && guess !== undefined) estimate.cost = guess;
  }

  /** Starts at once. A fault in the application's code ends the run, but must not cost it the reply. */
  private report(work: () => unknown): void {
    const reported = new Promise((resolve) => resolve(work())).then(
      () => undefined,
      (thrown: unknown) => {
        const error = toError(thrown);
        for (const { onFault } of this.accounts) onFault?.(error);
        return error;
      },
    );
    this.reports.push(reported);
  }
}
