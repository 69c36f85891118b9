import fc from 'fast-check';
import { formatIssues } from '../../../schema/issues.js';
import { faultAt, faultsIn } from './faults.js';

test('each fault is traced to its place, whatever the keys', () => {
  const path = fc.array(fc.oneof(fc.nat(), fc.string(), fc.constant('größe')), { minLength: 1, maxLength: 4 });
  const traced = fc.property(fc.array(fc.record({ path, message: fc.constant('must be: 1') })), (issues) => {
    expect(faultsIn(`It did not run:\n${formatIssues(issues, 'arguments')}`)).toEqual(issues);
  });
  fc.assert(traced, { seed: 1 });
});

test("a control shows its own faults, and its parts' only when they have no controls", () => {
  const faults = faultsIn('- a.b: is required\n- ab: is wrong');
  expect([faultAt(faults, ['a'], false), faultAt(faults, ['a'], true)]).toEqual(['', 'b: is required']);
});
