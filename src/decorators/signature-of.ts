import { ToolwrightError } from '../core/errors.js';
import type { Constructor } from '../core/json.js';
import { lineage } from '../core/lineage.js';
import type { MethodSignature } from '../schema/signature.js';
import {
  ADD_SCHEMAS,
  CANARY,
  SCHEMAS_VERSION,
  type StoredSignature,
  type StoredToolset,
  inheritComments,
  instantiate,
} from '../schema/stored-signature.js';
import { editedTools } from './edited-source.js';
import { ownTable } from './own-table.js';
import { sourceSignature } from './source-signature.js';
import type { Site, Sites } from './stack-frames.js';
import { codeOf, describeChange, describeClass, describeDefault } from './staleness.js';

export { noteToolSite } from './source-signature.js';
export type { Site } from './stack-frames.js';

const REGENERATE = 'Run `npx toolwright generate` and build again.';

/**
 * What the source says of a tool's method: from `registerSchemas()`, or else from the running source itself.
 * It gives nothing for compiled code that has registered nothing, and throws rather than give a stale answer.
 */
export function signatureOf(toolset: Constructor, method: string, sites: Sites): MethodSignature | undefined {
  const classes = lineage(toolset).reverse();
  const ownerAt = Math.max(
    0,
    classes.findIndex((it) => Object.hasOwn(it.prototype as object, method)),
  );
  const owner = classes[ownerAt] ?? toolset;
  // Whatever lies above the class that declares the method describes another method.
  const heirs = classes.slice(0, ownerAt + 1);

  const holder = heirs.find((it) => registered(it, method));
  let found = holder && complete(registered(holder, method), holder, method);
  const change = holder && found && changeSinceGenerated(holder, owner, method, found, sites.declared);
  if (change) throw stale(owner, method, change);
  if (holder) refuseEdited(heirs.slice(0, heirs.indexOf(holder) + 1), holder, method, sites.declared);

  if (!found) {
    found = complete(sourceSignature(owner, method, sites), owner, method);
    if (!found && tableOf(owner)) throw stale(owner, method, 'it was not a tool then');
    const overridden = !found && classes.find((it) => registered(it, method));
    if (overridden) {
      const message = `${owner.name}.${method} overrides a tool, and has no schemas of its own. ${remedyForSubclass(overridden)}`;
      throw new ToolwrightError('stale_schemas', message);
    }
    // The file may have been saved again since it was loaded.
    const edit = found && describeChange(owner, method, found, true);
    if (edit)
      throw new ToolwrightError(
        'stale_schemas',
        `${owner.name}.${method} differs from its source: ${edit}. Start the program again.`,
      );
  }
  for (const heir of heirs.slice(0, -1)) {
    if (found?.generic) found = complete(sourceSignature(heir, method, sites), heir, method) ?? found;
  }
  if (found?.generic) return refuseOpenTypes(found, toolset, holder);
  return found;
}

/** Looks for what the assertions in a generated module cannot show a compiler. */
function changeSinceGenerated(
  holder: Constructor,
  owner: Constructor,
  method: string,
  signature: StoredSignature,
  declared: Site,
): string | undefined {
  const checks = tableOf(holder)?.checks;
  const keepsNames = String(checks?.canary).includes(CANARY);
  const change = describeChange(owner, method, signature, keepsNames, declared.method);
  if (change || !checks) return change;
  return (
    (holder === owner ? describeClass(owner, method, signature) : undefined) ??
    describeDefault(codeOf(owner, method, declared.method), method, signature, keepsNames)
  );
}

/** @param heirs From the class that is extracted to the one whose schemas it would use. */
function refuseEdited(heirs: Constructor[], holder: Constructor, method: string, declared: Site): void {
  const notes = tableOf(holder)?.checks?.notes;
  const edited = notes ? editedTools(notes, declared) : [];
  const heir = heirs.find((it) => edited.includes(`${tableOf(it)?.name ?? it.name}.${method}`));
  if (heir) throw stale(heir, method, 'its source now gives others', holder);
}

const remedyFor = (holder: Constructor) => tableOf(holder)?.checks?.notes?.remedy ?? REGENERATE;

/** Only a module with notes is surely the project's own. Otherwise the base may be a package's. */
const remedyForSubclass = (base: Constructor) =>
  `Export the class. ${tableOf(base)?.checks?.notes ? remedyFor(base) : `${ADD_SCHEMAS}.`}`;

function tableOf(toolset: Constructor): StoredToolset | undefined {
  const table = ownTable(toolset);
  if (!table || table.version === SCHEMAS_VERSION) return table;
  throw new ToolwrightError(
    'stale_schemas',
    `${toolset.name}'s schemas are from another version of toolwright. ${REGENERATE}`,
  );
}

function registered(toolset: Constructor, method: string): StoredSignature | undefined {
  const methods = tableOf(toolset)?.methods;
  return methods && Object.hasOwn(methods, method) ? methods[method] : undefined;
}

/** Adds what only a package's own schemas know: its declaration files have no defaults, and often no comments. */
function complete(own: StoredSignature | undefined, toolset: Constructor, method: string): StoredSignature | undefined {
  if (!own?.completes) return own;
  const ancestors = lineage(toolset).reverse().slice(1);
  const parent = ancestors.find((it) => registered(it, method));
  const base = parent && complete(registered(parent, method), parent, method);
  if (!base) return own;
  return own.completes === 'inherited' ? instantiate(base, own) : inheritComments(own, base);
}

/** An open type is a parameter's problem, or the result's, since `inject` or a schema may stand in for it. */
function refuseOpenTypes(signature: StoredSignature, toolset: Constructor, holder?: Constructor): MethodSignature {
  const isUngenerated = holder && holder !== toolset && tableOf(holder)?.checks;
  const unknown = (type: string) =>
    `depends on ${type}, and nothing says what that is for ${toolset.name}. ` +
    (isUngenerated
      ? remedyForSubclass(holder)
      : 'Extract the tools of a subclass that gives the type arguments. Compiled code needs `toolwright/plugin`, or that subclass exported and `npx toolwright generate`.');
  const parameters = signature.parameters.map(({ schema, ...parameter }) => {
    const text = JSON.stringify([schema, JSON.stringify(schema ?? {}).includes('"$ref"') && signature.$defs]);
    const open = /"\$generic":("(?:\\.|[^"])*")/.exec(text)?.[1];
    if (open === undefined) return { ...parameter, schema };
    return { ...parameter, problem: `its type ${unknown(JSON.parse(open) as string)}` };
  });
  // Going by the constraint would drop the fields that the subclass's own type adds.
  const open = signature.openResult ?? (isUngenerated && signature.subclassResult && 'a type parameter');
  if (!open) return { ...signature, parameters };
  const message = `its result ${unknown(open)} Or give it an outputSchema.`;
  const code = isUngenerated ? 'stale_schemas' : 'unknown_return_type';
  return { ...signature, parameters, resultProblem: { code, message } };
}

function stale(owner: Constructor, method: string, change: string, holder = owner): ToolwrightError {
  const name = tableOf(owner)?.name ?? owner.name;
  return new ToolwrightError(
    'stale_schemas',
    `${name}.${method} has changed since its schemas were generated: ${change}. ${remedyFor(holder)}`,
  );
}
