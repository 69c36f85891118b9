import { AsyncLocalStorage } from 'node:async_hooks';
import type { Context, ContextManager, Span, SpanOptions, TracerProvider } from '@opentelemetry/api';

// All 1.x copies of @opentelemetry/api in a process meet under these two symbols. Going there directly leaves nothing
// to load or bundle, and works with an application's older copy, whose SDK a newer copy would silently ignore.
const REGISTRY = Symbol.for('opentelemetry.js.api.1');
const ACTIVE_SPAN = Symbol.for('OpenTelemetry Context Key SPAN');

export interface Sdk {
  trace: TracerProvider;
  context?: Pick<ContextManager, 'active' | 'with'>;
}

/** Looked up for every span, so an SDK may be registered, or shut down, at any time. */
export function registeredSdk(): Sdk | undefined {
  const registry = (globalThis as { [REGISTRY]?: Partial<Sdk> })[REGISTRY];
  return registry?.trace && (registry as Sdk);
}

/** Starts a child of the active span, and makes it the active one for `work`. */
export function inSpan<T>(sdk: Sdk, name: string, options: SpanOptions, work: (span: Span) => T): T {
  const parent = sdk.context?.active() ?? ownContexts.getStore() ?? contextOf(new Map());
  const span = sdk.trace.getTracer('toolwright').startSpan(name, options, parent);
  const context = parent.setValue(ACTIVE_SPAN, span);
  return sdk.context ? sdk.context.with(context, work, undefined, span) : ownContexts.run(context, work, span);
}

/** Keeps a run's spans in one trace when a provider is registered without a context manager. */
const ownContexts = new AsyncLocalStorage<Context>();

function contextOf(values: ReadonlyMap<symbol, unknown>): Context {
  const setValue = (key: symbol, value?: unknown) => contextOf(new Map(values).set(key, value));
  return { getValue: (key) => values.get(key), setValue, deleteValue: (key) => setValue(key) };
}
