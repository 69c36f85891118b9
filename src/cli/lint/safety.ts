import type { JsonSchema } from '../../index.js';
import { mapSubschemas } from '../../core/map-subschemas.js';
import { type Fault, type Lintable, quoteAll } from './finding.js';

/** `passwordHash`, `password_hash` and `PASSWORD-HASH` all give `password hash`. */
const wordsOf = (name: string) => (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).join(' ').toLowerCase();

const SECRETS = [
  /\b(pass ?(word|phrase|code|hash)|passwd|pwd|pw|secret|salt|credential|ssn|cvv|cvc|t?otp)s?( digest| encrypted| enc)?$/,
  /(?<!\b(commit|git|tx|transaction|block|content|file|blur|geo|url) )\bhash(es)?$/,
  /\b(api|private|secret|access|signing|encryption) ?keys?$/,
  /(^|\b(access|refresh|auth|api|id|session|bearer|reset|verification|confirmation|remember) ?)token$/,
  /\b(recovery|backup|reset|otp|verification) codes?$/,
];
const FLAG = /^(is|has|needs|requires|must) /;

const IDENTITIES = [
  /^((current|acting|requesting|auth|authenticated|logged in) )?(user|tenant|owner|caller|actor|principal)( ?(id|uuid|name|email))?$/,
  /^(account|customer|org|organi[sz]ation|workspace|author|requester) ?(id|uuid)$/,
  /^(uid|is admin|on behalf of|(created|updated|approved|requested) by( id)?)$/,
];

const isSecret = (name: string) => !FLAG.test(wordsOf(name)) && SECRETS.some((words) => words.test(wordsOf(name)));
const isIdentity = (name: string) => IDENTITIES.some((words) => words.test(wordsOf(name)));

interface Place {
  schema: JsonSchema;
  path: string[];
  /** The references that lead to it. */
  refs: string[];
}

/** The paths of the fields that a type has and `omit` leaves in. An array takes no step, as in `omit`. */
function pathsTo(isWanted: (name: string) => boolean, type: JsonSchema, omit: readonly string[] = []): string[] {
  const omitted = omit.map((path) => path.replaceAll('[]', '').split('.'));
  /** What is left of each omitted path that runs through this one. */
  const omittedBelow = (path: string[]) =>
    omitted
      .filter((steps) => path.every((step, index) => steps[index] === step || steps[index] === '*'))
      .map((steps) => steps.slice(path.length).join('.'));

  const found = new Set<string>();
  const entered = new Set<string>();
  const places: Place[] = [{ schema: type, path: [], refs: [] }];
  for (const { schema, path, refs } of places) {
    const { $ref } = schema;
    // A shared type is reported at its shortest path, since linked types have too many.
    const visit = JSON.stringify([$ref, omittedBelow(path)]);
    if ($ref !== undefined && !refs.includes($ref) && !entered.has(visit)) {
      entered.add(visit);
      const target = type.$defs?.[decodeURIComponent($ref.replace('#/$defs/', ''))] ?? {};
      places.push({ schema: target, path, refs: [...refs, $ref] });
    }
    mapSubschemas(schema, (child, [keyword, key]) => {
      const isField = keyword === 'properties';
      const below = keyword.endsWith('roperties') ? [...path, isField ? String(key) : '*'] : path;
      if (keyword === '$defs' || omittedBelow(below).includes('')) return child;
      if (isField && isWanted(String(key))) found.add(below.join('.'));
      else places.push({ schema: child, path: below, refs });
      return child;
    });
  }
  return [...found];
}

function secretInResult({ returnType, outputSchema, omit }: Lintable): Fault | false {
  const paths = pathsTo(isSecret, returnType ?? outputSchema ?? {}, omit);
  const option = [...(omit ?? []), ...paths].map((path) => `'${path}'`).join(', ');
  return (
    paths.length > 0 && {
      rule: 'secret_in_result',
      severity: 'warning',
      message: `The model is sent ${quoteAll(paths)} in its result.`,
      fix: `Leave that out of the return type, or give the tool { omit: [${option}] }.`,
    }
  );
}

function identityFromModel({ inputSchema }: Lintable): Fault | false {
  const paths = pathsTo(isIdentity, inputSchema);
  const name = paths[0]?.split('.').at(-1) ?? '';
  const fill = `fill it with { inject: { ${name}: (ctx) => ctx.context.${name} } }.`;
  return (
    paths.length > 0 && {
      rule: 'identity_from_model',
      severity: 'warning',
      message: `The model chooses ${quoteAll(paths)}, so a prompt can make it act as someone else.`,
      fix: `If that is the caller, ${paths[0] === name ? fill : `make it a parameter of its own, and ${fill}`}`,
    }
  );
}

/** Nest's own keys, spelt out so that nothing of it is loaded. */
const hasMetadata = (target: unknown, key: string) =>
  typeof target === 'function' && [Reflect.getMetadata(key, target) ?? []].flat().length > 0;

function unguardedWrite({ source, readOnly, external, enabled, guards = [] }: Lintable): Fault | false {
  if (!source || readOnly || external || guards.length > 0 || typeof enabled === 'function') return false;
  const { toolset, declaredIn, method } = source;
  const isNest = hasMetadata(toolset, '__injectable__') || hasMetadata(toolset, '__controller__');
  const targets = [toolset, ...declaredIn.map((Class): unknown => Reflect.get(Class.prototype as object, method))];
  return (
    isNest &&
    !targets.some((target) => hasMetadata(target, '__guards__')) && {
      rule: 'unguarded_write',
      severity: 'warning',
      message: 'It may write, and neither it nor its class has a guard.',
      fix: 'Add @UseGuards(), or { readOnly: true } if it only reads. To count global guards, lint the root module.',
    }
  );
}

export const SAFETY_RULES = [secretInResult, identityFromModel, unguardedWrite];
