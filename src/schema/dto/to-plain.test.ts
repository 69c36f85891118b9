import 'reflect-metadata';
import { Exclude, Expose, Transform, Type, instanceToPlain } from 'class-transformer';
import { toPlain } from './index.js';

const serialise = (value: object) =>
  JSON.parse(JSON.stringify(value, (_key, item) => (typeof item === 'object' && item ? toPlain(item) : item)));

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

test('a cycle ends, and stays a cycle', () => {
  class Node {
    @Exclude() secret = 1;
    @Type(() => Node) next?: object;
  }
  const row: any = { secret: 2 };
  row.next = row;
  const { next } = toPlain(Object.assign(new Node(), { next: row })) as any;
  expect(next.next).toBe(next);
  expect(next.secret).toBeUndefined();

  const self = new Node();
  self.next = self;
  expect((toPlain(self) as any).next).toBe(self);
});
