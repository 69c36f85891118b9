import type { Attributes, Span, SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { untilAborted } from '../core/abort.js';
import { messageOf } from '../core/errors.js';
import { redact, removeSecrets } from '../core/secrets.js';
import { shared } from '../core/shared.js';
import { recordsContent } from './content.js';
import { conventions, type Convention } from './conventions.js';
import type { Operation, SpanIds, Tracer } from './operations.js';
import { inSpan, registeredSdk, type Sdk } from './registered-sdk.js';

/* eslint-disable @typescript-eslint/no-unsafe-enum-assignment -- naming the members would load the package. */
const INTERNAL: SpanKind.INTERNAL = 0;
const CLIENT: SpanKind.CLIENT = 2;
const ERROR: SpanStatusCode.ERROR = 2;
/* eslint-enable @typescript-eslint/no-unsafe-enum-assignment */
const NO_TRACE_ID = '0'.repeat(32);

const observers = shared('span observers', (): ((next: Tracer) => Tracer)[] => []);

/** Lets a tool such as the inspector see every span, whichever copy of the package makes it. */
export function observeSpans(observer: (next: Tracer) => Tracer): void {
  observers.push(observer);
}

const openTelemetry: Tracer = (operation, work) => {
  const sdk = registeredSdk();
  return sdk ? traced(sdk, operation, work) : work();
};

/** Reports to the application's OpenTelemetry SDK. Without one, it only does the work. */
export const withSpan: Tracer = (operation, work) =>
  observers.reduce((next, observer) => observer(next), openTelemetry)(operation, work);

export const isTraced = (): boolean => observers.length > 0 || !!registeredSdk();

function traced<End>(sdk: Sdk, start: Operation, work: (ids?: SpanIds) => Promise<End>): Promise<End> {
  const convention = conventions[start.kind] as Convention<Operation, End>;
  const options = { kind: convention.client ? CLIENT : INTERNAL, attributes: cleaned(convention.atStart?.(start)) };
  return inSpan(sdk, removeSecrets(convention.name(start)), options, async (span) => {
    const ids = span.spanContext();
    const withContent = span.isRecording() && recordsContent();
    let end: End | undefined;
    try {
      // A run does not wait for a model that ignores its signal, so neither does the span.
      const signal = start.kind === 'model' ? start.request.signal : undefined;
      end = await untilAborted(work(ids.traceId === NO_TRACE_ID ? undefined : ids), signal);
      span.setAttributes(cleaned(convention.atEnd?.(end, start)));
      const error = convention.errorOf?.(end);
      if (error) markFailed(span, error, withContent);
      return end;
    } catch (error) {
      markFailed(span, error, withContent);
      throw error;
    } finally {
      span.setAttributes(cleaned(convention.atClose?.(start)));
      if (withContent) span.setAttributes(cleaned(convention.content?.(start, end)));
      span.end();
    }
  });
}

/** An error's message and stack often quote content, so by default a span gets only its code or class. */
function markFailed(span: Span, error: unknown, withContent: boolean): void {
  const { code, name } = Object(error) as { code?: unknown; name?: unknown };
  const type = [code, name].find((label) => typeof label === 'string' && /^[\w.-]{1,64}$/.test(label)) ?? '_OTHER';
  span.setAttributes(cleaned({ 'error.type': type as string }));
  span.setStatus({ code: ERROR, message: withContent ? redact(messageOf(error)) : undefined });
}

function cleaned(attributes: Attributes = {}): Attributes {
  const kept: Attributes = {};
  for (const key in attributes) {
    const value = attributes[key];
    if (value !== undefined) kept[key] = typeof value === 'string' ? removeSecrets(value) : value;
  }
  return kept;
}
