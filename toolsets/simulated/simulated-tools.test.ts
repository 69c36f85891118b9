import fc from 'fast-check';
import { extractTools } from 'toolwright';
import { SimulatedTools } from 'toolwright/toolsets/simulated';

const simulated = new SimulatedTools();
const tools = extractTools(simulated);

it('labels every tool and every result', async () => {
  expect(
    [...tools].map(({ name, description, readOnly }) => [name, description.includes('simulated (not real)'), readOnly]),
  ).toEqual([
    ['get_weather', true, true],
    ['search_web', true, true],
  ]);
  for (const result of [
    await tools.call('get_weather', { city: 'Paris' }),
    await tools.call('search_web', { query: 'tea' }),
  ]) {
    expect(result.text).toMatch(/^\{"simulated":true,"note":"Simulated data, not real/);
  }
});

it('gives the same weather in every run', () => {
  expect(simulated.getWeather('Paris')).toMatchObject({
    temperature: 6,
    conditions: 'cloudy',
    humidityPercent: 48,
    windKph: 11,
  });
});

it('varies with the city, day and seed, but not the spelling', () => {
  const week = (tools, city) => [0, 1, 2, 3, 4, 5, 6].map((day) => tools.getWeather(city, 'celsius', day).temperature);
  const usual = week(simulated, 'São Paulo');
  expect(week(simulated, ' sao  PAULO ')).toEqual(usual);
  expect(new Set(usual).size).toBeGreaterThan(1);
  expect(week(simulated, 'Lima')).not.toEqual(usual);
  expect(week(new SimulatedTools({ seed: 1 }), 'São Paulo')).not.toEqual(usual);
});

it('is plausible for any name, and agrees with itself across units', () => {
  const property = fc.property(fc.string(), fc.nat(14), (name, day) => {
    const { temperature, conditions, humidityPercent } = simulated.getWeather(`x${name}`, 'celsius', day);
    expect(temperature >= -5 && temperature <= 32 && humidityPercent < 100).toBe(true);
    expect(conditions).not.toBe(temperature > 0 ? 'snow' : 'rain');
    expect(simulated.getWeather(`x${name}`, 'fahrenheit', day).temperature).toBeCloseTo(temperature * 1.8 + 32);
  });
  fc.assert(property, { seed: 1 });
});

it('takes fixed weather', () => {
  const fixed = new SimulatedTools({ weather: { Oslo: { temperature: -40, conditions: 'snow' } } });
  expect(fixed.getWeather('oslo', 'fahrenheit')).toMatchObject({
    temperature: -40,
    conditions: 'snow',
    simulated: true,
  });
});

it('makes placeholders on a reserved domain', () => {
  const { results } = simulated.searchWeb('a&b #c \ud83d', 10);
  expect(new Set(results.map(({ url }) => url)).size).toBe(10);
  for (const { url } of results) expect(url).toMatch(/^https:\/\/example\.com\/simulated\/\d+\?q=a%26b\+%23c/);
});

it('ranks the pages it is given', () => {
  const pages = ['Coffee', 'Green tea', 'Brewing green tea'].map((title, index) => ({
    title,
    url: `https://example.com/${index}`,
    snippet: 'A drink.',
  }));
  const web = new SimulatedTools({ pages });
  expect(web.searchWeb('how to brew tea').results).toEqual([pages[2], pages[1]]);
  expect(web.searchWeb('zebra').results).toEqual([]);
});

it.each([
  ['get_weather', { city: ' ' }, 'simulated_empty_input'],
  ['search_web', { query: '' }, 'simulated_empty_input'],
  ['get_weather', { city: 'Paris', days_ahead: 15 }, 'invalid_arguments'],
  ['search_web', { query: 'x'.repeat(201) }, 'invalid_arguments'],
])('refuses bad input to %s (%#)', async (name, args, code) => {
  expect(await tools.call(name, args)).toMatchObject({ error: { code } });
});
