import type { Seen } from './rules/rule.js';
import { SERVERS } from './servers.js';
import { chat } from './wires/chat.js';
import { generateContent } from './wires/generate-content.js';
import { messages } from './wires/messages.js';
import { responses } from './wires/responses.js';
import type { Reply, Wire } from './wires/wire.js';

const WIRES: Record<string, Wire> = { chat, responses, messages, generateContent };

const ANSWER: Reply = { text: '{"answer":"Done."}', calls: [], end: 'stop' };

const plainError = (message, status) => ({
  type: 'error',
  error: { code: status, message, type: status === 400 ? 'invalid_request_error' : 'api_error', status: 'ERROR' },
});

function eventStream(events, api) {
  const lines = events.map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  const end = api === 'chat' ? 'data: [DONE]\n\n' : '';
  return new Response(lines.join('') + end, { headers: { 'content-type': 'text/event-stream' } });
}

/** A server that refuses what the real one does, and otherwise says what is next in its `script`, or else answers. */
export class Imitation {
  script: (Reply | 'outage')[] = [];
  readonly requests: (Seen & { prompt: unknown[]; refusals: string[] })[] = [];
  onRequest?: (request: Imitation['requests'][number]) => void;
  readonly model;
  readonly #server;

  constructor(
    readonly name: string,
    readonly newId: () => string,
  ) {
    this.#server = SERVERS[name];
    this.model = this.#server.connect(this.fetch);
  }

  readonly fetch = async (url, init): Promise<Response> => {
    const { apis, dialect = {}, issuer = this.name } = this.#server;
    const fail = (message, status) => Response.json((dialect.error ?? plainError)(message, status), { status });
    const api = Object.keys(apis).find((it) => WIRES[it].path.test(String(url)));
    if (!api) return fail(`Nothing is at ${url}`, 404);

    const wire = WIRES[api];
    const body = JSON.parse(await new Response(init.body).text());
    const seen = { body, issuer, turns: wire.turns(body), tools: wire.tools(body) };
    const refusals = apis[api].map((rule) => rule(seen)).filter(Boolean);
    this.requests.push({ ...seen, prompt: wire.prompt(body), refusals });
    this.onRequest?.(this.requests.at(-1)!);
    if (refusals.length) return fail(refusals.join('; '), 400);

    const reply = this.script.shift() ?? ANSWER;
    if (reply === 'outage') return fail('The server is overloaded.', 503);
    const failure = dialect.failure?.(reply, seen.tools);
    if (failure) return Response.json(failure, { status: 400 });
    const exchange = { body, dialect, issuer, newId: this.newId };
    const streams = body.stream || String(url).includes(':stream');
    return streams ? eventStream(wire.events(reply, exchange), api) : Response.json(wire.plain(reply, exchange));
  };
}
