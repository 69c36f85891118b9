import { isUtf8 } from 'node:buffer';
import { buffer } from 'node:stream/consumers';
import type { JsonSchema } from '../../../src/core/json.js';
import { Narrowing } from '../../../src/decorators/sdk/narrow.js';
import { faultInOmit } from '../../../src/schema/omit.js';
import { ToolwrightError, file, image, removeSecrets } from '../../../src/index.js';
import { parse, readJson } from '../api-answer.js';
import { wholeText } from '../body.js';
import type { Answer } from '../exchange.js';
import { JSON_TYPE } from './bodies.js';
import type { Description, Operation } from './description.js';
import { orNothing, screenOf, type Hiding } from './screen.js';
import { Schemas } from './schemas.js';

/** What an operation's requests accept, and how their answers become results. */
export function answersOf(operation: Operation, description: Description, { pick, omit }: Hiding, origin: string) {
  const { responses = {} } = operation;
  const contentOf = (status: string) => orNothing(() => description.resolve(responses[status] ?? {}).content) ?? {};
  const types = Object.keys(responses).flatMap((status) => (status[0] === '2' ? Object.keys(contentOf(status)) : []));
  const accept = types.find((type) => JSON_TYPE.test(type)) ?? (types.join(', ') || 'application/json, */*;q=0.1');

  const schemasOf = (status: string) => Object.values(contentOf(status)).flatMap<JsonSchema>((it) => it?.schema ?? []);
  const screen = screenOf(operation, description, { pick, omit });

  if (pick ?? omit) {
    const successes = Object.keys(responses).filter((status) => status[0] === '2');
    const anyOf = (successes[0] ? successes : ['default']).flatMap(schemasOf);
    const schemas = new Schemas(description);
    const type = { ...(anyOf[0] && orNothing(() => schemas.expand({ anyOf }))), $defs: schemas.$defs };
    if (pick) new Narrowing(type.$defs, { pick }, origin).apply([type]);
    const remedy = 'To leave out what the description does not name, use pick.';
    const fault = omit?.map((path) => faultInOmit(path, type, remedy)).find(Boolean);
    if (fault) throw new ToolwrightError('invalid_omit', `${origin}: ${fault}`);
  }
  // It is made of the paths alone, since an answer may not be as described.
  const returnType = pick && new Narrowing({}, { pick }, origin).apply([{}])[0];

  async function read(answer: Answer, keyVariable?: string): Promise<unknown> {
    const { status, headers, url } = answer;
    const type = headers['content-type']?.replace(/;.*/, '').toLowerCase() ?? '';
    const described = [String(status), `${String(status)[0]}XX`].find((key) => key in responses) ?? 'default';
    const shown = (value: unknown) => screen.shown(value, schemasOf(described), status >= 300);
    if (status >= 300 || JSON_TYPE.test(type)) {
      const value = shown(await readJson(answer, keyVariable, shown));
      return value === undefined ? { status } : value;
    }
    const bytes = await buffer(answer.bytes);
    if (!/^text\/|[/+]xml$/.test(type) && (!isUtf8(bytes) || bytes.includes(0) || type === 'application/pdf')) {
      if (/^image\/(png|jpeg|gif|webp)$/.test(type)) return image(bytes, type);
      return file(url.pathname.replace(/.*\//, '') || 'answer', bytes, type || 'application/octet-stream');
    }
    const text = wholeText(bytes, headers['content-type']);
    const json = /^\s*[[{]/.test(text) && screen.hides() ? orNothing(() => parse(text)) : undefined;
    return text ? shown(json ?? removeSecrets(text)) : { status };
  }

  return { accept, read, returnType };
}
