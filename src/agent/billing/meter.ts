import type { RunContext } from '../../core/context.js';
import type { Model, ModelRequest, ModelResponse } from '../../core/model.js';
import { addUsage, noUsage, tokensOf, usageOfStep } from '../../core/usage.js';
import type { StepUsage, TokenCounts, Usage } from '../../core/usage.js';
import { toError } from '../../registry/failure.js';
import { isTraced, withSpan } from '../../tracing/index.js';
import { estimateRequest, estimateText } from '../estimate.js';
import type { AgentSettings, UsageListener } from '../settings.js';
import { costOf, type Prices } from './prices.js';

/** Who sets the prices of a run's requests, and who hears of them. */
export type Account = Pick<AgentSettings, 'prices' | 'onUsage'>;

/** A request that has been sent, and what has been heard of its reply. */
interface Sent {
  model: Model;
  request: ModelRequest;
  heard: string;
}

/** Counts what the requests of one model turn spend, whatever becomes of their replies. */
export class Meter {
  usage: Usage = noUsage;
  readonly listeners: UsageListener[] = [];
  /** The first that knows a model sets its price. */
  private readonly prices: Prices[] = [];
  private readonly underWay: Sent[] = [];
  private readonly reports: Promise<Error | undefined>[] = [];

  /** @param accounts Outermost first. A listener that several of them share hears of a request once. */
  constructor(
    private readonly ctx: RunContext,
    accounts: readonly Account[],
  ) {
    for (const { prices, onUsage } of accounts) {
      if (prices) this.prices.unshift(prices);
      if (onUsage && !this.listeners.includes(onUsage)) this.listeners.push(onUsage);
    }
  }

  /** Sends a request in a span of its own, and counts it. */
  async ask(model: Model, request: ModelRequest): Promise<ModelResponse> {
    const sent = { model, request, heard: '' };
    const onDiscarded = (counts?: TokenCounts) => {
      if (this.underWay.includes(sent)) this.discard(sent, counts);
    };
    this.underWay.push(sent);
    try {
      const respond = () => model.respond({ ...listenedTo(sent), onDiscarded });
      const response = await (isTraced() ? withSpan({ kind: 'model', model, request }, respond) : respond());
      if (this.settle(sent)) this.add(this.stepOf(model, response.usage, response.model), model, !!response.usage);
      return response;
    } catch (error) {
      if (this.settle(sent) && request.signal?.aborted) this.discard(sent);
      throw error;
    }
  }

  /** Whether a request to this model will have a cost. */
  knowsPriceOf(model: Model): boolean {
    return costOf(this.stepOf(model), model, this.prices) !== undefined;
  }

  /** Counts the requests that are still under way as cancelled. Gives a way to wait for the listeners, and their fault. */
  close(): Promise<Error | undefined> | undefined {
    for (const sent of this.underWay.splice(0)) this.discard(sent);
    return this.reports.length > 0 ? Promise.all(this.reports).then((faults) => faults.find(Boolean)) : undefined;
  }

  private settle(sent: Sent): boolean {
    const index = this.underWay.indexOf(sent);
    return index >= 0 && this.underWay.splice(index, 1).length > 0;
  }

  private discard(sent: Sent, counts?: TokenCounts): void {
    const step: StepUsage = { ...this.stepOf(sent.model, counts), discarded: true };
    if (!counts) step.estimate = { inputTokens: estimateRequest(sent.request), outputTokens: estimateText(sent.heard) };
    sent.heard = '';
    this.add(step, sent.model, true);
  }

  private stepOf({ provider, name }: Model, counts?: TokenCounts, responseModel?: string): StepUsage {
    const { agentName, iteration } = this.ctx;
    const step: StepUsage = { agentName, iteration, provider, model: name, ...tokensOf(counts) };
    if (responseModel) step.responseModel = responseModel;
    if (counts?.longCacheWriteTokens) step.longCacheWriteTokens = counts.longCacheWriteTokens;
    if (counts?.cost !== undefined) step.cost = counts.cost;
    return step;
  }

  private add(step: StepUsage, model: Model, canBePriced: boolean): void {
    try {
      const cost = canBePriced && this.prices.length > 0 ? costOf(step, model, this.prices) : undefined;
      if (cost !== undefined) step.cost = cost;
    } catch {
      // Counts that do not add up have no known price, and must not cost the run its reply.
    }
    this.usage = this.usage === noUsage ? usageOfStep(step) : addUsage(this.usage, usageOfStep(step));
    for (const listener of this.listeners) this.reports.push(this.report(listener, step));
  }

  private async report(listener: UsageListener, step: StepUsage): Promise<Error | undefined> {
    try {
      await listener({ ...step }, this.ctx);
      return undefined;
    } catch (error) {
      return toError(error);
    }
  }
}

/** A stream that is cut short brings no counts, so its length is all there is to go by. */
function listenedTo(sent: Sent): ModelRequest {
  const { onText, onReasoning, onArguments } = sent.request;
  if (!onText) return sent.request;
  return {
    ...sent.request,
    onText(text) {
      sent.heard += text;
      onText(text);
    },
    onReasoning:
      onReasoning &&
      ((text) => {
        sent.heard += text;
        onReasoning(text);
      }),
    onArguments:
      onArguments &&
      ((delta) => {
        sent.heard += delta.text;
        onArguments(delta);
      }),
  };
}
