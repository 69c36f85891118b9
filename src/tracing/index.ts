import { spans } from '../core/spans.js';
import { openTelemetry } from './tracer.js';

export { configureTracing, type TracingOptions } from './content.js';
export { activeSpan, underSpan, type RemoteSpan } from './registered-sdk.js';
export { trace } from './trace.js';

spans.tracer = openTelemetry;
