#!/usr/bin/env node
import { Command } from 'commander';
import pc from 'picocolors';
import { ToolwrightError } from '../core/errors.js';
import type { GenerateOptions } from './generate.js';

// Each command loads its own code when it runs, so that none pays for another's dependencies.
const program = new Command('toolwright').description('Give language models tools.').showHelpAfterError();

program
  .command('generate')
  .description("write toolwright.gen.ts, which gives compiled code its tools' schemas")
  .argument('[paths...]', 'files and directories to look in (default: the whole project, less its tests)')
  .option('-p, --project <path>', 'the tsconfig, or its directory', 'tsconfig.json')
  .option('-o, --out <file>', 'where to write (default: toolwright.gen.ts in the source root)')
  .option('--each', 'write one module for each path, inside it')
  .option('--check', 'write nothing, and fail if the module is missing or stale')
  .option('-w, --watch', 'write again whenever a source file changes')
  .action(async (paths: string[], options: GenerateOptions) => {
    const { runGenerate } = await import('./generate.js');
    runGenerate(paths, options);
  });

program.parseAsync().catch((error: unknown) => {
  console.error(error instanceof ToolwrightError ? `${pc.red('error')} ${error.message}` : error);
  process.exitCode = 1;
});
