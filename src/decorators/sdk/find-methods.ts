import { existsSync, readFileSync } from 'node:fs';
import { besideEntry } from '../../core/beside-entry.js';
import { ToolwrightError } from '../../core/errors.js';
import {
  SDK_TABLES_KEY,
  SDK_TABLE_FILE,
  type SdkCall,
  type SdkMethod,
  type SdkTable,
  sdkKey,
} from '../../schema/sdk-method.js';
import { SCHEMAS_VERSION } from '../../schema/stored-signature.js';
import { editedTools } from '../edited-source.js';
import { cachedReport } from '../source-cache.js';
import { type Site, sourceFrames } from '../stack-frames.js';

const callsByFile = new Map<string, SdkCall[]>();

function callAt(site: Site): SdkCall | undefined {
  const [frame] = sourceFrames(site);
  if (!frame || !existsSync(frame.file)) return undefined;
  const { file, line, column } = frame;
  if (!callsByFile.has(file)) {
    // One run of the compiler serves the files that this one imports too.
    const { sdkCalls = [] } = cachedReport({ files: [file], wholeProject: false, sdks: true });
    for (const read of new Set([file, ...sdkCalls.map((call) => call.file)])) {
      callsByFile.set(
        read,
        sdkCalls.filter((call) => call.file === read),
      );
    }
  }
  const onLine = callsByFile.get(file)?.filter(({ from, to }) => from <= line && line <= to) ?? [];
  return onLine.length > 1 ? onLine.find(({ columns: [from, to] }) => from <= column && column < to) : onLine[0];
}

let leftByBuild: SdkTable[] | undefined;

function generatedTables(): SdkTable[] {
  const imported = Reflect.get(globalThis, Symbol.for(SDK_TABLES_KEY)) as SdkTable[] | undefined;
  const path = !imported && !leftByBuild && besideEntry(SDK_TABLE_FILE);
  if (path) leftByBuild = [JSON.parse(readFileSync(path, 'utf8')) as SdkTable];
  return imported ?? leftByBuild ?? [];
}

function generated(key: string, origin: string, site: Site): SdkMethod {
  const tables = generatedTables();
  const remedy = tables[0]?.checks.notes?.remedy ?? 'Run `npx toolwright generate` and build again.';
  const stale = (cause: string) => new ToolwrightError('stale_schemas', `${origin}: ${cause}. ${remedy}`);
  const holders = tables.filter(({ methods }) => Object.hasOwn(methods, key));
  const [table] = holders;
  const method = table?.methods[key];
  if (tables.length === 0) {
    const ways =
      "Build with toolwright/plugin. Or run `npx toolwright generate` and import its module before this call's file.";
    throw new ToolwrightError('unknown_parameter_type', `${origin}: the method's types are not known. ${ways}`);
  }
  if (!table || !method) throw stale('it was not listed when the schemas were generated');
  if (table.version !== SCHEMAS_VERSION) throw stale('its schemas are from another version of toolwright');
  if (holders.length > 1 && new Set(holders.map(({ methods }) => JSON.stringify(methods[key]))).size > 1) {
    const message = `${origin}: several generated modules have a method of this name. Give each toolsFrom its own prefix.`;
    throw new ToolwrightError('ambiguous_toolset', message);
  }
  const { notes } = table.checks;
  if (notes && editedTools(notes, site).includes(key)) throw stale('its source now gives other schemas');
  return method;
}

/** What is known of a listed method: from the running source, or else from a generated module. */
export function findMethod(name: string, prefix: string, origin: string, site: Site): SdkMethod {
  const methods = callAt(site)?.methods;
  return methods ? methodIn(methods, name, origin) : generated(sdkKey(prefix, name), origin, site);
}

export function methodIn(methods: SdkCall['methods'], name: string, origin: string): SdkMethod {
  const method = Object.hasOwn(methods, name) ? methods[name] : undefined;
  if (method) return method;
  const remedy = 'Give the object a type that declares it, and list the methods in an object literal.';
  throw new ToolwrightError('unknown_parameter_type', `${origin}: the method's types are not known. ${remedy}`);
}
