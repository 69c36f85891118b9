// MathTools through the call pipeline.
//
//   npm run build && node bench/math.js
import { extractTools } from '../dist/esm/index.js';
import { MathTools } from '../dist/esm/toolsets/math.js';
import { measure, report, succeed } from './fresh-process.js';

const terms = (count) => Array.from({ length: count }, (_, index) => `${index}.5*3`).join('+');
const CASES = {
  add: ['add', { a: 0.1, b: 0.2 }],
  'compound interest': ['calculate', { expression: '1200 * (1 + 0.05 / 12) ^ 36' }],
  'sin, ln and exp': ['calculate', { expression: 'sin(1) + ln(7) + exp(2.5)' }],
  '100 products': ['calculate', { expression: terms(100) }],
  '1,000 products': ['calculate', { expression: terms(1000) }],
};

const [name] = process.argv.slice(2);
const tools = extractTools(new MathTools());
await (name ? measure(() => succeed(tools, ...CASES[name])) : report(Object.keys(CASES)));
