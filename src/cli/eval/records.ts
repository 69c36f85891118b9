import { LineCounter, isMap, isSeq, parseAllDocuments, visit } from 'yaml';
import { messageOf } from '../../core/errors.js';
import { ToolwrightError } from '../../index.js';
import { parseJsonc } from '../parse-jsonc.js';
import { readText } from '../read-input.js';

/** One case as it was written. */
export interface CaseRecord {
  /** `file:line`. */
  place: string;
  value: unknown;
}

export const invalidCase = (place: string, problem: string) =>
  new ToolwrightError('invalid_cases', `${place}: ${problem}`);

/** Reads JSON Lines, or YAML or JSON that holds a list of cases, `cases:` and a list, or one case to a document. */
export function readRecords(file: string): CaseRecord[] {
  // Cases that a model drafted are often saved with the fence around them.
  const text = readText(file)
    .replace(/\r\n?/g, '\n')
    .replace(/^```\w*$/gm, '');
  const lines = text.split('\n').flatMap((line, index) => {
    const content = line.trim();
    return /^($|#|\/\/)/.test(content) ? [] : { place: `${file}:${index + 1}`, content };
  });
  const isJsonLines = lines.length > 1 && /^\{.*\},?$/.test(lines[0]?.content ?? '');
  if (!isJsonLines) return readYaml(text, file);
  return lines.map(({ place, content }) => {
    const { value, fault } = parseJsonc(content.replace(/,$/, ''));
    if (!fault) return { place, value };
    throw invalidCase(place, `the line is not JSON (${fault.cause}). Write each case as one object on one line.`);
  });
}

function readYaml(text: string, file: string): CaseRecord[] {
  const lineCounter = new LineCounter();
  const placeOf = (offset = 0) => `${file}:${lineCounter.linePos(offset).line}`;
  return parseAllDocuments(text, { lineCounter, merge: true, prettyErrors: false }).flatMap((document) => {
    const [error] = document.errors;
    if (error) throw invalidCase(placeOf(error.pos[0]), `${error.message}. ${remedyFor(text)}`);
    visit(document, {
      // Only the schema knows whether 01234 or 1.10 is a number or a text, so keep what was typed.
      Scalar(_key, node) {
        const isGuess = typeof node.value === 'number' || typeof node.value === 'boolean';
        if (isGuess && String(node.value) !== node.source) node.value = node.source;
      },
    });
    const { contents } = document;
    const list: unknown = (isMap(contents) && contents.get('cases')) || contents;
    const nodes = (isSeq(list) ? list.items : [list]) as (typeof contents)[];
    return nodes.flatMap((node) => {
      const place = placeOf(node?.range[0]);
      try {
        const value: unknown = node?.toJS(document);
        return value === null || value === undefined ? [] : { place, value };
      } catch (error) {
        throw invalidCase(place, `${messageOf(error)}.`);
      }
    });
  });
}

function remedyFor(text: string): string {
  if (/^ *\t/m.test(text)) return 'YAML is indented with spaces, and this file has tabs.';
  if (/[:-]\u00a0|^ *\u00a0/m.test(text)) return 'Replace the non-breaking spaces in this file with plain ones.';
  return 'Check the indentation, and put text with ": " in it in quotes.';
}
