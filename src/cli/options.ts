import { type Command, InvalidArgumentError } from 'commander';

export interface ModuleOptions {
  export?: string;
}

export interface JsonOptions {
  json?: boolean;
}

export interface ContextOptions {
  context?: string;
}

export interface ModelOptions {
  model?: string;
  baseUrl?: string;
}

/** Adds the module argument, and `--export`. Pass both to `loadModule`. */
export const withModule = (command: Command): Command =>
  command
    .argument('<module>', 'a .ts or .js file that exports toolsets, registries, tools or agents')
    .option('-e, --export <name>', 'use this export alone');

/** Adds `--context`, which `readContext` reads. */
export const withContext = (command: Command): Command =>
  command.option('-c, --context <json>', 'what tools receive as ctx.context: JSON, or @file');

/** Adds `--model` and `--base-url`, which `chooseModel` and `chooseAgent` read. */
export const withModel = (command: Command): Command =>
  command
    .option(
      '-m, --model <name>',
      'a model\'s name, a .gguf file, "local" or "local:owner/repo" (default: the agent\'s)',
    )
    .option('--base-url <url>', 'an OpenAI-compatible server (default: $OPENAI_BASE_URL, or OpenAI)');

/** The end of a command's `--help`. */
export const examples = (...lines: string[]): string =>
  `\nExamples:${lines.map((line) => `\n  $ toolwright ${line}`).join('')}`;

/** Reads an option that may be repeated, or hold several values with commas between. */
export const list = (text: string, earlier: string[] = []): string[] => [...earlier, ...text.split(/\s*,\s*/)];

/** Reads an option that is a whole number in a range. */
export const numberFrom =
  (least: number, most: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
