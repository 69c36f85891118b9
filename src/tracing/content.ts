import type { ContentPart, Message } from '../core/message.js';
import { redact } from '../core/secrets.js';
import { shared } from '../core/shared.js';

/** What spans record, as given to `configureTracing`. */
export interface TracingOptions {
  /**
   * Puts instructions, messages, arguments, results and error messages on spans. Off by default, unless
   * `OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT` is `true`.
   */
  recordContent?: boolean;
}

const settings = shared<TracingOptions>('tracing', () => ({}));

/**
 * Sets what spans record, for the whole process. Spans themselves need no set-up beyond an OpenTelemetry SDK.
 *
 * @example
 * configureTracing({ recordContent: process.env.NODE_ENV !== 'production' });
 */
export function configureTracing(options: TracingOptions): void {
  settings.recordContent = options.recordContent;
}

export function recordsContent(): boolean {
  const asked: unknown =
    settings.recordContent ?? process.env.OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT?.toLowerCase() === 'true';
  return asked === true;
}

/** Each string is redacted before it is escaped, since escaping would hide a secret from the search. */
export function toAttribute(value: unknown): string | undefined {
  if (typeof value === 'string') return redact(value);
  try {
    return JSON.stringify(value, (_key, item: unknown) => (typeof item === 'string' ? redact(item) : item));
  } catch {
    // Arguments given as a value may hold a cycle or a BigInt, which the pipeline reports.
    return undefined;
  }
}

/** Text with a very long number stays text, since parsing might round it. */
export function parsedIfJson(text: unknown): unknown {
  try {
    return typeof text === 'string' && !/\d{16}/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

/** A message as the GenAI conventions have it. Providers' own fields are left out. */
export function conventional(message: Message): object {
  return { role: message.role, parts: partsOf(message) };
}

function partsOf(message: Message): object[] {
  if (message.role === 'tool') return [{ type: 'tool_call_response', id: message.callId, response: message.content }];
  const { content } = message;
  if (typeof content !== 'string') return content.map(partOf);
  const calls = (message.role === 'assistant' && message.toolCalls) || [];
  return [
    ...(content ? [{ type: 'text', content }] : []),
    ...calls.map((call) => ({
      type: 'tool_call',
      id: call.id,
      name: call.name,
      arguments: parsedIfJson(call.arguments),
    })),
  ];
}

/** An attachment's bytes would outgrow what collectors accept, so only its kind is kept. */
function partOf(part: ContentPart): object {
  if (part.type === 'text') return { type: 'text', content: part.text };
  const inline = /^data:([^;,]*)/.exec(part.url);
  if (inline) return { type: 'blob', modality: part.type, mime_type: inline[1], content: '' };
  return { type: 'uri', modality: part.type, uri: part.url };
}
