import { type Dialect, renderTool } from '../index.js';
import { loadModule } from './load-module.js';
import type { JsonOptions, ModuleOptions } from './options.js';
import { EXIT, printJson } from './terminal/output.js';

export interface SchemaOptions extends ModuleOptions, JsonOptions {
  for: Dialect;
}

/** `toolwright schema`. */
export async function runSchema(module: string, options: SchemaOptions): Promise<number> {
  const { tools } = await loadModule(module, { ...options, describeOnly: true });
  printJson(tools.tools.map((tool) => renderTool(tool, options.for)));
  return EXIT.ok;
}
