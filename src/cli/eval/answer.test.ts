import fc from 'fast-check';
import { faultsOfAnswer } from './answer.js';

const faults = (answer, output, without = [], question = 'How many in 2024?') =>
  faultsOfAnswer({ answer, without, question }, output);

test.each([
  [59, 'We have **59**.'],
  [2328.6000000001, 'Revenue is $2,328.60 in 2024.'],
  [5.6519, 'About 5.65, over 412 invoices.'],
  [-12, 'It fell to -12.'],
  [3, 'There are three.'],
  ['1.10', 'It costs 1.1.'],
  ['01067', 'The postcode is 01067.'],
  ['3.12.4', 'It is at 3.12.4.'],
  ['AC/DC (live)', 'ac/dc  (Live), with 21 albums'],
  ['Ada', 'Ada, hired on March 5, 2019.'],
  ['Ada', 'Ada, since 5th Mar 2019.'],
  [['Ada', 'Grace'], '1. Ada\n2. Grace'],
  [{ $oneOf: [0.085, 8.5] }, 'It is 8.5%.'],
  [{ units: '96' }, { units: 96, unit: 'mug' }],
])('%j is stated by %j', (answer, output) => expect(faults(answer, output)).toEqual([]));

test.each([
  [59, 'We have 590.'],
  [59, 'We have 59.4.'],
  [12, 'It fell to -12.'],
  [5.6519, 'About 6.'],
  [5.6519, 'About 5.66.'],
  [3, 'On 2024-03-03.'],
  [1, 'One of the 7 orders.'],
  [1, 'Run this:\n```sql\nSELECT name FROM t LIMIT 1\n```'],
  [8, 'Canada 8, France 5, USA 13'],
  ['3.12', 'It is at 3.12.4.'],
  ['Rock', 'Rocket'],
  ['Rock', 'Rock 1297, Latin 579, Metal 374'],
  [['Ada', 'Grace'], 'Ada'],
  [{ units: 96 }, { units: 69 }],
])('%j is not stated by %j', (answer, output) => expect(faults(answer, output)).toHaveLength(1));

test('a rival spoils an answer, unless it is part of the right value', () => {
  expect(faults('Rock', 'Rock or Latin', ['Latin'])).toEqual(['The answer holds "Latin".']);
  expect(faults('Heavy Metal', 'Heavy Metal', ['Metal'])).toEqual([]);
});

test('a whole number is met by itself in any grouping, and never by a list of figures', () => {
  const property = fc.property(fc.uniqueArray(fc.integer({ min: 3000 }), { minLength: 3 }), ([number, ...others]) => {
    expect(faults(number, `It is ${number.toLocaleString('en')}.`)).toEqual([]);
    expect(faults(number + 1, `It is ${number}.`)).toHaveLength(1);
    expect(faults(number, [number, ...others].join(', '))).toHaveLength(1);
  });
  fc.assert(property, { seed: 12 });
});
