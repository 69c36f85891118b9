import { Agent, MemoryStore, createFunctionTool } from 'toolwright';
import { z } from 'zod';
import { lossesIn, rewrites } from './faults.js';
import { Imitation } from './imitation.js';
import { ATTACHMENTS, TRACES } from './scenarios.js';
import { SERVERS } from './servers.js';

const schema = z.object({ n: z.number(), note: z.string().optional() });
const outputSchema = z.object({ answer: z.string(), source: z.string().optional() });
const LOOK = { text: '', thought: 'One more.', calls: [{ name: 'look', id: 'own', args: '{"n":#}' }], end: 'stop' };
/** How a run may end, given what its model did. */
const FAIR_ENDS = /^(completed|paused|model_server_error|model_refused|model_call_malformed|output_truncated)/;

/** One conversation on its way from server to server. Each text and result has a number, so that its loss shows. */
export class Journey {
  readonly faults: string[] = [];
  readonly requests: Imitation['requests'] = [];
  #count = 0;
  #conversation = new MemoryStore().conversation('journey');
  /** The texts and results that every later request must hold. */
  #marks: string[] = [];
  readonly #attachments = new Map<number, string>();

  constructor(readonly site: string) {}

  async play({ visits, next }) {
    for (const visit of visits) await this.#visit(visit);

    const history = await this.#conversation.messages();
    const marks = this.#marks;
    for (const server of Object.keys(SERVERS)) {
      this.#marks = [...marks];
      this.#conversation = new MemoryStore().conversation('journey');
      if (history.length) await this.#conversation.append(history);
      const run = { input: { kind: next.kind }, replies: next.agent.tools ? [LOOK] : [], streamed: next.streamed };
      const end = await this.#visit({ server, agent: next.agent, runs: [run] });
      if (end !== 'completed') this.faults.push(`${server}: cannot go on: ${end}`);
    }
    return this;
  }

  async #visit({ server, fallback, agent: { tools, structured, ...config }, runs }: any) {
    const newId = () => `A${String(++this.#count).padStart(11, '0')}`;
    const imitations = [server, fallback].filter(Boolean).map((name) => new Imitation(name, newId));
    const agent = new Agent({
      name: 'Clerk',
      model: fallback ? imitations.map(({ model }) => model) : imitations[0].model,
      ...config,
      ...(tools ? { tools: this.#tools() } : { modelSettings: { ...config.modelSettings, toolChoice: undefined } }),
      ...(structured && { outputSchema }),
    });
    let prompts = new Map<Imitation, unknown[]>();
    for (const imitation of imitations) {
      imitation.onRequest = (request) => {
        this.requests.push(request);
        const marks = this.#marks.filter((mark) => mark !== TRACES.png || !SERVERS[imitation.name].textOnly);
        const rewritten = rewrites(prompts.get(imitation), request.prompt);
        for (const fault of [...request.refusals, ...lossesIn(request, marks), ...rewritten]) {
          this.faults.push(`${imitation.name}: ${fault}`);
        }
        // Two endings belong to one request only: words in place of a forced call, and a filler for a missing user turn.
        const isFiller = request.turns.at(-1)!.texts.join() === 'Continue.';
        const asksInWords = config.modelSettings.toolChoice && !request.body.tool_choice;
        prompts.set(imitation, request.prompt.slice(0, asksInWords || isFiller ? -1 : undefined));
      };
    }

    let end = '';
    for (const { input, replies, streamed } of runs) {
      const stored = await this.#conversation.messages();
      const before = { marks: [...this.#marks], prompts: new Map(prompts) };
      const messages = this.#messages(input, /user|tool/.test(stored.at(-1)?.role ?? ''));
      this.#marks.push(...(JSON.stringify(messages).match(/(said|rule)-\d+;/g) ?? []));
      if (messages.length) this.#expect(input.attachment);
      const script = replies.map((reply) => this.#reply(reply));
      for (const imitation of imitations) imitation.script = script;

      end = await this.#run(agent, messages, streamed);
      const isOwnMistake = input.attachment && end.startsWith('unsupported_attachment');
      if (!FAIR_ENDS.test(end) && !isOwnMistake) this.faults.push(`${server}: ended in ${end}`);
      // A run that fails before its first reply stores nothing, and its caller knows to send the input again.
      if (end.includes(':') && (await this.#conversation.messages()).length === stored.length) {
        ({ marks: this.#marks, prompts } = before);
      }
    }
    return end;
  }

  /** A pause is never resumed: the next run abandons it. */
  async #run(agent, messages, streamed): Promise<string> {
    const options = { conversation: this.#conversation };
    try {
      if (!streamed) return (await agent.run(messages, options)).status;
      let last;
      for await (const event of agent.stream(messages, options)) last = event;
      return last.result.status;
    } catch (error: any) {
      if (!error.code) throw error;
      return `${error.code}: ${error.message}`;
    }
  }

  #tools() {
    const tool = (name, run, options?) =>
      createFunctionTool(run, { name, description: `To ${name}.`, schema, ...options });
    const look = ({ n, note = '' }) => {
      const text = `result-${n};`;
      this.#marks.push(text);
      this.#expect(this.#attachments.get(n));
      return [text + note, ...this.#attached(this.#attachments.get(n))];
    };
    const fail = () => Promise.reject(new Error('It broke at \ud83d'));
    return [
      tool('look', look),
      tool('pay', look, { needsApproval: true }),
      tool('fail', fail),
      tool('quiet', () => ''),
    ];
  }

  #expect(attachment = '') {
    if (attachment in TRACES) this.#marks.push(TRACES[attachment]);
  }

  #attached = (name?: string) => (name ? [ATTACHMENTS[name](this.site)] : []);

  #messages({ kind, attachment }, unanswered: boolean) {
    if (kind === 'none' && unanswered) return [];
    const said = () => `said-${++this.#count};`;
    const text = kind === 'blank' ? ' ' : said() + (kind === 'half emoji' ? '\ud83d' : '');
    const parts = [...(kind === 'blank part' ? [{ type: 'text', text: '' }] : []), ...this.#attached(attachment)];
    const user = { role: 'user', content: parts.length ? [{ type: 'text', text }, ...parts] : text };
    const system = { role: 'system', content: `rule-${++this.#count};` };
    if (kind === 'two messages') return [{ role: 'user', content: said() }, user];
    return { 'system first': [system, user], 'system last': [user, system] }[kind] ?? [user];
  }

  #reply({ calls, ...reply }) {
    if (reply.end === 'outage') return 'outage';
    const numbered = calls.map(({ name, id, args, attachment }) => {
      const n = ++this.#count;
      this.#attachments.set(n, attachment);
      return { name, args: args.replaceAll('#', n), ...(id !== 'own' && { id: id === 'missing' ? undefined : id }) };
    });
    return { ...reply, calls: numbered };
  }
}
