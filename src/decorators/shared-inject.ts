import { ToolwrightError } from '../core/errors.js';
import type { JsonSchema } from '../core/json.js';
import { mapSubschemas } from '../core/map-subschemas.js';
import type { ToolInput } from '../registry/define-tool.js';
import type { ToolOptions } from '../registry/tool-options.js';
import { ownToolset } from './toolset.js';

type Inject = NonNullable<ToolOptions['inject']>;

const plain = (name: string) => name.replace(/[_-]/g, '').toLowerCase();

function fieldsOf(schema: JsonSchema, found: string[] = []): string[] {
  found.push(...Object.keys(schema.properties ?? {}));
  mapSubschemas(schema, (part) => (fieldsOf(part, found), part));
  return found;
}

/** The application meant to fill this value, so a spelling or a place that `inject` misses must not reach the model. */
function refuseLookalike(key: string, { contract }: ToolInput, origin: string): void {
  const field = fieldsOf(contract.schema).find((name) => plain(name) === plain(key));
  if (field === undefined) return;
  const remedy = `Take it as a parameter named ${key}, or give it another name if it means something else.`;
  throw new ToolwrightError(
    'invalid_inject',
    `${origin}: its class injects "${key}", but the model could still set "${field}". ${remedy}`,
  );
}

interface Method {
  origin: string;
  parameters: readonly string[];
  own: Inject | undefined;
  inputWith: (inject: Inject) => ToolInput;
}

/** A method's own `inject`, with those entries of its class's that it has a parameter or a field for. */
export function withSharedInject(shared: Inject, { origin, parameters, own, inputWith }: Method): Inject {
  const entries = Object.entries(shared);
  let inject = { ...Object.fromEntries(entries.filter(([key]) => parameters.includes(key))), ...own };
  const lacking: string[] = [];
  for (const [key, provide] of entries.filter(([name]) => !Object.hasOwn(inject, name))) {
    try {
      inputWith({ ...inject, [key]: provide });
      inject = { ...inject, [key]: provide };
    } catch (error) {
      if ((error as Partial<ToolwrightError>).code !== 'invalid_inject') throw error;
      lacking.push(key);
    }
  }
  for (const key of lacking) refuseLookalike(key, inputWith(inject), origin);
  return inject;
}

/** A base class may inject what only some subclasses take, but a name that a class's own tools all lack is a slip. */
export function refuseUntaken(prototype: object, taken: readonly string[]): void {
  const key = Object.keys(ownToolset(prototype)?.inject ?? {}).find((name) => !taken.includes(name));
  if (key === undefined) return;
  throw new ToolwrightError(
    'invalid_inject',
    `${prototype.constructor.name}: inject names "${key}", which none of its tools takes. Correct the name.`,
  );
}
