// What a server's error means. Statuses alone mislead: a bad image can be a 500, and an empty account a 400.
import { isRecord } from '../core/json.js';
import type { FailureCode, FailureDetails } from './failure-details.js';
import { overflowIn } from './overflow.js';

/** An error's body, out of its wrappers. */
export interface ServerError {
  /** For people. */
  message: string;
  /** Its codes and types. */
  kind: string;
  fields: Record<string, unknown>;
}

/** Generous, so that a key is never cut in two before it is masked. */
export const quote = (text: string): string => text.slice(0, 6000).trim();

function parsed(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

/** Gemini wraps its error in an array, vLLM does not wrap it at all, and OpenRouter puts another's inside its own. */
export function readServerError(body: unknown, depth = 0): ServerError {
  const [outer] = [parsed(body)].flat();
  const fields = isRecord(outer) && isRecord(outer.error) ? outer.error : outer;
  if (!isRecord(fields)) return { message: typeof body === 'string' ? quote(body) : '', kind: '', fields: {} };
  const said = fields.message ?? fields.error ?? fields.detail ?? fields;
  const message = quote(typeof said === 'string' ? said : JSON.stringify(said));
  const kind = [fields.code, fields.type, fields.status].join(' ');
  const { raw, provider_name: provider } = isRecord(fields.metadata) ? fields.metadata : ({} as ServerError['fields']);
  if (!raw || depth > 2) return { message, kind, fields };
  const inner = readServerError(raw, depth + 1);
  return {
    message: `${message}${typeof provider === 'string' ? ` (${provider})` : ''}: ${inner.message}`,
    kind: `${kind} ${inner.kind}`,
    fields: { ...fields, ...inner.fields },
  };
}

const anyOf = (...wordings: string[]) => new RegExp(wordings.join('|').replaceAll('…', '.{0,40}?'), 'i');

const NO_CREDIT = anyOf(
  'insufficient[_ ](quota|balance|credits?|funds)|billing_(hard_limit|not_active|error)|credit balance is too low',
  "(n't have any|all available|out of|no more) credits|credits are depleted|spend(ing)?[_ ](limit|cap)",
  'specified (workspace )?API usage limits|key limit exceeded|budget(_| has been )exceeded',
);
const BAD_KEY = anyOf('API key not valid|(incorrect|invalid|pass a valid)[_ ]API[_ ]key|authentication_error');
const RATE_LIMIT = anyOf('rate[_ ]limit|throttl|too[_ ]many[_ ]requests|resource_exhausted|tokens per (min|day)');
/** One request is larger than a whole minute's allowance, so no wait will let it through. */
const NEVER_FITS = anyOf('request too large');
const OVERLOADED = anyOf('overloaded|over[_ ]capacity|capacity[_ ]exceeded');
const UNREAD_CALL = anyOf(
  'tool_use_failed|output_parse_failed|tool call validation failed|failed to call a function',
  '(error parsing|failed to parse) tool call|failed to parse input at pos|now finding less tool calls',
  'output that does not match the expected…format|XML syntax error on line|tokens remaining in message header',
  'malformed_function_call|invalid sequence as part of ToolUse',
);
const BAD_ATTACHMENT = anyOf(
  '(invalid|unsupported|empty|download)_(base64_)?(image|file)|image_(file_)?(too_|parse_|not_found|content_policy)',
  '\\b(invalid|unsupported|corrupt(ed)?|unknown) (base64 )?(image|file|pdf|audio|media|mime)',
  '(unable to|failed to|could not|cannot) (download|fetch|load|process|decode|identify|retrieve)(?! model)…\\b(image|file|media|url)',
  '(error|timeout) while downloading|cannot fetch content from',
  "(not|n't|found that) support…\\b(image|vision|audio|pdf|file|multimodal)|not a multimodal model",
  '(?<![\\w-])(image|image_url|vision|audio|pdf)s?(?![\\w-])…(not supported|only supported|exceeds?|too large|not valid|does not match)',
  'unknown variant `(image_url|file|input_audio)`|(image|document)\\.source|at most \\d+ image',
);

const MS_PER_UNIT: Record<string, number> = { h: 3_600_000, m: 60_000, s: 1000 };

/** Gemini gives a delay as a detail, and OpenAI, Azure and Groq in a sentence, which is all that a stream has. */
function delayIn({ message, fields: { details } }: ServerError): number | undefined {
  const detail = [details].flat().find((entry) => isRecord(entry) && typeof entry.retryDelay === 'string');
  const sentence = /(?:retry|try again) (?:in|after) ((?:\d[\d.]{0,15} ?(?:ms|h|m|s))+)/i.exec(message)?.[1];
  // The detail is rounded down to a second, and the sentence is not.
  const delays = [(detail as { retryDelay?: string } | undefined)?.retryDelay, sentence].flatMap((text) => {
    const parts = [...(text?.toLowerCase().matchAll(/(\d{1,9}(?:\.\d+)?) ?(ms|h|m|s)/g) ?? [])];
    const delay = parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (MS_PER_UNIT[unit] ?? 1), 0);
    return parts.length > 0 ? [delay] : [];
  });
  return delays.length > 0 ? Math.max(...delays) : undefined;
}

function faultOf({ message, fields: { failed_generation: written } }: ServerError): string {
  if (!written) return message;
  const reason = message.replace(/ ?Please adjust your prompt.*/s, '');
  return `${reason} The call was: ${quote(typeof written === 'string' ? written : JSON.stringify(written))}`;
}

/** The names of tools and fields, and the copy of the request that some validators add: the user's words. */
const ECHOED = /'[\w.[\]-]+'|properties[.[]\S+|['"]input['"]:.*/gs;

/** The order matters: a limit on tokens per minute, or on an image's size, can read like a prompt that is too long. */
export function meaningOf(status: number, error: ServerError): FailureDetails & { code: FailureCode } {
  const words = `${error.kind} ${error.message.replace(ECHOED, '')}`;
  if (status !== 429 && UNREAD_CALL.test(words)) return { code: 'model_request_refused', fault: faultOf(error) };
  if (status === 402 || NO_CREDIT.test(words)) return { code: 'model_rate_limited' };
  if (status === 429 || RATE_LIMIT.test(words)) {
    return { code: 'model_rate_limited', retryable: !NEVER_FITS.test(words), retryAfterMs: delayIn(error) };
  }
  if (status === 401 || BAD_KEY.test(words)) return { code: 'model_unauthorized' };
  // OpenRouter's moderation also answers 403.
  if (status === 403) return { code: /flagged/.test(words) ? 'model_request_refused' : 'model_unauthorized' };
  if (BAD_ATTACHMENT.test(words)) return { code: 'model_request_refused', facts: { attachmentRefused: true } };
  if (status === 404) return { code: 'model_not_found' };
  if (status === 408) return { code: 'model_timeout', retryable: true };
  const { n_ctx, n_prompt_tokens } = error.fields;
  const overflow = overflowIn(`${error.kind} ${error.message} ${JSON.stringify({ n_ctx, n_prompt_tokens })}`);
  if (overflow || status === 413) return { code: 'model_context_exceeded', facts: overflow };
  if (status >= 500 || OVERLOADED.test(words)) {
    return { code: 'model_server_error', retryable: true, retryAfterMs: delayIn(error) };
  }
  // Groq checks structured output after it is written, so another attempt may pass.
  return { code: 'model_request_refused', retryable: status === 409 || words.includes('json_validate_failed') };
}

const STATUS_BY_KIND: [RegExp, number][] = [
  [/quota/, 429],
  [/permission/, 403],
  [/model_not_found|not_found_error/, 404],
  [/request_too_large/, 413],
  [/invalid|policy|mismatch|content_filter|bad_?request/i, 400],
];

/** The status that an error inside a successful response would have had. */
export function impliedStatus({ kind, fields: { code, status_code } }: ServerError): number {
  const stated = [code, status_code].map(Number).find((status) => status >= 400 && status < 600);
  return stated ?? STATUS_BY_KIND.find(([pattern]) => pattern.test(kind))?.[1] ?? 500;
}
