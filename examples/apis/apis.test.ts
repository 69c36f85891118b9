import { answer, serve } from '../../toolsets/http/fixtures/loopback.js';
import { runExample } from '../fixtures/run-example.js';

async function run(file, argument, body, variables, status = 200) {
  const { port, requests } = await serve(answer('application/json', JSON.stringify(body), {}, status));
  const url = `http://127.0.0.1:${port}`;
  const offline = {
    GITHUB_API_URL: url,
    OPENWEATHER_API_URL: url,
    NODE_OPTIONS: '--import ./examples/apis/fixtures/no-names.js',
  };
  return { requests, ...(await runExample(`apis/${file}`, [argument], { ...offline, ...variables })) };
}

test('stars.ts prints a star count', async () => {
  const body = { full_name: 'acme/rocket', stargazers_count: 42, forks: 7 };
  expect(await run('stars.ts', 'acme/rocket', body, { GITHUB_TOKEN: 'test-token' })).toMatchObject({
    code: 0,
    stdout: '{"repository":"acme/rocket","stars":42}\n',
    requests: [{ url: '/repos/acme/rocket', headers: { authorization: 'Bearer test-token' } }],
  });
});

describe('weather.ts', () => {
  const key = { OPENWEATHER_API_KEY: 'test-key' };

  test('prints the weather', async () => {
    const body = { name: 'Tromsø', main: { temp: -3.5 }, weather: [{ description: 'light snow' }] };
    expect(await run('weather.ts', 'Tromsø', body, key)).toMatchObject({
      code: 0,
      stdout: '{"city":"Tromsø","celsius":-3.5,"sky":"light snow"}\n',
      requests: [{ url: '/weather?q=Troms%C3%B8&units=metric&appid=test-key' }],
    });
  });

  test('words an unknown city', async () => {
    expect((await run('weather.ts', 'Olso', {}, key, 404)).stdout).toMatch(/^Error: No city "Olso"/);
  });

  test('names the missing variable', async () => {
    const { code, stdout } = await run('weather.ts', 'Oslo', {}, { OPENWEATHER_API_KEY: '' });
    expect([code, stdout]).toEqual([1, expect.stringContaining('Set the environment variable OPENWEATHER_API_KEY')]);
  });
});
