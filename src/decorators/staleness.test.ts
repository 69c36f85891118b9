import 'reflect-metadata';
import { runInThisContext } from 'node:vm';
import fc from 'fast-check';
import { describeChange, parameterNames } from './staleness.js';

test.each([
  ['m(a, b = 5, ...c) {}', ['a', 'b', 'c']],
  ['async m({ a, b }, [c], größe,) {}', ['', '', 'größe']],
  ['m(a = /* istanbul ignore next */ (cov_x().b[13][0]++, 5), b) {}', ['a', 'b']],
  ['m(a = "),", // no, (\n b = `${1},`, c = 4 / 2) {}', ['a', 'b', 'c']],
  ['m(a = /[(,]/, b) {}', undefined],
  ['m(a_1) { return __awaiter(this, arguments, void 0, function* (a, b = 1) {}); }', undefined],
  ['function (...args) {}', undefined],
])('reads the parameters of %s', (code, names) => {
  expect(parameterNames(code, 'm')).toEqual(names);
});

test('no default value hides a name or adds one', () => {
  const parameter = fc.record({ name: fc.stringMatching(/^p[a-z]{1,6}$/), value: fc.jsonValue() });
  const holds = (parameters) => {
    const list = parameters.map(({ name, value }) => `${name} = ${JSON.stringify(value)}`);
    const code = `m(${list.join(', ')}) {}`;
    fc.pre(!code.includes('arguments'));
    expect(parameterNames(code, 'm')).toEqual(parameters.map(({ name }) => name));
  };
  fc.assert(fc.property(fc.array(parameter), holds), { seed: 1 });
});

test.each([
  ['as generated', 'class Calc { m(from, to) {} }', ['from', 'to'], false],
  ['renamed by a bundler', 'class Calc { m(from2, to$1) {} }', ['from', 'to'], false],
  ['minified', 'class e{m(t,n){}}', ['from', 'to'], false],
  ['minified into the same letters', 'class e{m(b,a){}}', ['a', 'b'], false],
  ['minified, with a parameter more', 'class e{m(t,n,r){}}', ['from', 'to'], true],
  ['swapped', 'class Calc { m(to, from) {} }', ['from', 'to'], true],
  ['swapped, with numbered names', 'class Calc { m(file2, file) {} }', ['file', 'file2'], true],
  ['swapped, with short names', 'class Calc { m(b, a) {} }', ['a', 'b'], true],
  ['swapped, with short names and no spaces', 'class Calc{m(b,a){}}', ['a', 'b'], true],
])('a method %s', (name, code, written, isStale) => {
  const signature = { written, parameters: written.map((name) => ({ name })) };
  expect(
    describeChange(runInThisContext(`(${code})`), 'm', signature, !name.startsWith('minified')) !== undefined,
  ).toBe(isStale);
});
