import { isRecord } from '../../core/json.js';
import { nearest } from '../../core/nearest.js';
import type { Checked } from '../../core/tool.js';
import { type Message, type Tool, ToolContext, type ToolRegistry } from '../../index.js';
import { parseJsonc } from '../parse-jsonc.js';
import type { ExpectedAnswer } from './answer.js';
import { MATCHERS, fold, readingsOf } from './match.js';
import { type CaseRecord, invalidCase, readRecords } from './records.js';
import { schemaOnly } from './schema-only.js';

export interface ExpectedCall {
  tool: string;
  arguments: Record<string, unknown>;
}

export interface EvalCase {
  place: string;
  id?: string;
  question: string | Message[];
  /** In any order. Empty when the model should call nothing. */
  calls: ExpectedCall[];
  /** With this, the whole run is judged, and not its first calls. */
  ending?: ExpectedAnswer;
  /** The only tools to offer. */
  tools?: string[];
  context?: unknown;
}

/** Each field, and the other names that people give it. */
type Fields = Record<string, string[]>;
const CALL: Fields = { tool: ['name'], arguments: ['args'] };
const CASE: Fields = {
  question: ['input', 'prompt', 'messages'],
  calls: ['expect', 'expected', 'expectedcalls'],
  tool: ['expectedtool'],
  arguments: ['args'],
  answer: ['expectedanswer', 'output', 'expectedoutput'],
  without: [],
  tools: [],
  context: [],
  id: ['name'],
  note: ['notes', 'description', 'comment'],
  tags: [],
};

/** Reads a file of cases, and checks them against the tools before any request is paid for. */
export function readCases(file: string, tools: ToolRegistry): EvalCase[] {
  const cases = readRecords(file).map((record) => new CaseReader(record, tools).read());
  if (cases.length === 0) throw invalidCase(file, 'it holds no cases.');
  return cases;
}

class CaseReader {
  constructor(
    private readonly record: CaseRecord,
    private readonly registry: ToolRegistry,
  ) {}

  read(): EvalCase {
    const { place, value } = this.record;
    const fields = this.fieldsOf(value, CASE, 'case');
    const { id, question, calls, tool, arguments: args, answer, tools, context } = fields;
    if ([calls, tool, answer].filter((it) => it !== undefined).length !== 1 || (args !== undefined && !tool)) {
      this.fail(
        'give one of "answer", "tool" with its "arguments", or "calls" with a list of those. For no call, write calls: [].',
      );
    }
    const written = calls ?? (tool ? { tool, arguments: args } : []);
    const expected = [written].flat().map((call) => this.callOf(call));
    const offered = tools ? [tools].flat().map((name) => this.toolNamed(name).name) : undefined;
    const hidden = expected.find((call) => offered?.includes(call.tool) === false);
    if (hidden) this.fail(`${hidden.tool} is expected, but is not among the case's "tools".`);
    const label = typeof id === 'string' || typeof id === 'number' ? String(id) : undefined;
    const ending = this.endingOf(fields);
    return { place, id: label, question: this.questionOf(question), calls: expected, ending, tools: offered, context };
  }

  private endingOf({ answer, without }: Record<string, unknown>): ExpectedAnswer | undefined {
    if (answer === undefined) return without === undefined ? undefined : this.fail('"without" goes with an "answer".');
    const [wanted, unwanted] = [[answer].flat(), [without ?? []].flat()];
    if (wanted.length === 0 || [...wanted, ...unwanted].some((it) => it === null || fold(it) === '')) {
      this.fail('"answer" and "without" take values, none of them empty.');
    }
    this.checkMatchers([answer, without]);
    return { answer, without: unwanted };
  }

  private questionOf(question: unknown): EvalCase['question'] {
    if (typeof question === 'number' || (typeof question === 'string' && question.trim()))
      return String(question).trim();
    const isMessage = (it: unknown) =>
      isRecord(it) && typeof it.content === 'string' && /^(system|user|assistant|tool)$/.test(String(it.role));
    if (Array.isArray(question) && question.length > 0 && question.every(isMessage)) return question as Message[];
    return this.fail('"question" must be text, or a list of messages with a role and content.');
  }

  private callOf(call: unknown): ExpectedCall {
    const fields = typeof call === 'string' ? { tool: call } : this.fieldsOf(call, CALL, 'call');
    const tool = this.toolNamed(fields.tool);
    const { name, inputSchema } = tool;
    // A provider's log holds them as JSON text.
    const written =
      typeof fields.arguments === 'string' ? parseJsonc(fields.arguments) : { value: fields.arguments ?? {} };
    const args = 'fault' in written ? undefined : written.value;
    if (!isRecord(args)) return this.fail(`the arguments of ${name} must be names with their values.`);
    const known = Object.keys(inputSchema.properties ?? {});
    const stray = Object.keys(args).find((key) => !known.includes(key));
    if (stray !== undefined && known.length > 0 && !inputSchema.additionalProperties) {
      this.fail(`${name} has no parameter "${stray}". ${choices(stray, known)}`);
    }
    this.checkMatchers(args);
    for (const [key, value] of Object.entries(args)) this.checkPossible(tool, key, value);
    return { tool: name, arguments: args };
  }

  /** A value that the schema refuses, such as a date in another format, would count against every model. */
  private checkPossible(tool: Tool, key: string, value: unknown): void {
    if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') return;
    const faults = readingsOf(value).map((reading) => {
      const { issues } = schemaOnly(tool).bind({ [key]: reading }, new ToolContext()) as Checked<unknown>;
      return issues?.find(({ path }) => path[0] === key)?.message;
    });
    if (faults.every(Boolean))
      this.fail(`no valid call has ${JSON.stringify(value)} as ${key}, which ${faults[0] ?? ''}.`);
  }

  private checkMatchers(value: unknown): void {
    for (const [key, inner] of typeof value === 'object' && value ? Object.entries(value) : []) {
      if (key === '$oneOf' && !Array.isArray(inner)) this.fail('$oneOf takes a list.');
      const meant = key.startsWith('$') && !MATCHERS.includes(key) && nearest(key, MATCHERS);
      if (meant) this.fail(`there is no matcher ${key}. Did you mean ${meant}?`);
      this.checkMatchers(inner);
    }
  }

  private toolNamed(name: unknown) {
    if (typeof name !== 'string') return this.fail('each call needs a "tool", by its name.');
    const names = () => this.registry.tools.map((tool) => tool.name);
    return this.registry.get(name.trim()) ?? this.fail(`there is no tool "${name}". ${choices(name, names())}`);
  }

  /** A mistyped field is refused, since passing over it would judge less than its author meant. */
  private fieldsOf(value: unknown, fields: Fields, noun: string): Record<string, unknown> {
    const names = Object.keys(fields);
    if (!isRecord(value)) return this.fail(`a ${noun} must be an object with fields such as "${names[0] ?? ''}".`);
    const found: Record<string, unknown> = {};
    for (const [key, content] of Object.entries(value)) {
      const plain = key.toLowerCase().replace(/[\s_-]/g, '');
      const name = names.find((it) => it === plain || fields[it]?.includes(plain));
      if (!name) return this.fail(`a ${noun} has no field "${key}". ${choices(key, names)}`);
      if (name in found && name !== 'id' && name !== 'note') this.fail(`"${key}" gives the ${name} a second time.`);
      found[name] = content;
    }
    return found;
  }

  private fail(problem: string): never {
    throw invalidCase(this.record.place, problem);
  }
}

function choices(name: string, known: string[]): string {
  const guess = nearest(name, known);
  return guess ? `Did you mean "${guess}"?` : `Use one of: ${known.slice(0, 20).join(', ')}.`;
}
