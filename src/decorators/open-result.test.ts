import { extractTools, tool } from 'toolwright';

interface Pub {
  id: string;
}
const row: any = { id: '1', hash: 'secret' };
const outputSchema = { type: 'object', properties: { id: { type: 'string' } } } as const;

// prettier-ignore
const OPEN = (() => {
  class Whole<T> { @tool('t') get(): T { return row; } }
  class Nested<T> { @tool('t') get(): Promise<{ rows: T[] }> { return row; } }
  class Less<T> { @tool('t') get(): Omit<T, 'email'> { return row; } }
  class More<T> { @tool('t') get(): T & Pub { return row; } }
  class AnObject<T extends object> { @tool('t') get(): T { return row; } }
  class ARecord<T extends Record<string, unknown>> { @tool('t') get(): T { return row; } }
  class AList<T extends unknown[]> { @tool('t') get(): T { return row; } }
  return [Whole, Nested, Less, More, AnObject, ARecord, AList];
})();

// prettier-ignore
const CLOSED = (() => {
  class Base<T> { @tool('t') get(): T { return row; } }
  class Given extends Base<Pub> {}
  class Bound<T extends Pub> { @tool('t') get(): T { return row; } }
  class Part<T extends Pub> { @tool('t') get(): Partial<T> { return row; } }
  class Safe<T extends Pub & { hash: string }> { @tool('t') get(): Omit<T, 'hash'> { return row; } }
  class Described<T> { @tool('t', { outputSchema }) get(): T { return row; } }
  return [Given, Bound, Part, Safe, Described];
})();

test.each(OPEN)('an open result is refused: %p', (Toolset) => {
  const message = expect.stringMatching(/\.get: its result depends on .*subclass.*outputSchema/);
  expect(() => extractTools(new Toolset())).toThrow(expect.objectContaining({ code: 'unknown_return_type', message }));
});

test.each(CLOSED)('only the named fields leave: %p', async (Toolset) => {
  expect((await extractTools(new Toolset()).call('get', {})).text).toBe('{"id":"1"}');
});
