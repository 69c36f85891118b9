import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Constructor } from '../../core/json.js';
import { type Tool, ToolwrightError, extractTools } from '../../index.js';
import { TYPESCRIPT, compiledFiles } from './compiled.js';
import { importFile } from './import-file.js';
import type { Named } from './sort-exports.js';

/** A compiled application registers its schemas in its entry point, which is seldom the module that holds the tools. */
export async function registerGenerated(path: string): Promise<boolean> {
  const generated = TYPESCRIPT.test(path) ? undefined : findGenerated(dirname(path));
  if (generated) ((await importFile(generated)).registerSchemas as () => void)();
  return generated !== undefined;
}

/** The tools of an instance that the module at `path` gave. */
export async function toolsOfInstance(instance: object, path: string): Promise<Tool[]> {
  try {
    return [...extractTools(instance)];
  } catch (error) {
    if (!(await registerGenerated(path))) throw error;
    return [...extractTools(instance)];
  }
}

/** The tools of an exported class. An abstract class has none. */
export async function toolsOfClass(
  { name, value: Class }: Named<Constructor<object>>,
  path: string,
  describeOnly: boolean,
): Promise<Tool[]> {
  const known = compiledFiles.get(path)?.constructors[name];
  if (known === null) return [];
  const needed = known?.join(', ') ?? (takesArguments(Class) ? '…' : '');
  if (!needed) return await toolsOfInstance(Reflect.construct(Class, []) as object, path);

  const error = new ToolwrightError(
    'constructor_needs_arguments',
    `${Class.name} cannot be built here, because its constructor needs arguments. Export an instance, from this ` +
      `module or a new one: export const tools = new ${Class.name}(${needed});`,
  );
  if (!describeOnly) throw error;
  const tools = await toolsOfInstance(Object.create(Class.prototype as object) as object, path);
  return tools.map((tool) => ({ ...tool, execute: () => Promise.reject(error) }));
}

/** A class with no constructor of its own passes its arguments up. */
function takesArguments(Class: Constructor): boolean {
  const parent = Object.getPrototypeOf(Class) as Constructor;
  const isImplicit = !/\bconstructor\s*\(/.test(String(Class)) || String(Class).includes('super(...arguments)');
  return Class.length > 0 || (isImplicit && parent.prototype !== undefined && takesArguments(parent));
}

function findGenerated(directory: string): string | undefined {
  const path = join(directory, 'toolwright.gen.js');
  if (existsSync(path)) return path;
  const isTop = existsSync(join(directory, 'package.json')) || dirname(directory) === directory;
  return isTop ? undefined : findGenerated(dirname(directory));
}
