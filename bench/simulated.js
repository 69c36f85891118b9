// SimulatedTools through the call pipeline, with 100 and 1,000 pages to search.
//
//   npm run build && node bench/simulated.js
import { extractTools } from '../dist/esm/index.js';
import { SimulatedTools } from '../dist/esm/toolsets/simulated.js';

const CALLS = 5000;
const pages = (length) =>
  Array.from({ length }, (_, index) => ({
    title: `Topic ${index % 50}`,
    url: `https://example.com/${index}`,
    snippet: `All about item ${index}.`,
  }));

async function microseconds(options, name, args) {
  const tools = extractTools(new SimulatedTools(options));
  const start = process.cpuUsage();
  for (let call = 0; call < CALLS; call++) {
    const result = await tools.call(name, args);
    if (!result.ok) throw result.error;
  }
  const { user, system } = process.cpuUsage(start);
  return Math.round((user + system) / CALLS);
}

console.log('CPU microseconds a call');
console.table({
  get_weather: await microseconds({}, 'get_weather', { city: 'Paris' }),
  'search_web, placeholders': await microseconds({}, 'search_web', { query: 'item 7' }),
  'search_web, 100 pages': await microseconds({ pages: pages(100) }, 'search_web', { query: 'item 7' }),
  'search_web, 1,000 pages': await microseconds({ pages: pages(1000) }, 'search_web', { query: 'item 7' }),
});
