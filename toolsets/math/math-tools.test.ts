import fc from 'fast-check';
import { extractTools, tool } from 'toolwright';
import { MathTools } from './index.js';

const tools = extractTools(new MathTools());
const calculate = (expression) => tools.call('calculate', { expression });

test.each([
  ['add', 0.1, 0.2, 0.3],
  ['subtract', 1000000.1, 1000000, 0.1],
  ['multiply', 1.1, 1.1, 1.21],
  ['multiply', -1, 0, 0],
  ['multiply', 1e15, 1e15, 1e30],
  ['divide', 1, 3, 1 / 3],
])('%s(%d, %d) is %d', async (name, a, b, value) => {
  expect((await tools.call(name, { a, b })).value).toBe(value);
});

test('arithmetic refuses what it cannot give rightly', async () => {
  expect((await tools.call('divide', { a: 1, b: 0 })).error.code).toBe('math_undefined');
  expect((await tools.call('multiply', { a: 123456789012, b: 987654321098 })).text).toMatch(/Use calculate/);
});

test.each(
  Object.entries({
    '0.1 + 0.2': '0.3',
    '2 + 3 * 4 - 6 / 3 / 2': '13',
    '-2^2': '-4',
    '(-2)^2': '4',
    '2^3^2': '512',
    '2 ** -2 ^ 2': '0.0625',
    '2 * 3^2 * 2^2^0 - 1': '35',
    '3 × 4 ÷ 2 − 1': '5',
    '2^64 + 1': '18446744073709551617',
    '10^25 + 0.5': '10000000000000000000000000.5',
    '9007199254740993 + 0': '9007199254740993',
    '1 / 3': '0.33333333333333333333',
    'floor(1 / 3 * 3)': '1',
    'sqrt(2)^2 - 2': '0',
    'sin(pi) + cos(π / 2)': '0',
    'sin(1e-95)': '1e-95',
    'tan(pi / 4)': '1',
    'round(2.675, 2) + round(1250, -2)': '1302.68',
    'log(8, 2) + log10(1000) + ln(e)': '7',
    'exp(1)': '2.7182818284590452354',
    '-7 % 3': '2',
    '5.5%2': '1.5',
    'factorial(25)': '15511210043330985984000000',
    'factorial(1000)': '4.0238726007709377354e+2567',
    'mean(1, 2, 6) + MAX(1, 2) + min(.5, 1e3) + sum(1, 1)': '7.5',
    'pow(2,100) / 2^99 + max(100,200) + min(1,2)': '203',
    '(1 + 1 / 1e30) ^ 1e30': '2.7182818284590452354',
    '6.02e23 * 1.38e-23 + exp(-300)': '8.3076',
    '2^200 % 8 + (2^200 + 1 - 2^200)': '1',
    'factorial(100) / factorial(98)': '9900',
    'sum(1, 1e-200, -1)': '1e-200',
    'floor(1e30 / 7)': '142857142857142857142857142857',
    '1200 * (1 + 0.05 / 12) ^ 36': '1393.7666776001619606',
  }),
)('%s is %s', async (expression, text) => expect((await calculate(expression)).text).toBe(text));

test.each(
  Object.entries({
    math_syntax: [
      '',
      '1 +',
      '(1',
      '()',
      '1,000',
      '1 000',
      'max(1,050)',
      'sum(1,200, 3,400)',
      'mean(1,200,3,400)',
      'sum(1,5, 2,5)',
      'round(1,234)',
      'max(abs(2), 12,500.5)',
      '2(3)',
      '2pi',
      '5!',
      '200 * 15% + 5',
      'log(100)',
    ]
      .concat(['1 | 2', '~1', '1 < 2', 'x = 1', '1; 2', 'sqrt(1, 2)', 'true', '"1"', '[1]', 'this', '1 ? 2 : 3'])
      .concat([
        'pi.constructor',
        'process.exit(1)',
        'sqrt.constructor("return 1")()',
        '('.repeat(4000),
        '-'.repeat(9999) + 'x',
      ]),
    math_unknown_name: ['process', '__proto__', 'constructor(1)', 'eval("1")', 'toString()'],
    math_undefined: ['1 / 0', '1 % 0', 'sqrt(-1)', 'tan(pi / 2)', 'factorial(0.5)', 'asin(2)', '1 / (1 / 3 * 3 - 1)'],
    math_out_of_range: [
      '9^9^9^9',
      '1e999999999',
      'factorial(1e9)',
      '2^1000 % 7',
      'sin(1e999)',
      'ln(0)',
      '0.1^1e30',
      'exp(1e99)',
      '(1+1/1e100)^1e100',
      'ln(1+exp(-300))',
      'exp(1e-200) - exp(2e-200)',
      '(1 - cos(1e-60)) / 1e-120',
      '(1 + 1e-200 - 1) * 1e200',
      'floor(1 - 1e-200)',
      '(1 + 1e-60)^2 - 1 - 2e-60',
    ].concat(['10^200 + 1 - 10^200', '1+'.repeat(5001)]),
  }).flatMap(([code, expressions]) => expressions.map((expression) => [expression.slice(0, 40), code, expression])),
)('%s is refused with %s', async (_shown, code, expression) => {
  expect((await calculate(expression)).error?.code).toBe(code);
});

test('an error names the next step', async () => {
  expect((await calculate('(1+1/1e100)^1e100')).text).toMatch('Simplify the expression');
  expect((await calculate('sqr(4)')).text).toBe('Error: There is no function "sqr". Did you mean sqrt?');
});

test('a long sum works, and a slow expression is stopped', async () => {
  const limited = (timeoutMs) => new MathTools({ timeoutMs });
  expect(await limited(Infinity).calculate(`${'1+'.repeat(4999)}1`)).toBe('5000');
  await expect(limited(1).calculate(`${'sin(1)+'.repeat(1000)}1`)).rejects.toMatchObject({ code: 'math_timeout' });
});

test('agrees with BigInt on precedence and every digit', async () => {
  const factor = fc
    .tuple(fc.integer({ min: 1, max: 99 }), fc.constantFrom('', '**2', '**2**1'))
    .map((parts) => parts.join(''));
  const steps = fc.array(fc.tuple(fc.constantFrom(' + ', ' - ', ' * '), factor), { maxLength: 12 });
  const agrees = async (first, rest) => {
    const expression = first + rest.flat().join('');
    expect((await calculate(expression)).text).toBe(String((0, eval)(expression.replace(/\d+/g, '$&n'))));
  };
  await fc.assert(fc.asyncProperty(factor, steps, agrees), { seed: 1, numRuns: 500 });
});

test('a subclass adds and hides tools', async () => {
  class Prices extends MathTools {
    @tool('Add VAT.', { schema: { type: 'object', properties: { net: { type: 'number' } } } })
    gross({ net }) {
      return this.multiply(net, 1.19);
    }

    @tool({ enabled: false })
    override divide(a, b) {
      return super.divide(a, b);
    }
  }
  const prices = extractTools(new Prices());
  expect(prices.get('divide')).toBeUndefined();
  expect((await prices.call('gross', { net: 1.1 })).text).toBe('1.309');
});
