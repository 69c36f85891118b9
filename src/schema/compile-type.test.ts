import { compile, source, withField } from './dto/fixtures/compile.js';
import { PartialType, PickType, IntersectionType } from '@nestjs/mapped-types';
import { Exclude, Expose, Transform, Type, plainToInstance } from 'class-transformer';
import * as cv from 'class-validator';
import { ToolError } from '../core/errors.js';
import { compileType, isDto } from './compile-type.js';

const { Allow, IsArray, IsBoolean, IsDate, IsInt, IsOptional, IsString, Min, MinLength, ValidateNested } = cv;
const string = { type: 'string' };
const date = { type: 'string', format: 'date-time', instanceOf: Date };
const TIME = '2030-01-31T09:00:00.000Z';

class Address {
  @MinLength(2) city!: string;
  @IsOptional() @cv.IsPostalCode('DE') zip?: string;
}
class CreateUser {
  @MinLength(3) name!: string;
  @IsInt() @Min(0) credit = 10;
  @IsOptional() @IsString() note?: string;
  @ValidateNested() address!: Address;
  isAdmin?: boolean;
}
const ada = { name: 'Ada', address: { city: 'Ulm' } };

describe('from metadata', () => {
  test('a DTO becomes a closed schema without its undecorated fields', () => {
    expect(compile(CreateUser).schema).toEqual({
      type: 'object',
      properties: {
        name: { type: 'string', minLength: 3 },
        credit: { type: 'integer', minimum: 0, default: 10 },
        note: string,
        address: {
          type: 'object',
          properties: {
            city: { type: 'string', minLength: 2 },
            zip: { type: 'string', description: 'Must be a postal code ("DE").' },
          },
          required: ['city'],
          additionalProperties: false,
        },
      },
      required: ['name', 'address'],
      additionalProperties: false,
    });
  });

  test('real instances arrive, with defaults and without their absent fields', async () => {
    const { value } = await compile(CreateUser).build(Object.freeze({ ...ada }));
    expect(value).toBeInstanceOf(CreateUser);
    expect(value.address).toBeInstanceOf(Address);
    expect(Object.keys(value)).toEqual(['name', 'credit', 'address']);
    expect(Object.keys(value.address)).toEqual(['city']);
    expect(value.credit).toBe(10);
  });

  test('a nested object is refused when it is an array or left out', async () => {
    const { accepts, faults } = compile(CreateUser);
    expect(await Promise.all([{ ...ada, address: [] }, { name: 'Ada' }, ada].map(accepts))).toEqual([
      false,
      false,
      true,
    ]);
    expect(await faults({ ...ada, address: { city: 'Ulm', zip: 'x' } })).toEqual(['address.zip must be a postal code']);
  });

  test('an initialiser that varies is a default, but is not shown', async () => {
    class Stamped {
      @IsString() id = crypto.randomUUID();
      @IsInt() at = Date.now();
      @IsString() day = new Date().toISOString().slice(0, 10);
      @IsString({ each: true }) tags = ['new'];
    }
    const { schema, fields, build } = compile(Stamped);
    expect(schema.required).toBeUndefined();
    expect(Object.keys(fields).filter((key) => 'default' in fields[key])).toEqual(['tags']);
    expect((await build({})).value.tags).not.toBe((await build({})).value.tags);
  });

  test('recursion uses a bare $ref', async () => {
    class Folder {
      @cv.IsLowercase() name!: string;
      @IsOptional() @ValidateNested({ each: true }) @Type(() => Folder) children?: Folder[];
    }
    const { schema, fields, build, faults } = compile(Folder);
    expect(fields.children).toEqual({ type: 'array', items: { $ref: '#/$defs/Folder' } });
    expect(schema.$defs!.Folder!.properties).toEqual(fields);
    const tree = (name: string) => ({ name: 'a', children: [{ name: 'b', children: [{ name }] }] });
    expect((await build(tree('c'))).value.children[0].children[0]).toBeInstanceOf(Folder);
    expect(await faults(tree('C'))).toEqual(['children.0.children.0.name must be a lowercase string']);
  });

  test('two recursive classes of one name keep their own definitions', async () => {
    const make = (rule: PropertyDecorator) => {
      class Link {
        @rule value!: unknown;
        @IsOptional() @ValidateNested() @Type(() => Link) next?: object;
      }
      return Link;
    };
    const { accepts } = compile(
      source(undefined, { a: { instanceOf: make(IsInt()) }, b: { instanceOf: make(IsString()) } }),
    );
    expect(await accepts({ a: { value: 1, next: { value: 2 } }, b: { value: 'x', next: { value: 'y' } } })).toBe(true);
    expect(await accepts({ a: { value: 1 }, b: { value: 'x', next: { value: 2 } } })).toBe(false);
  });

  test('dates, sets and maps are built', async () => {
    class Plan {
      @IsDate() @cv.MinDate(new Date('2020-01-01Z')) at!: Date;
      @cv.IsDateString() until!: Date;
      @IsString({ each: true }) tags!: Set<string>;
      @ValidateNested({ each: true }) @Type(() => Address) sites!: Map<string, Address>;
    }
    const { build, faults } = compile(Plan);
    const json = { at: TIME, until: TIME, tags: ['a'], sites: { home: { city: 'Ulm' } } };
    const { value } = await build(json);
    expect(value).toEqual({ at: new Date(TIME), until: new Date(TIME), tags: new Set('a'), sites: expect.any(Map) });
    expect(value.sites.get('home')).toBeInstanceOf(Address);
    expect(await faults({ ...json, at: '2019-01-01T00:00:00Z' })).toEqual([
      expect.stringMatching(/^at .*allowed date/),
    ]);
    expect((await faults({ ...json, at: '2030-06-30T23:59:60Z' }))[0]).toMatch(/^at must be a date and time/);
  });

  test.each<[string, () => unknown, RegExp]>([
    [
      'an emitted String',
      () => withField(IsOptional(), Reflect.metadata('design:type', String)),
      /Sample\.x .*@IsString/,
    ],
    ['an array of unknown elements', () => withField(IsArray()), /Sample\.x .*toolwright generate/],
    ['an object of unknown shape', () => withField(cv.IsObject()), /Sample\.x .*do not determine/],
    [
      'one or many',
      () =>
        withField(
          ValidateNested(),
          Type(() => Address),
        ),
      /Sample\.x .*@IsObject\(\) or @IsArray/,
    ],
    [
      'a class picked from the value',
      () =>
        withField(
          ValidateNested(),
          Type((_help) => Address),
        ),
      /discriminator/,
    ],
    ['no validators', () => withField(Type(() => Date)), /Sample has no validators/],
    ['a missing each', () => withField(IsString(), Reflect.metadata('design:type', Array)), /each: true/],
    ['required but excluded', () => withField(IsString(), Exclude()), /toPlainOnly/],
  ])('refuses %s, with the place and the remedy', (_name, make, message) => {
    expect(() => compile(make())).toThrow(/^Orders\.refund\(dto\): /);
    expect(() => compile(make())).toThrow(message);
  });

  test('refuses a class that needs constructor arguments', () => {
    class Wrapper {
      @IsString() id: string;
      constructor(row: { id: string }) {
        this.id = row.id;
      }
    }
    expect(() => compile(Wrapper)).toThrow(expect.objectContaining({ code: 'dto_not_constructible' }));
  });

  test('isDto', () => {
    class Heir extends Address {}
    expect([Address, Heir, withField(Expose())].map(isDto)).toEqual([true, true, true]);
    expect([withField(), Object, Date, () => 1, undefined, {}].some(isDto)).toBe(false);
  });
});

describe('class-transformer', () => {
  class Pet {
    @IsString() name!: string;
  }
  class Cat extends Pet {
    @IsInt() lives!: number;
  }
  class Dog extends Pet {
    @IsString() kind!: string;
  }
  const subTypes = [
    { name: 'cat', value: Cat },
    { name: 'dog', value: Dog },
  ];
  class Owner {
    @ValidateNested({ each: true })
    @Type(() => Pet, { discriminator: { property: 'kind', subTypes } })
    pets!: Pet[];
  }
  const pets = [
    { kind: 'cat', name: 'Tom', lives: 9 },
    { kind: 'dog', name: 'Rex' },
  ];

  test.each([
    ['metadata', Owner],
    ['source', source(Owner, { pets: { type: 'array', items: source(Pet, { name: string }) } })],
  ])('a discriminator picks the class, from %s', async (_from, type) => {
    const { fields, build, accepts } = compile(type);
    expect(fields.pets.items.anyOf.map((pet: any) => [pet.properties.kind.const, pet.required])).toEqual([
      ['cat', ['kind', 'name', 'lives']],
      ['dog', ['kind', 'name']],
    ]);
    expect((await build({ pets })).value.pets).toStrictEqual([
      Object.assign(new Cat(), { name: 'Tom', lives: 9 }),
      Object.assign(new Dog(), { name: 'Rex', kind: 'dog' }),
    ]);
    expect(pets[0]!.kind).toBe('cat');
    expect(await accepts({ pets: [{ kind: 'fish', name: 'Bob' }] })).toBe(false);
  });

  test('@Expose renames a field, in the schema and in faults', async () => {
    const { schema, build, faults } = compile(withField(Expose({ name: 'bank_account' }), cv.IsIBAN()));
    expect(schema.required).toEqual(['bank_account']);
    expect((await build({ bank_account: 'DE89370400440532013000' })).value).toEqual({ x: 'DE89370400440532013000' });
    expect(await faults({ bank_account: 'x' })).toEqual(['bank_account must be an IBAN']);
  });

  test('@Exclude hides a field, unless it is for output only', () => {
    expect(compile(withField(Exclude(), IsOptional(), IsString())).fields).toEqual({});
    expect(compile(withField(Exclude({ toPlainOnly: true }), IsString())).fields).toEqual({ x: string });
  });

  test('validators see the transformed value, so their limits are said in words', async () => {
    const { fields, build, accepts } = compile(
      withField(
        Transform(({ value }) => value.trim()),
        cv.Length(2, 3),
      ),
    );
    expect(fields.x).toEqual({ type: 'string', description: 'At least 2 characters. At most 3 characters.' });
    expect((await build({ x: '  ab  ' })).value.x).toBe('ab');
    expect([await accepts({ x: '  ab  ' }), await accepts({ x: ' a ' })]).toEqual([true, false]);
  });

  test('transforms run in the order of class-transformer, through inheritance', async () => {
    const add = (text: string) => Transform(({ value }) => value + text);
    class Base {
      @add('a') @add('b') @IsString() x!: string;
    }
    class Middle extends Base {
      @add('c') declare x: string;
    }
    class Leaf extends Middle {
      @add('d') @Transform(() => 'out', { toPlainOnly: true }) declare x: string;
    }
    expect((await compile(Leaf).build({ x: '' })).value.x).toBe(plainToInstance(Leaf, { x: '' }).x);
  });

  test('each transform runs once, and sees the other fields', async () => {
    class Price {
      @Expose() @Transform(({ value }) => value * 100) @IsInt() amount!: number;
      @cv.IsDateString() since!: Date;
    }
    class Offer {
      @Transform(({ value }) => `${value}!`) @IsString() name!: string;
      @Transform(({ value, obj }) => `${obj.name} ${value}`) @IsString() nameLong!: string;
      @Type(() => Price) @Transform(({ value }) => value.slice(1)) @ValidateNested({ each: true }) prices!: Price[];
      @ValidateNested() best!: Price;
    }
    const price = (amount) => ({ amount, since: TIME });
    const made = (amount) => Object.assign(new Price(), { amount, since: new Date(TIME) });
    const { value } = await compile(Offer).build({
      name: 'a',
      nameLong: 'b',
      prices: [price(1), price(2)],
      best: price(3),
    });
    expect({ ...value }).toStrictEqual({ name: 'a!', nameLong: 'a b', prices: [made(200)], best: made(300) });
  });

  test('a transform cannot change the input', async () => {
    const json = { x: [2, 1] };
    const { build } = compile(
      withField(
        Transform(({ value }) => value.sort()),
        IsInt({ each: true }),
      ),
    );
    expect([(await build(json)).value.x, json.x]).toEqual([
      [1, 2],
      [2, 1],
    ]);
  });

  test('what a transform makes is validated', async () => {
    const make = Transform(({ value }) => plainToInstance(Address, { ...value, zip: 'x' }));
    const { faults } = compile(withField(make, ValidateNested(), Reflect.metadata('design:type', Address)));
    expect(await faults({ x: { city: 'Ulm' } })).toEqual(['x.zip must be a postal code']);
  });

  test.each([BigInt, (text: string) => new URL(text)])(
    'text that a transform cannot parse is a fault of its field',
    async (parse) => {
      const { faults } = compile(
        withField(
          Type(() => String),
          Transform(({ value }) => parse(value)),
          cv.IsInstance(Object),
        ),
      );
      expect(await faults({ x: 'no' })).toEqual(['x is not in a form that can be read']);
    },
  );

  test("a transform's ToolError is a fault of its field", async () => {
    const refuse = Transform(() => {
      throw new ToolError('Unknown unit.');
    });
    expect(await compile(withField(refuse, IsString())).faults({ x: 'a' })).toEqual(['x is invalid: Unknown unit.']);
  });

  test.each<[string, (value: any) => unknown, PropertyDecorator, unknown, unknown]>([
    ['true', (value) => value === 'true', IsBoolean(), true, true],
    ['false', (value) => value !== 'false', IsBoolean(), false, false],
    ['a negation', (value) => !value, IsBoolean(), false, true],
    ['a list', (value) => value.split(',').map(Number), IsInt({ each: true }), [1, 2], [1, 2]],
    ['an empty list', (value) => value.split(','), IsString({ each: true }), [], []],
    ['JSON', (value) => JSON.parse(value), IsString({ each: true }), ['a,b'], ['a,b']],
    ['a date', (value) => new Date(value.toUpperCase()), IsDate(), TIME, new Date(TIME)],
  ])('a transform written for query strings reads %s', async (_name, read, rule, given, expected) => {
    const { build } = compile(
      withField(
        Transform(({ value }) => read(value)),
        rule,
      ),
    );
    expect((await build({ x: given })).value.x).toEqual(expected);
  });

  test('a list that text cannot carry is not split wrongly', async () => {
    const { build } = compile(
      withField(
        Transform(({ value }) => value.split(',')),
        IsString({ each: true }),
      ),
    );
    await expect(build({ x: ['a,b'] })).rejects.toThrow('split is not a function');
  });

  test('@Type says what JSON a transform reads', async () => {
    const Sample = withField(
      Type(() => String),
      Transform(({ value }) => BigInt(value)),
      Allow(),
      Reflect.metadata('design:type', BigInt),
    );
    const { fields, build } = compile(source(Sample, { x: { problem: 'JSON cannot express bigint.', not: {} } }));
    expect(fields.x).toEqual(string);
    expect((await build({ x: '12' })).value.x).toBe(12n);
  });
});

describe('Nest', () => {
  test.each([undefined, { skipNullProperties: false }])('PartialType with %j', async (options) => {
    class Update extends PartialType(CreateUser, options) {}
    const { schema, fields, build } = compile(Update);
    expect(schema.required).toBeUndefined();
    expect(fields.name).toEqual({ type: 'string', minLength: 3 });
    expect(Object.keys((await build({})).value)).toEqual([]);
    expect((await build(ada)).value.address).toBeInstanceOf(Address);
  });

  test('PartialType does not reset the fields that an update leaves out', async () => {
    class Create {
      @IsString() status = 'draft';
      @IsString() id = crypto.randomUUID();
      @IsInt() rank = 1;
    }
    class Update extends PartialType(Create) {
      override rank = 2;
    }
    const written = { 'status?': { ...string, default: 'draft' }, 'id?': string, 'rank?': { type: 'number' } };
    const { fields, build } = compile(source(Update, written));
    expect(fields).toEqual({ status: string, id: string, rank: { type: 'integer', default: 2 } });
    expect({ ...(await build({})).value }).toStrictEqual({ rank: 2 });
    expect((await build({ status: 'live' })).value.status).toBe('live');

    class PartialRefund {
      @IsOptional() @IsString() reason = 'late';
    }
    expect((await compile(PartialRefund).build({})).value.reason).toBe('late');
  });

  test('PickType and IntersectionType', async () => {
    class Both extends IntersectionType(PickType(CreateUser, ['name', 'credit']), Address) {}
    const { schema, fields, build } = compile(Both);
    expect(Object.keys(fields).sort()).toEqual(['city', 'credit', 'name', 'zip']);
    expect(schema.required!.toSorted()).toEqual(['city', 'name']);
    expect((await build({ name: 'Ada', city: 'Ulm' })).value).toEqual({ name: 'Ada', city: 'Ulm', credit: 10 });
  });

  test('@ApiProperty describes a field, also through a mapped type', async () => {
    const swagger = await import('@nestjs/swagger');
    class Order {
      @swagger.ApiProperty({ description: 'Where the money goes', example: 'DE89' }) @cv.IsIBAN() iban!: string;
    }
    expect(compile(swagger.PartialType(Order)).fields.iban).toEqual({
      type: 'string',
      description: 'Where the money goes. Must be an IBAN.',
      examples: ['DE89'],
    });
  });
});

describe('from source', () => {
  test('plain JSON needs no building', () => {
    const type = source(undefined, { query: string }) as any;
    expect(compileType(type, { place: 'A.b()' })).toEqual({ schema: type });
  });

  test('validators merge into exact types and JSDoc', () => {
    class Search {
      @IsString() mode!: string;
      @IsInt() @Min(1) limit!: number;
      @IsString() forgotten?: string;
      @IsString() neverNull!: string | null;
      @IsOptional() @IsString() clearable?: string | null;
      @Allow() labels?: Record<string, string>;
      owner!: object;
    }
    const nullable = { type: ['string', 'null'] };
    const labels = { type: 'object', additionalProperties: string };
    const { schema, fields } = compile(
      source(Search, {
        mode: { type: 'string', enum: ['a', 'b'], description: 'How.' },
        limit: { type: 'number', minimum: 0, maximum: 9 },
        'forgotten?': string,
        neverNull: nullable,
        'clearable?': nullable,
        'labels?': labels,
        owner: { problem: 'JSON cannot express it.', not: {} },
      }),
    );
    expect(fields).toEqual({
      mode: { type: 'string', enum: ['a', 'b'], description: 'How.' },
      limit: { type: 'integer', minimum: 1, maximum: 9 },
      forgotten: string,
      neverNull: string,
      clearable: nullable,
      labels,
    });
    expect(schema.required).toEqual(['mode', 'limit', 'forgotten', 'neverNull']);
  });

  test('a shown field that JSON cannot express is refused', () => {
    const fields = { x: { problem: 'Take a string.', not: {} } };
    expect(() => compile(source(withField(Allow()), fields))).toThrow(/Sample\.x .*Take a string\./);
    expect(() => compile(source(undefined, fields))).toThrow(/refund\(dto\): x .*Take a string\./);
  });

  test('values are built through arrays, tuples, records, unions and recursion', async () => {
    const address = source(Address, { city: string, 'zip?': string });
    const { schema, build, faults } = compile({
      ...source(undefined, {
        pair: { type: 'array', prefixItems: [string, date], items: false },
        byName: { type: 'object', additionalProperties: { type: 'array', items: address } },
        byPrefix: { type: 'object', patternProperties: { '^at': date } },
        either: { type: 'array', items: { anyOf: [{ type: 'number' }, address, date, { type: 'null' }] } },
        chain: { $ref: '#/$defs/Chain' },
      }),
      $defs: { Chain: source(undefined, { at: date, 'next?': { $ref: '#/$defs/Chain' } }) },
    });
    expect(JSON.stringify(schema)).not.toMatch(/instanceOf|fields/);
    const json = {
      pair: [TIME, TIME],
      byName: JSON.parse('{"__proto__":[{"city":"Ulm"}]}'),
      byPrefix: { at1: TIME },
      either: [1, { city: 'Ulm' }, TIME, null],
      chain: { at: TIME, next: { at: TIME } },
    };
    const { value } = await build(json);
    const when = new Date(TIME);
    expect(value.pair).toEqual([TIME, when]);
    expect(Object.entries(value.byName)).toEqual([['__proto__', [expect.any(Address)]]]);
    expect(value.byPrefix).toEqual({ at1: when });
    expect(value.either).toEqual([1, expect.any(Address), when, null]);
    expect(value.chain).toEqual({ at: when, next: { at: when } });
    expect(await faults({ ...json, byName: { a: [{ city: 'Ulm', zip: 'x' }] } })).toEqual([
      'byName.a.0.zip must be a postal code',
    ]);
  });

  test('a class without decorators is still an instance', async () => {
    class Point {
      x!: number;
      double() {
        return this.x * 2;
      }
    }
    expect((await compile(source(Point, { x: { type: 'number' } })).build({ x: 2 })).value.double()).toBe(4);
  });

  test('a definition that only a hidden field used is dropped', () => {
    const type = source(Address, { city: string, parent: { $ref: '#/$defs/Tree' } });
    expect(
      compile({ ...type, $defs: { Tree: { type: 'array', items: { $ref: '#/$defs/Tree' } } } }).schema.$defs,
    ).toBeUndefined();
  });
});

describe('omit', () => {
  class Query {
    @cv.IsUUID() tenantId!: string;
    @Transform(({ value }) => value.trim()) @IsString() text!: string;
    @Allow() db!: object;
  }
  const tenantId = crypto.randomUUID();

  test('injected fields leave the schema and arrive as they are, still validated', async () => {
    const db = { address: new Address(), self: {} };
    db.self = db;
    const { schema, build, faults } = compile(Query, ['tenantId', 'db']);
    expect(schema).toMatchObject({ properties: { text: string }, required: ['text'] });
    expect(Object.keys(schema.properties!)).toEqual(['text']);
    const { value } = await build({ text: 'a', tenantId, db });
    expect([value.tenantId, value.db === db]).toEqual([tenantId, true]);
    expect(await faults({ text: 'a', tenantId: '', db })).toEqual(['tenantId must be a UUID']);
  });

  test('a positional parameter', async () => {
    const { schema, build } = compile(source(undefined, { at: date, user: { instanceOf: Object } }), ['user']);
    expect(schema.required).toEqual(['at']);
    const user = new Address();
    expect((await build({ at: TIME, user })).value.user).toBe(user);
  });

  test('a misspelt name is refused, since the real field would stay with the model', () => {
    expect(() => compile(Query, ['tenantID', 'db'])).toThrow(/inject names "tenantID"/);
  });
});
