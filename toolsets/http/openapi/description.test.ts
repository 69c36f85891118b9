import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse } from 'yaml';
import { redirector, serve } from '../fixtures/loopback.js';
import { PETS, described } from '../fixtures/openapi.js';
import { openApiTools } from '../index.js';

describe('reading', () => {
  test('an object, text, bytes and a file give the same tools', () => {
    const text = readFileSync(PETS, 'utf8');
    const json = JSON.stringify(parse(text));
    const shown = (document) => JSON.stringify(openApiTools(document).tools);
    const forms = [
      text,
      json,
      text.replaceAll('\n', '\r'),
      `\ufeff${json}`,
      parse(text),
      pathToFileURL(PETS),
      Buffer.from(`\ufeff${text}`, 'utf16le'),
    ];
    for (const form of forms) expect(shown(form)).toBe(shown(PETS));
  });

  test.each([
    [{ swagger: '2.0' }, /version 2.0. Convert/],
    ['a: 1\nb: [', /line 2/],
    ['<html>\n</html>', /no "openapi" field/],
    ['missing.yaml', /no such file/],
    ['https://api.test/openapi.json', /not fetched/],
    [described({}), /none under "paths"/],
    [described({}, { servers: [{ url: '/v1' }] }), /Give baseUrl/],
    [described({}, { servers: {} }), /"servers" must be a list/],
    ['a: &a [*a]\n', /aliases/],
  ])('%j is refused with the cause', (document, cause) => {
    expect(() => openApiTools(document)).toThrow(cause);
  });

  test.each([(list) => `[${list}]`, (list) => `{ <<: [${list}] }`])('an alias bomb is refused: %#', (wrap) => {
    const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} ${wrap(Array(9).fill(`*a${n}`))}`);
    expect(() => openApiTools(['a0: &a0 { b: 1 }', ...levels].join('\n'))).toThrow(/aliases/);
  });

  test('an anchor may be used a thousand times', () => {
    const paths = Array.from({ length: 1000 }, (_, n) => `  /${n}: { get: *get }`);
    const text = ['openapi: 3.0', 'x-get: &get { summary: Get. }', 'paths:', ...paths].join('\n');
    expect(openApiTools(text, { baseUrl: 'http://api.test' }).size).toBe(1000);
  });

  test('a $ref reads files in the folder, and what is given, and nothing else', async () => {
    const { port, requests } = await serve(redirector);
    const top = mkdtempSync(join(tmpdir(), 'openapi-'));
    const remote = `http://127.0.0.1:${port}/id.json`;
    const refs = ['parts/a.yaml#/id', '../api-other.json', 'link.json', join(top, 'api-other.json'), remote];
    const paths = refs.map(($ref, n) => [
      `/${n}`,
      { get: { parameters: [{ name: 'id', in: 'query', schema: { $ref } }] } },
    ]);
    const file = join(top, 'api/openapi.json');
    mkdirSync(join(top, 'api/parts'), { recursive: true });
    writeFileSync(file, JSON.stringify(described(Object.fromEntries(paths))));
    writeFileSync(join(top, 'api/parts/a.yaml'), 'id: { $ref: "#/next" }\nnext: { $ref: b.yaml }');
    writeFileSync(join(top, 'api/parts/b.yaml'), 'type: integer');
    writeFileSync(join(top, 'api-other.json'), '{}');
    symlinkSync(join(top, 'api-other.json'), join(top, 'api/link.json'));
    try {
      const tools = openApiTools(file);
      expect([...tools]).toMatchObject([{ inputSchema: { properties: { id: { type: 'integer' } } } }]);
      expect(tools.skipped.map(({ reason }) => reason)).toEqual(Array(4).fill(expect.stringContaining('own folder')));
      expect(openApiTools(readFileSync(file), { references: { [remote]: 'type: string' } }).tools).toMatchObject([
        { name: 'get_4' },
      ]);
      expect(requests).toEqual([]);
    } finally {
      rmSync(top, { recursive: true });
    }
  });

  test('an operation that cannot be a tool is named with the reason', () => {
    const level = (n) => (n ? { anyOf: [{ $ref: `#/x/${n - 1}` }, { $ref: `#/x/${n - 1}` }] } : {});
    const post = (type, schema) => ({ post: { requestBody: { content: { [type]: { schema } } } } });
    const paths = {
      '/ok': { get: {} },
      '/xml': post('application/xml', { type: 'object' }),
      '/gone': post('application/json', { $ref: '#/gone' }),
      '/huge': post('application/json', level(40)),
      '/away': { get: { servers: [{ url: 'http://other.test' }] } },
    };
    const document = described(paths, { x: Array.from({ length: 40 }, (_, n) => level(n)) });
    expect(
      openApiTools(document)
        .skipped.map(({ operation, reason }) => `${operation}: ${reason}`)
        .join('\n'),
    ).toMatch(
      /^POST \/xml: .*xml.*\nPOST \/gone: .*points at nothing\nPOST \/huge: .*50000 parts\nGET \/away: .*other.test.*$/,
    );
    expect(() => openApiTools(document, { operations: ['POST /xml'] })).toThrow(/POST \/xml: .*xml/);
  });
});
