import { existsSync } from 'node:fs';
import { printable } from '../core/printable.js';
import { ToolwrightError } from '../index.js';
import type { Update } from '../inspector/protocol.js';
import { serveInspector } from '../inspector/server.js';
import { Workbench } from '../inspector/workbench.js';
import type { ContextOptions, JsonOptions, ModelOptions, ModuleOptions } from './options.js';
import { readContext } from './read-input.js';
import { EXIT, colors, count, errorColors, inline, note, print, printJson } from './terminal/output.js';

export interface InspectOptions extends ModuleOptions, ContextOptions, ModelOptions, JsonOptions {
  port?: number;
}

function showLoads(update: Update): void {
  if (update.type === 'catalog') note(errorColors.dim(`Loaded ${count(update.catalog.tools.length, 'tool')}.`));
  const error = update.type === 'status' && update.status.error;
  if (error) note(`${errorColors.red('error')} ${printable(error.message)}`);
}

/** `toolwright inspect`. */
export async function runInspect(file: string, options: InspectOptions): Promise<number> {
  // Any other fault is shown in the page, to be cured by a save.
  if (!existsSync(file)) {
    throw new ToolwrightError('module_not_found', `There is no file ${file}. Give the path of your tools' module.`);
  }
  const workbench = new Workbench({ ...options, file, context: readContext(options) });
  const server = await serveInspector(workbench, options.port ?? 0);
  const stopped = new Promise((stop) => process.on('SIGINT', stop).on('SIGTERM', stop));
  const { url } = server;
  const caution = 'Whoever has this address can run the tools. Ctrl-C stops.';
  if (options.json) printJson({ url }, 0);
  else print(`Inspecting ${inline(file)} at`, '', `  ${colors.cyan(url)}`, '', caution);

  const unfollow = workbench.follow(showLoads);
  workbench.obey({ type: 'reload' });
  await stopped;
  unfollow();
  server.close();
  await workbench.close();
  return EXIT.ok;
}
