// Makes tools from descriptions of growing size, and refuses an alias bomb.
//
//   npm run build && node bench/openapi.js
import { throws } from 'node:assert';
import { stringify } from 'yaml';
import { openApiTools } from '../dist/esm/toolsets/http.js';
import { measure, report } from './fresh-process.js';

const times = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

function description(operations) {
  const field = (n) => [`field${n}`, { type: 'string', description: 'Some ordinary words about a field.' }];
  const body = (n) => ({ content: { 'application/json': { schema: { $ref: `#/components/schemas/Item${n}` } } } });
  return {
    openapi: '3.1.0',
    servers: [{ url: 'https://api.example.com' }],
    paths: times(operations, (n) => [`/items${n}/{id}`, { put: { requestBody: body(n) } }]),
    components: { schemas: times(operations, (n) => [`Item${n}`, { type: 'object', properties: times(20, field) }]) },
  };
}

const [name] = process.argv.slice(2);
if (!name) {
  await report([
    ...[20, 200, 2000].flatMap((count) => [`${count} operations, JSON`, `${count} operations, YAML`]),
    'bomb',
  ]);
} else if (name === 'bomb') {
  const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  await measure(() => throws(() => openApiTools(['a0: &a0 x', ...levels].join('\n')), /aliases/));
} else {
  const text = (name.endsWith('JSON') ? JSON.stringify : stringify)(description(parseInt(name)));
  await measure(() => openApiTools(text));
}
