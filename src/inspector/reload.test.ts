import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { scratchProject, writeFiles } from '../generator/fixtures/scratch.js';
import { clientOf, startInspector } from './fixtures/inspector.js';

let inspector;
afterEach(() => inspector.stop());

async function inspect(files: Record<string, string>) {
  const project = scratchProject(files);
  inspector = await startInspector(project, Object.keys(files)[0]!);
  return { project, client: await clientOf(inspector), save: (changed) => writeFiles(project, changed) };
}

const greet = (body: string) =>
  `createFunctionTool(${body}, { name: 'greet', description: 'Greet.', schema: { type: 'object' } })`;

test('an ES module: a save by renaming, and an import that does not exist yet', async () => {
  const { project, client, save } = await inspect({
    'tools.js': `import { createFunctionTool } from 'toolwright'; import word from './lib/word.js';
      export default ${greet('() => word')};`,
    'lib/word.js': `export default 'one';`,
  });
  expect((await client.call('greet')).text).toBe('one');

  save({ 'lib/draft': `export { default } from '../new/word.js';` });
  renameSync(join(project, 'lib/draft'), join(project, 'lib/word.js'));
  expect((await client.phase('failed')).error.message).toContain('Cannot find module');
  expect((await client.call('greet')).error.code).toBe('module_failed');

  save({ 'new/word.js': `export default 'two';` });
  await client.phase('ready');
  expect((await client.call('greet')).text).toBe('two');
});

test("CommonJS: a syntax error from the start, and spans from the package's other build", async () => {
  const { client, save } = await inspect({
    'tools.cjs': `const { Agent, createFunctionTool } = require('toolwright');
      const { scriptedModel } = require('toolwright/testing');
      const word = require('./my lib/word.cjs');
      const model = scriptedModel([{ toolCalls: [{ name: 'greet' }] }, 'Done.']);
      exports.agent = new Agent({ name: 'Greeter', model, tools: [${greet('() => word')}] });`,
    'my lib/word.cjs': 'module.exports = ;',
  });
  expect((await client.phase('failed')).error.stack).toContain('word.cjs:1');
  save({ 'my lib/word.cjs': `module.exports = 'hello';` });
  await client.phase('ready');

  await client.send({ type: 'say', text: 'Go.' });
  await client.next('entry', ({ kind }) => kind === 'end');
  const ended = client.updates
    .filter(({ span }) => span?.outcome === 'ok')
    .map(({ span }) => `${span.kind}: ${span.output}`);
  expect(ended).toEqual(['model: greet({})', 'tool: hello', 'model: Done.', 'run: Done.']);
});

test('a call that has started finishes on the old code, and the next waits for the new', async () => {
  const source = (
    word: string,
  ) => `import { existsSync } from 'node:fs'; import { setTimeout } from 'node:timers/promises';
    import { createFunctionTool } from 'toolwright';
    export default ${greet(`async () => { while (!existsSync('go')) await setTimeout(20); return '${word}'; }`)};`;
  const { client, save } = await inspect({ 'tools.js': source('old') });
  await client.start('greet');
  await client.next('span');
  save({ 'tools.js': source('newer') });
  await client.phase('draining');
  save({ go: '' });
  expect((await client.result()).text).toBe('old');
  expect((await client.call('greet')).text).toBe('newer');
});

test.each([
  ['tools.js', `import word from './other/word.js';`, 'other/word.js'],
  ['tools.ts', `import word from './other/deep/word.js';`, 'other/deep/word.ts'],
  ['tools.ts', `import word from './other/word';`, 'other/word/index.ts'],
  ['tools.cjs', `const word = require('./other/word.json');`, 'other/word.json'],
])('%s with %s reloads when %s is made', async (file, line, missing) => {
  const made = greet('() => word');
  const rest = file.endsWith('.cjs')
    ? `const { createFunctionTool } = require('toolwright'); exports.greet = ${made};`
    : `import { createFunctionTool } from 'toolwright'; export default ${made};`;
  const { client, save } = await inspect({ [file]: line + rest, 'other/deep/notes.txt': '' });
  await client.phase('failed');
  await setTimeout(200);
  save({ [missing]: missing.endsWith('.json') ? '"here"' : `export default 'here';` });
  await client.phase('ready');
  expect((await client.call('greet')).text).toBe('here');
});

test('following a call leaves its result as the model gets it', async () => {
  const { client } = await inspect({
    'tools.ts': `import { tool } from 'toolwright';
      const row = { name: 'Ada', hash: 'x1' };
      export class Users {
        @tool('One.') one(): { name: string } { return row; }
        @tool('All.') async *all(): AsyncGenerator<{ name: string }> { yield row; }
      }`,
  });
  expect([(await client.call('one')).text, (await client.call('all')).text]).toEqual([
    '{"name":"Ada"}',
    '[{"name":"Ada"}]',
  ]);
});
