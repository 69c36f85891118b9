// The tools and questions of the Berkeley Function Calling Leaderboard, read from a folder of its JSONL files.
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const TYPES = { dict: 'object', float: 'number', tuple: 'array', any: undefined };
/** OpenAI Agents would change a hyphen, and a plain underscore would merge some names. */
const legal = (name) => name.replace(/\W/g, '__').slice(-64);

function schemaOf({ type, properties, items, optional: _optional, ...rest }) {
  const fields = properties && Object.entries(properties).map(([key, field]) => [key, schemaOf(field)]);
  const own = { type: type in TYPES ? TYPES[type] : type, properties: fields && Object.fromEntries(fields) };
  return JSON.parse(JSON.stringify({ ...own, items: items && schemaOf(items), ...rest }));
}

/** An answer lists the values that each argument may have, and '' if it may be left out. */
function firstOf(choices) {
  const valueOf = (it) => (Array.isArray(it) ? it.map(valueOf) : it && typeof it === 'object' ? firstOf(it) : it);
  const given = Object.entries(choices).map(([key, values]) => [key, [values].flat().find((value) => value !== '')]);
  return Object.fromEntries(given.flatMap(([key, value]) => (value === undefined ? [] : [[key, valueOf(value)]])));
}

/** So many tools, and the questions that one call answers, shuffled by the seed. */
export function readBfcl(folder, count, seed) {
  const lines = (file) => readFileSync(join(folder, file), 'utf8').trim().split('\n').map(JSON.parse);
  const specs = new Map();
  const questions = [];
  const variants = new Map();
  for (const file of readdirSync(folder).filter((name) => name.endsWith('.answers.jsonl'))) {
    const answers = new Map(lines(file).map(({ id, ground_truth }) => [id, ground_truth]));
    for (const { id, question, function: offered } of lines(file.replace('.answers', ''))) {
      for (const spec of offered) if (!specs.has(legal(spec.name))) specs.set(legal(spec.name), spec);
      for (const spec of offered) variants.set(JSON.stringify(spec), spec);
      const [[name, choices]] = Object.entries(answers.get(id)[0]);
      const isKept = JSON.stringify(specs.get(legal(name))) === JSON.stringify(offered.find((it) => it.name === name));
      if (!isKept || answers.get(id).length > 1 || question[0].length > 1) continue;
      const order = (seed = (seed * 48_271) % 2_147_483_647);
      questions.push({ order, text: question[0][0].content, name: legal(name), args: firstOf(choices) });
    }
  }
  // The sets have too few names, and several definitions for some of them.
  for (const [text, spec] of variants) {
    const name = legal(spec.name);
    if (specs.size < count && JSON.stringify(specs.get(name)) !== text) specs.set(legal(`${name}_${specs.size}`), spec);
  }
  const tools = Array.from(specs, ([name, { description, parameters }]) => ({
    name,
    description,
    schema: schemaOf(parameters),
  }));
  return { tools, questions: questions.sort((one, other) => one.order - other.order) };
}
