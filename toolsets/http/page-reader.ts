import { STATUS_CODES } from 'node:http';
import { ToolError } from '../../src/index.js';
import { limitsFor, readerOf, type Caller } from '../caller.js';
import { checkedLimits } from '../limits.js';
import type { Network } from './connection.js';
import { adviceFor, failure, quoted } from './errors.js';
import { Excerpt, type Converter } from './excerpt.js';
import { HTTP_LIMITS, exchange, parseUrl, type Answer, type HttpLimits, type Policy } from './exchange.js';
import { hostRule } from './hosts.js';
import { htmlConverter } from './html-text.js';
import { jsonConverter } from './json-fields.js';

/** The hosts that `HttpTools` may reach, and its limits. */
export interface HttpToolsOptions extends Partial<HttpLimits> {
  /** Hosts that may be private, loopback or link-local, such as `wiki.corp` or `localhost:3000`. */
  allowPrivate?: readonly string[];
  /** When given, no other host is fetched. `*.example.com` stands for its subdomains. */
  onlyHosts?: readonly string[];
  /** Characters of text in a result; 10,000 by default. */
  maxLength?: number;
  /** Sent to every host, so it is no place for a secret. */
  userAgent?: string;
  network?: Network;
}

/** What `fetch_url` gives. */
export interface Page {
  /** Where the redirects ended. */
  url: string;
  title?: string;
  text: string;
  /** Says what is missing, and how to get it. */
  note?: string;
}

const ACCEPT = 'text/html, application/json, text/*;q=0.9, */*;q=0.1';
const TEXT_TYPE = /^$|^text\/|[/+](xml|yaml|x-yaml|toml|javascript|x-ndjson|jsonl)$/;
const MAX_FIELDS = 50;
const ERROR_LENGTH = 500;

function converterFor(
  { headers, url }: Answer,
  out: Excerpt,
  fields: readonly string[],
): Promise<Converter> | Converter {
  const type = (headers['content-type'] ?? '').replace(/;.*/, '').trim().toLowerCase();
  if (/^text\/html$|xhtml/.test(type)) return htmlConverter(out, url);
  // File hosts serve JSON as plain text.
  if (/[/+]json$/.test(type) || (fields.length > 0 && TEXT_TYPE.test(type))) return jsonConverter(out, fields);
  if (TEXT_TYPE.test(type)) return { write: (piece) => out.write(piece), end: () => undefined };
  throw failure('http_unreadable', `The answer is ${quoted(type)}, not text. Look for an HTML or JSON version.`);
}

/** Reads until the excerpt is full, and no further. */
async function readPage(
  answer: Answer,
  out: Excerpt,
  fields: readonly string[],
  onMissing?: (note: string) => void,
): Promise<Page> {
  const converter = await converterFor(answer, out, fields);
  const notes: (string | undefined)[] = [];
  const missing = (note: string | undefined) => {
    if (note) onMissing?.(note);
    notes.push(note);
  };
  try {
    let empty = true;
    for await (const piece of answer.text) {
      converter.write(piece);
      empty &&= piece === '';
      if (out.full) break;
    }
    if (empty) notes.push('The answer is empty.');
    else if (!out.full) missing(converter.end());
  } catch (error) {
    if (!(error instanceof ToolError && error.code === 'http_too_large' && out.seen > 0)) throw error;
    missing(`Only the start was read. ${error.message}`);
  }
  const { text, next } = out.take();
  if (next !== undefined) missing(`There is more: call again with offset ${next}.`);
  if (text.includes('\uFFFD')) missing('\uFFFD stands for bytes that could not be decoded. Do not guess at them.');
  if (!text && out.seen > 0) notes.push(`The text ends at offset ${out.seen}.`);
  const [{ title }, note] = [converter, notes.filter(Boolean).join(' ')];
  return { url: answer.url.href, ...(title && { title }), text, ...(note && { note }) };
}

async function refuse(answer: Answer): Promise<never> {
  const { url, status, headers } = answer;
  const page = await readPage(answer, new Excerpt(0, ERROR_LENGTH), []).catch(() => undefined);
  const says = page?.text ? ` It says: ${quoted(page.text, ERROR_LENGTH)}` : '';
  const advice = adviceFor(status, headers['retry-after']);
  throw failure('http_status', `${url.host} answered ${status} ${STATUS_CODES[status] ?? ''}. ${advice}${says}`);
}

export class PageReader {
  private readonly policy: Policy & { maxLength: number };
  private readonly chosen: { maxLength?: number };
  private readonly headers: Record<string, string>;

  constructor(options: HttpToolsOptions) {
    const { allowPrivate = [], onlyHosts, userAgent, network = {} } = options;
    const others = ['allowPrivate', 'onlyHosts', 'userAgent', 'network'];
    const limits = checkedLimits('HttpTools', options, { ...HTTP_LIMITS, maxLength: 10_000 }, others);
    const mayBePrivate = hostRule('allowPrivate', allowPrivate);
    const isListed = onlyHosts === undefined ? () => true : hostRule('onlyHosts', onlyHosts);
    const admit = (url: URL) => {
      if (isListed(url)) return { url, mayBePrivate: mayBePrivate(url) };
      const message = `${quoted(url.host)} is not allowed. Use one of: ${onlyHosts?.join(', ') || 'none'}.`;
      throw failure('http_host_not_allowed', message);
    };
    this.policy = { ...limits, network, admit };
    this.chosen = { maxLength: options.maxLength };
    this.headers = { accept: ACCEPT, ...(userAgent && { 'user-agent': userAgent }) };
  }

  async read(url: string, fields: readonly string[], offset: number, caller?: Caller): Promise<Page> {
    if (fields.length > MAX_FIELDS) throw failure('invalid_arguments', `Ask for at most ${MAX_FIELDS} fields.`);
    const outgoing = { url: parseUrl(url), method: 'GET', headers: this.headers };
    const reader = readerOf(caller);
    const usual = { maxLength: this.policy.maxLength };
    const out = new Excerpt(offset, limitsFor(reader, usual, this.chosen, (maxLength) => ({ maxLength })).maxLength);
    return await exchange(outgoing, this.policy, reader.signal, (answer) =>
      answer.status < 300 ? readPage(answer, out, fields, (note) => reader.markPartial?.(note)) : refuse(answer),
    );
  }
}
