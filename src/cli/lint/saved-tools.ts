import { isRecord } from '../../core/json.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import { type Dialect, type JsonSchema, ToolwrightError } from '../../index.js';
import { parseJsonc } from '../parse-jsonc.js';
import { readText } from '../read-input.js';

/** What an entry of `toolwright schema` promises its callers, whichever the dialect. */
export interface SavedTool {
  name: string;
  dialect: Dialect;
  /** In OpenAI's strict form, where an optional field is written as required and nullable. */
  isStrict: boolean;
  input: JsonSchema;
  output?: JsonSchema;
  readOnly: boolean;
}

const SCHEMA_KEYS = {
  inputSchema: 'mcp',
  input_schema: 'anthropic',
  parametersJsonSchema: 'gemini',
  parameters: 'openai',
} as const;

/** The sentences in which OpenAI's and Gemini's dialects say the keywords that they lack. */
const SENTENCES: [keyword: string, sentence: RegExp, read: (text: string) => unknown][] = [
  ['minLength', /Not empty\./, () => 1],
  ['minLength', /At least (\d+) characters\./, Number],
  ['maxLength', /At most (\d+) characters\./, Number],
  ['exclusiveMinimum', /Greater than (-?[\d.]+)\./, Number],
  ['exclusiveMaximum', /Less than (-?[\d.]+)\./, Number],
  ['multipleOf', /A multiple of ([\d.]+)\./, Number],
  ['uniqueItems', /No duplicates\./, () => true],
  ['format', /Format: ([\w-]+)\./, String],
  ['pattern', /Must match \/(.*?)\/\.(?: |$)/, String],
  ['default', /Default: ("(?:\\.|[^"\\])*"|-?[\d.]+|true|false)\.(?: |$)/, (text) => parseJsonc(text).value],
];

function withKeywords(schema: JsonSchema): JsonSchema {
  const said = SENTENCES.flatMap(([keyword, sentence, read]): [string, unknown][] => {
    const match = sentence.exec(schema.description ?? '');
    return match ? [[keyword, read(match[1] ?? '')]] : [];
  });
  return { ...Object.fromEntries(said), ...mapSubschemas(schema, withKeywords) };
}

/** Reads one entry of a provider's list of tools, or gives nothing if it is not one. */
export function savedToolOf(entry: unknown): SavedTool | undefined {
  const body = isRecord(entry) && isRecord(entry.function) ? entry.function : entry;
  if (!isRecord(body) || typeof body.name !== 'string') return undefined;
  const [key, dialect] = Object.entries(SCHEMA_KEYS).find(([key]) => isRecord(body[key])) ?? [];
  if (key === undefined || dialect === undefined) return undefined;
  const input = body[key] as JsonSchema;
  if (input.type !== 'object') return undefined;
  return {
    name: body.name,
    dialect,
    isStrict: body.strict === true,
    input: dialect === 'openai' || dialect === 'gemini' ? withKeywords(input) : input,
    output: body.outputSchema as JsonSchema | undefined,
    readOnly: isRecord(body.annotations) && body.annotations.readOnlyHint === true,
  };
}

/** Reads a saved output of `toolwright schema`, or a request or a `tools/list` result that holds one. */
export function readSavedTools(file: string): SavedTool[] {
  const invalid = (problem: string) =>
    new ToolwrightError('invalid_baseline', `${file} ${problem}. Save one with: toolwright schema MODULE > ${file}`);
  const { value: content, fault } = parseJsonc(readText(file));
  if (fault) throw invalid(`is not JSON (line ${fault.line}: ${fault.cause})`);
  const entries = isRecord(content) ? content.tools : content;
  if (!Array.isArray(entries)) throw invalid('is not a list of tools');
  return entries.map((entry, index) => {
    const tool = savedToolOf(entry);
    if (tool) return tool;
    throw invalid(`has something other than a tool with a name and an object schema as entry ${index + 1}`);
  });
}
