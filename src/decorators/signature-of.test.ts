import { Type } from 'class-transformer';
import { MinLength, ValidateNested } from 'class-validator';
import { extractTools, tool } from 'toolwright';
import { Search as SearchA } from './fixtures/search-a.js';
import { Search as SearchB } from './fixtures/search-b.js';
import { sourceFrames } from './stack-frames.js';
import { captureSite } from './tool.js';

const propertiesOf = (instance: object, name: string) => extractTools(instance).get(name)!.inputSchema.properties;

class Crud<T> {
  /** @param item What to save. */
  @tool('Save.')
  save(item: T, overwrite = false) {
    return [item, overwrite];
  }
}

describe('from source', () => {
  test('same-named toolsets in two files each get their own schema', () => {
    expect(propertiesOf(new SearchA(), 'find')).toEqual({ words: { type: 'string' } });
    expect(propertiesOf(new SearchB(), 'find')).toEqual({ id: { type: 'number' } });
  });

  test('so do same-named toolsets in one file', () => {
    const first = () => {
      class Local {
        @tool('First.') run(_a: string) {}
      }
      return new Local();
    };
    const second = () => {
      class Local {
        @tool('Second.') run(_a: boolean) {}
      }
      return new Local();
    };
    const third = () => {
      class Local {
        @tool('Third.') run(_a: 'x' | 'y') {}
      }
      return new Local();
    };
    expect(propertiesOf(third(), 'run')).toEqual({ _a: { type: 'string', enum: ['x', 'y'] } });
    expect(propertiesOf(first(), 'run')).toEqual({ _a: { type: 'string' } });
    expect(propertiesOf(second(), 'run')).toEqual({ _a: { type: 'boolean' } });
  });

  test('an undecorated subclass fills in its generic base', () => {
    class Child extends Crud<'b' | 'a'> {}
    expect(propertiesOf(new Child(), 'save')!.item).toEqual({
      type: 'string',
      enum: ['b', 'a'],
      description: 'What to save.',
    });
  });

  test('and is told from its namesake by where it is used', () => {
    class Child extends Crud<number> {}
    expect(propertiesOf(new Child(), 'save')!.item.type).toBe('number');
  });

  test('an anonymous subclass and a mixin are found', () => {
    const withPing = <Base extends new (...args: any[]) => object>(base: Base) => {
      class Pinging extends base {
        @tool('Ping.') ping(host: string) {
          return host;
        }
      }
      return Pinging;
    };
    class Both extends withPing(SearchA) {}
    expect(propertiesOf(new Both(), 'ping')).toEqual({ host: { type: 'string' } });
    expect(propertiesOf(new (class extends Crud<Date> {})(), 'save')!.item.format).toBe('date-time');
  });

  test('namesakes that cannot be told apart are refused', () => {
    const makers = [() => class Twin extends Crud<string> {}, () => class Twin extends Crud<number> {}];
    expect(() => extractTools(new (makers[0]())())).toThrow(/several classes of this name.*Rename one/);
  });

  test('a process that keeps no stack frames still finds the source', () => {
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    const site = captureSite(captureSite);
    expect(Error.stackTraceLimit).toBe(0);
    Error.stackTraceLimit = stackTraceLimit;
    expect(sourceFrames(site)[0].file).toMatch(/signature-of\.test\.ts$/);
  });

  test('a generic toolset itself is refused', () => {
    expect(() => extractTools(new Crud<string>())).toThrow(/Crud\.save\(item\): its type depends on T.*subclass/);
  });

  test('an undecorated override has its own signature', async () => {
    class Paged extends SearchA {
      override find(words: string, page = 1) {
        return `${words} ${page}`;
      }
    }
    expect((await extractTools(new Paged()).call('find', { words: 'a', page: 2 })).text).toBe('a 2');
  });

  test("a project's own decorator can wrap @tool", () => {
    const read = (description: string) => tool(description, { readOnly: true });
    class Wrapped {
      @read('Read.') get(id: number) {
        return id;
      }
    }
    expect(propertiesOf(new Wrapped(), 'get')).toEqual({ id: { type: 'number' } });
  });

  test('a DTO that no metadata names is still built and validated', async () => {
    class Tag {
      @MinLength(3) label!: string;
    }
    class Post {
      @ValidateNested() @Type(() => Tag) tags!: Tag[];
    }
    class Posts {
      @tool('Add.') add(posts: Post[], pinned?: Tag | null) {
        return [posts[0] instanceof Post, posts[0].tags[0] instanceof Tag, pinned instanceof Tag];
      }
    }
    const tools = extractTools(new Posts());
    const call = (label: string) => tools.call('add', { posts: [{ tags: [{ label }] }], pinned: { label: 'news' } });
    expect(await call('long')).toMatchObject({ value: [true, true, true] });
    expect((await call('x')).text).toContain('posts[0].tags[0].label');
  });

  test('a class that cannot be found is refused, unless plain data will do', async () => {
    class Point {
      x!: number;
    }
    class Vector {
      x!: number;
      length() {
        return this.x;
      }
    }
    class Points {
      @tool('Plot.') plot(points: Point[]) {
        return points;
      }
    }
    class Vectors {
      @tool('Sum.') sum(vectors: Vector[]) {
        return vectors;
      }
    }
    expect(await extractTools(new Points()).call('plot', { points: [{ x: 1 }] })).toMatchObject({ value: [{ x: 1 }] });
    expect(() => extractTools(new Vectors())).toThrow(/Vectors\.sum\(vectors\): the class Vector.*toolwright generate/);
  });

  test('a field that JSON cannot express is an error only if it would be shown', () => {
    class Hidden {
      @MinLength(1) name!: string;
      cache?: Map<string, string>;
    }
    class Shown {
      cache?: Map<string, string>;
    }
    class A {
      @tool('A.') run(_dto: Hidden) {}
    }
    class B {
      @tool('B.') run(_dto: Shown) {}
    }
    expect(Object.keys(propertiesOf(new A(), 'run')!)).toEqual(['name']);
    expect(() => extractTools(new B())).toThrow(/B\.run.*cache.*Take a Record/);
  });
});

describe('registered schemas', () => {
  const register = (toolset, methods, version = 1) =>
    Object.defineProperty(toolset, Symbol.for('toolwright.schemas'), {
      value: {
        version,
        name: toolset.name,
        methods,
        checks: { canary: (keepsItsName) => keepsItsName },
      },
    });
  const strings = (...names: string[]) => ({
    parameters: names.map((name) => ({ name, schema: { type: 'string', description: 'Registered.' } })),
    written: names,
  });
  const wrap = (_target, _key, descriptor) => {
    const method = descriptor.value;
    descriptor.value = function (...args) {
      return method.apply(this, args);
    };
  };
  const mail = () => {
    class Mail {
      @tool('Send.') send(to: string, from: string) {
        return [to, from];
      }
    }
    return Mail;
  };

  test('come before the source', () => {
    const Mail = register(mail(), { send: strings('to', 'from') });
    expect(propertiesOf(new Mail(), 'send')!.to.description).toBe('Registered.');
  });

  test.each([
    ['two strings swapped', strings('from', 'to'), /were \(from, to\) and are now \(to, from\)/],
    ['a parameter added', strings('to'), /were \(to\)/],
    ['a parameter renamed', strings('to', 'sender'), /were \(to, sender\)/],
    [
      'a type changed',
      { ...strings('to', 'from'), parameters: [{ name: 'to', schema: { type: 'number' } }, { name: 'from' }] },
      /the type of to/,
    ],
  ])('are refused with %s', (_, send, message) => {
    const Mail = register(mail(), { send });
    expect(() => extractTools(new Mail())).toThrow(message);
    expect(() => extractTools(new Mail())).toThrow(expect.objectContaining({ code: 'stale_schemas' }));
  });

  test('are checked through a decorator that wraps the method', () => {
    class Above {
      @wrap @tool('Send.') send(to: string, from: string) {
        return [to, from];
      }
    }
    class Below {
      @tool('Send.') @wrap send(to: string, from: string) {
        return [to, from];
      }
    }
    register(Above, { send: strings('from', 'to') });
    register(Below, { send: strings('to') });
    expect(() => extractTools(new Above())).toThrow(/are now \(to, from\)/);
    expect(() => extractTools(new Below())).toThrow(/now has 2/);
  });

  test('from another version are refused', () => {
    const Mail = register(mail(), { send: strings('to', 'from') }, 99);
    expect(() => extractTools(new Mail())).toThrow(/another version/);
  });
});
