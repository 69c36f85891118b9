import { Agent, MemoryStore, openaiModel } from 'toolwright';

/** It has a window of 4,096 tokens, and like Ollama refuses no prompt. */
function ollama({ hasOwnApi = true, ...options } = {}) {
  const paths = [];
  const sizes = [];
  async function fetch(url, { body }: any) {
    const path = new URL(url).pathname;
    const isLoaded = paths.includes('/api/generate');
    paths.push(path);
    if (path.startsWith('/api/') && !hasOwnApi) return new Response('Not found', { status: 404 });
    if (path.startsWith('/api/'))
      return Response.json({ models: isLoaded ? [{ name: 'qwen3:latest', context_length: 4096 }] : [] });
    sizes.push(body.length / 4);
    return Response.json({ choices: [{ message: { role: 'assistant', content: 'Noted.' }, finish_reason: 'stop' }] });
  }
  const model = openaiModel('qwen3', { baseURL: 'http://127.0.0.1/v1', profile: 'ollama', fetch, ...options });
  return { model, sizes, asked: () => paths.filter((path) => path.startsWith('/api/')) };
}

async function talk(model) {
  const conversation = new MemoryStore().conversation('c');
  for (let turn = 0; turn < 20; turn++)
    await new Agent({ name: 'A', model }).run('word '.repeat(400), { conversation });
}

test('a conversation stays within the window that Ollama reports', async () => {
  const { model, sizes, asked } = ollama();
  await talk(model);
  expect([model.contextWindow, ...asked()]).toEqual([4096, '/api/ps', '/api/generate', '/api/ps']);
  expect(Math.max(...sizes)).toBeLessThan(4096);
});

test('a question that Ollama would cut is refused', async () => {
  const { model, sizes } = ollama();
  const run = new Agent({ name: 'A', model }).run('word '.repeat(5000));
  await expect(run).rejects.toMatchObject({ code: 'model_context_exceeded' });
  expect(sizes).toEqual([]);
});

test.each([
  [{ hasOwnApi: false }, undefined, ['/api/ps']],
  [{ contextWindow: 32_000 }, 32_000, []],
])('with %j, the window is %s', async (options, size, paths) => {
  const { model, asked } = ollama(options);
  await talk(model);
  expect([model.contextWindow, asked()]).toEqual([size, paths]);
});
