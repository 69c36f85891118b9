import 'reflect-metadata';
import { Exclude, Expose, Transform, Type, instanceToPlain } from 'class-transformer';
import { toJson } from '../../registry/to-json.js';
import { toPlain } from './index.js';

const serialise = (value: object): any => toJson(value);

class User {
  id = 1;
  @Exclude() password = 'secret';
  @Exclude({ toClassOnly: true }) role = 'admin';
  @Expose({ name: 'first_name' }) firstName = 'Ada';
  @Expose({ groups: ['staff'] }) salary = 100;
  @Transform(({ value, obj }) => `${value}/${obj.id}`) team = 'a';
  @Transform(() => 'in', { toClassOnly: true }) note = 'out';
  @Expose() get initial() {
    return this.firstName[0];
  }
  @Expose() greet() {
    return `Hi ${this.firstName}`;
  }
}
class Admin extends User {
  @Exclude() key = 'secret';
}
@Exclude()
class Sealed {
  @Expose() shown = 1;
  other = 'secret';
}
class Cat {
  @Exclude() chip = 'secret';
}
class Team {
  @Type(() => User) rows: object[] = [{ id: 2, password: 'secret', firstName: 'Bo', team: 'b' }];
  lead = new Admin();
  @Type(() => Object, { discriminator: { property: 'kind', subTypes: [{ name: 'cat', value: Cat }] } })
  mascot = new Cat();
}

test.each([User, Admin, Sealed, Team])('agrees with class-transformer on %p', (Class) => {
  const plain = serialise(new Class());
  expect(plain).toEqual(JSON.parse(JSON.stringify(instanceToPlain(new Class()))));
  expect(JSON.stringify(plain)).not.toContain('secret');
});

test('an instance of an undecorated class is returned as it is', () => {
  for (const value of [new Date(), new Map(), new URL('a:b'), Object.create(null)]) expect(toPlain(value)).toBe(value);
});

test('the instance is left unchanged', () => {
  const team = new Team();
  serialise(team);
  expect(team).toEqual(new Team());
});

test('@Type never reveals what the real class of a value excludes', () => {
  class Holder {
    @Type(() => Cat) value: object = new User();
  }
  expect(JSON.stringify(serialise(new Holder()))).not.toContain('secret');
});

test('a cycle stays a cycle, among instances and among rows', () => {
  class Node {
    @Exclude() secret = 1;
    @Type(() => Node) next?: object;
    @Expose() get ring() {
      return [this];
    }
  }
  const row: any = { secret: 2 };
  row.next = row;
  const { next } = toPlain(Object.assign(new Node(), { next: row })) as any;
  expect(next.toJSON().next).toBe(next);
  expect(next.toJSON()).not.toHaveProperty('secret');

  const self = new Node();
  self.next = self;
  const plain = toPlain(self) as any;
  expect([plain.next === self, plain.ring[0] === self]).toEqual([true, true]);
});

test('one instance is converted without entering its relations', () => {
  let runs = 0;
  class Post {
    @Transform(({ value }) => (runs++, value)) @Type(() => Post) related: Post[] = [];
  }
  const posts = Array.from({ length: 30 }, () => new Post());
  for (const post of posts) post.related = posts;
  expect((toPlain(posts[0]!) as any).related[1]).toBe(posts[1]);
  expect(runs).toBe(1);
});

test('private fields can be read, and a function in a field is not called', () => {
  class Account {
    #cents = 250;
    removed = false;
    remove = () => (this.removed = true);
    @Transform(({ value, obj }) => `${obj.format()} ${value}`) currency = 'EUR';
    @Expose() get cents() {
      return this.#cents;
    }
    format() {
      return (this.#cents / 100).toFixed(2);
    }
  }
  expect(serialise(Object.freeze(new Account()))).toEqual({ removed: false, currency: '2.50 EUR', cents: 250 });
});

describe('with toJSON()', () => {
  class Member {
    @Expose() hash = 'secret';
    @Exclude() token = 'secret';
    @Transform(({ value }) => value / 100) price = 250;
    @Expose({ name: 'first_name' }) firstName = 'Ada';
    @Type(() => Cat) pet = { chip: 'secret', name: 'Tom' };
    @Expose() get initial() {
      return this.firstName[0];
    }
  }
  const shown = { price: 2.5, first_name: 'Ada', pet: { name: 'Tom' }, initial: 'A' };
  const withoutHash = ({ hash: _hash, ...rest }: any) => rest;
  const having = (toJSON: (member: Member) => unknown) =>
    new (class extends Member {
      toJSON() {
        return toJSON(this);
      }
    })();

  test.each<[string, (member: Member) => unknown, unknown]>([
    ['drops a field', withoutHash, shown],
    ['calls instanceToPlain', (member) => withoutHash(instanceToPlain(member)), shown],
    ['gives a copy', (member) => Object.assign(new Member(), { ...member, hash: undefined }), shown],
    [
      'adds and changes fields',
      (member) => ({ ...withoutHash(member), price: 100, more: 1 }),
      { ...shown, price: 1, more: 1 },
    ],
    ['gives a text', (member) => member.firstName, 'Ada'],
  ])('both apply when it %s', (_name, toJSON, expected) => {
    expect(serialise(having(toJSON))).toEqual(expected);
  });

  test('it applies to a row that @Type names a class for', () => {
    const member = Object.assign(new Member(), {
      pet: { chip: 'secret', key: 'secret', toJSON: () => ({ chip: 'secret', age: 3 }) },
    });
    expect(serialise(member).pet).toEqual({ age: 3 });
  });
});
