export { configureTracing, type TracingOptions } from './content.js';
export type { Operation, Operations, Tracer } from './operations.js';
export { activeSpan, underSpan, type RemoteSpan } from './registered-sdk.js';
export { trace } from './trace.js';
export { isTraced, observeSpans, withSpan } from './tracer.js';
