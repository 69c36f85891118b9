import { realpathSync, statSync } from 'node:fs';
import { messageOf } from '../core/errors.js';
import { type AnyAgent, type Tool, ToolRegistry, ToolwrightError } from '../index.js';
import { compiledFiles } from './load/compiled.js';
import { importFile } from './load/import-file.js';
import { isNestApp, isNestModule, loadNest } from './load/nest-app.js';
import { type SortedExports, ownToolsOf, sortExports } from './load/sort-exports.js';
import { toolsOfClass, toolsOfInstance } from './load/toolsets.js';

export interface LoadOptions {
  /** Use this export alone. */
  export?: string;
  /** No tool will run, so a class whose constructor needs arguments is read without being built. */
  describeOnly?: boolean;
}

export interface LoadedModule {
  /** Every tool, once. `tool.source` names its class and instance. */
  tools: ToolRegistry;
  agents: AnyAgent[];
  /** The tools are those of a Nest application that has one. */
  hasGlobalGuard?: boolean;
  /** The module's own path, and those of the project's TypeScript files that it imports: what to watch. */
  files: string[];
}

/**
 * Runs a `.ts` or `.js` module and gathers its exported toolsets (classes or instances), registries, tools and agents,
 * or those of the Nest application that it exports.
 * Node keeps a module for the life of the process, so loading it anew takes a new process.
 *
 * @example
 * const { tools, agents } = await loadModule('src/tools.ts');
 */
export async function loadModule(file: string, options: LoadOptions = {}): Promise<LoadedModule> {
  if (!/\.[cm]?[jt]sx?$/.test(file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) {
    throw new ToolwrightError(
      'module_not_found',
      `${file} is not a .ts or .js file. Give the path of your tools' module.`,
    );
  }
  const path = realpathSync(file);
  try {
    const found = await toolsOf(await chosenExports(path, file, options.export), path, options);
    if (found.tools.size > 0 || found.agents.length > 0)
      return { ...found, files: [...new Set([path, ...compiledFiles.keys()])] };
  } catch (cause) {
    if (cause instanceof ToolwrightError) throw cause;
    throw new ToolwrightError('module_failed', `${file} failed while loading: ${messageOf(cause)}`, { cause });
  }
  const remedy =
    'Export a class with @tool methods, an instance of one, a registry, a tool, an agent or a Nest module.';
  throw new ToolwrightError('no_tools', `${file} exports no tools. ${remedy}`);
}

async function toolsOf(
  exported: Record<string, unknown>,
  path: string,
  { describeOnly = false }: LoadOptions,
): Promise<Omit<LoadedModule, 'files'>> {
  const app = Object.values(exported).find(isNestApp);
  if (app) return loadNest(app, path);
  const exports = sortExports(exported);
  const [root, another] = new Set(Object.values(exported).filter(isNestModule));
  // Classes that are exported beside a module are its controllers and providers.
  if (root && Object.values({ ...exports, classes: [] }).flat().length === 0) {
    if (!another) return loadNest(root, path);
    throw new ToolwrightError('unknown_export', `${path} exports several Nest modules. Choose the root with --export.`);
  }
  return { tools: await gather(exports, path, describeOnly), agents: exports.agents.map(({ value }) => value) };
}

async function chosenExports(path: string, file: string, only?: string): Promise<Record<string, unknown>> {
  const exports = { ...(await importFile(path)) };
  // CommonJS has no top-level await, so a promise stands in for it.
  if ('default' in exports) exports.default = await exports.default;
  if (only === undefined) return exports;
  if (Object.hasOwn(exports, only)) return { [only]: exports[only] };
  const names = Object.keys(exports).join(', ');
  throw new ToolwrightError('unknown_export', `${file} has no export "${only}". It exports: ${names || 'nothing'}.`);
}

/** A registry may filter or guard a toolset, so what one already covers is never added again in the raw. */
async function gather(exports: SortedExports, path: string, describeOnly: boolean): Promise<ToolRegistry> {
  const tools: Tool[] = [];
  const isSame = (a: Tool, b: Tool) => a.execute === b.execute;
  const addNew = (more: Iterable<Tool>, isTwin = isSame) => {
    const known = new Map(tools.map((tool) => [tool.name, tool]));
    for (const tool of more) {
      const twin = known.get(tool.name);
      if (!twin || !isTwin(twin, tool)) tools.push(tool);
    }
  };
  const isSameMethod = (a: Tool, b: Tool) =>
    isSame(a, b) || (a.source !== undefined && a.source.instance === b.source?.instance && a.origin === b.origin);
  const protections = (registry: ToolRegistry) =>
    Math.max(0, ...registry.tools.map(({ guards = [], middleware = [] }) => guards.length + middleware.length));

  const registries = exports.registries.map(({ value }) => value);
  for (const registry of registries.sort((a, b) => protections(b) - protections(a))) addNew(registry, isSameMethod);
  for (const { value } of exports.agents) addNew(ownToolsOf(value), (a, b) => a.origin === b.origin);
  const executors = new Set(tools.map((tool) => Reflect.get(tool, 'execute')));
  addNew(exports.looseTools.map(({ value }) => value).filter((tool) => !executors.has(Reflect.get(tool, 'execute'))));

  const covered = new Set(tools.flatMap(({ source }) => source?.instance ?? []));
  for (const { value } of exports.instances)
    if (!covered.has(value)) tools.push(...(await toolsOfInstance(value, path)));
  const heirs = [
    ...covered,
    ...exports.instances.map(({ value }) => value),
    ...exports.classes.map(({ value }) => value.prototype as object),
  ];
  for (const entry of exports.classes) {
    if (!heirs.some((heir) => heir instanceof entry.value))
      tools.push(...(await toolsOfClass(entry, path, describeOnly)));
  }

  try {
    return new ToolRegistry(tools);
  } catch (error) {
    if (!(error instanceof ToolwrightError) || error.code !== 'duplicate_tool_name') throw error;
    throw new ToolwrightError(error.code, `${error.message} Or choose one export with --export.`);
  }
}
