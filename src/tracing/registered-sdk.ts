import { AsyncLocalStorage } from 'node:async_hooks';
import type { Context, ContextManager, Span, SpanOptions, TracerProvider } from '@opentelemetry/api';

// All 1.x copies of @opentelemetry/api in a process meet under these two symbols. Going there directly leaves nothing
// to load or bundle, and works with an application's older copy, whose SDK a newer copy would silently ignore.
const REGISTRY = Symbol.for('opentelemetry.js.api.1');
const ACTIVE_SPAN = Symbol.for('OpenTelemetry Context Key SPAN');

/** @internal The package's declarations must not name OpenTelemetry, which an application may not have. */
export interface Sdk {
  trace: TracerProvider;
  context?: Pick<ContextManager, 'active' | 'with'>;
}

/** @internal Looked up for every span, so an SDK may be registered, or shut down, at any time. */
export function registeredSdk(): Sdk | undefined {
  const registry = (globalThis as { [REGISTRY]?: Partial<Sdk> })[REGISTRY];
  return registry?.trace && (registry as Sdk);
}

const activeContext = (sdk: Sdk): Context => sdk.context?.active() ?? ownContexts.getStore() ?? contextOf(new Map());

function withActive<T>(sdk: Sdk, parent: Context, span: Pick<Span, 'spanContext'>, work: () => T): T {
  const context = parent.setValue(ACTIVE_SPAN, span);
  return sdk.context ? sdk.context.with(context, work) : ownContexts.run(context, work);
}

/** @internal Starts a child of the active span, and makes it the active one for `work`. */
export function inSpan<T>(sdk: Sdk, name: string, options: SpanOptions, work: (span: Span) => T): T {
  const parent = activeContext(sdk);
  const span = sdk.trace.getTracer('toolwright').startSpan(name, options, parent);
  return withActive(sdk, parent, span, () => work(span));
}

/** What another process needs of a span to continue its trace. */
export interface RemoteSpan {
  traceId: string;
  spanId: string;
  traceFlags: number;
}

export function activeSpan(): RemoteSpan | undefined {
  const sdk = registeredSdk();
  const ids = sdk && (activeContext(sdk).getValue(ACTIVE_SPAN) as Span | undefined)?.spanContext();
  return ids && { traceId: ids.traceId, spanId: ids.spanId, traceFlags: ids.traceFlags };
}

/** Makes the spans that `work` starts children of a span in another process. */
export function underSpan<T>(remote: RemoteSpan, work: () => T): T {
  const sdk = registeredSdk();
  if (!sdk) return work();
  return withActive(sdk, activeContext(sdk), { spanContext: () => ({ ...remote, isRemote: true }) }, work);
}

/** Keeps a run's spans in one trace when a provider is registered without a context manager. */
const ownContexts = new AsyncLocalStorage<Context>();

function contextOf(values: ReadonlyMap<symbol, unknown>): Context {
  const setValue = (key: symbol, value?: unknown) => contextOf(new Map(values).set(key, value));
  return { getValue: (key) => values.get(key), setValue, deleteValue: (key) => setValue(key) };
}
