// Turns a seeded sample of the Berkeley Function Calling Leaderboard (Apache-2.0, by the Gorilla team) into tools and cases.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

const SETS = ['simple_python', 'multiple', 'parallel', 'live_simple'];
const TYPES = { dict: 'object', float: 'number', tuple: 'array', any: undefined };

const readLines = (file) => readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([k, v]) => [k, change(v)]));
const legalName = (name) => name.replaceAll('.', '_');

function toJsonSchema({ type, properties, items, optional: _, ...rest }) {
  return {
    ...rest,
    type: type in TYPES ? TYPES[type] : type,
    properties: properties && mapValues(properties, toJsonSchema),
    items: items && toJsonSchema(items),
  };
}

/** An answer lists each argument's accepted values, with "" for "left out". */
function toExpected(value) {
  if (Array.isArray(value)) return value.map(toExpected);
  if (typeof value !== 'object' || value === null) return value;
  return mapValues(value, (choices) => ({ $oneOf: [choices].flat().map((it) => (it === '' ? null : toExpected(it))) }));
}

/** The sets take turns, so that a smaller sample is the start of a larger one. */
export function sample(directory, size, seed) {
  const pools = SETS.map((set) => {
    const answers = new Map(readLines(join(directory, `${set}.answers.jsonl`)).map((it) => [it.id, it.ground_truth]));
    return readLines(join(directory, `${set}.jsonl`)).map((it) => ({ ...it, answer: answers.get(it.id) }));
  });
  let state = seed;
  const draw = (pool) => pool.splice((state = (state * 48271) % 2147483647) % pool.length, 1)[0];

  const tools = new Map();
  const cases = [];
  while (cases.length < size) {
    const drawn = draw(pools[cases.length % pools.length]);
    if (!drawn) throw new Error(`There are only ${cases.length} cases to draw.`);
    const names = drawn.function.map(({ name }) => legalName(name));
    // One module holds every case's tools, so a name can mean only one thing.
    if (names.some((name) => tools.has(name))) continue;
    drawn.function.forEach(({ description, parameters }, index) =>
      tools.set(names[index], { name: names[index], description, schema: toJsonSchema(parameters) }),
    );
    const calls = drawn.answer
      .flatMap(Object.entries)
      .map(([name, args]) => ({ tool: legalName(name), arguments: toExpected(args) }));
    cases.push({ id: drawn.id, question: drawn.question[0], tools: names, calls });
  }
  return { tools: [...tools.values()], cases };
}
