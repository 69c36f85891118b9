import { printable } from '../core/printable.js';
import { type CallOptions, ToolError, type ToolFailure, redact } from '../index.js';
import { loadModule } from './load-module.js';
import type { ContextOptions, JsonOptions, ModuleOptions } from './options.js';
import { readContext, readText, textOrFile } from './read-input.js';
import { codeOf, resultJson } from './result-json.js';
import { EXIT, errorColors, inline, note, print, printJson } from './terminal/output.js';
import { INTERRUPTED, askDecision } from './terminal/prompts.js';
import { ownFrames } from './terminal/run-command.js';

export interface CallCommandOptions extends ModuleOptions, ContextOptions, JsonOptions {
  yes?: boolean;
  dryRun?: boolean;
}

const { dim, red } = errorColors;

const askIfPossible: CallOptions['approve'] = async (call) => {
  if (!process.stdin.isTTY) return undefined;
  const decision = await askDecision(call);
  return decision !== INTERRUPTED && decision;
};

/** `toolwright call`. */
export async function runCall(
  module: string,
  name: string,
  json: string,
  options: CallCommandOptions,
): Promise<number> {
  const { yes, dryRun } = options;
  const args = json === '-' ? readText('-') : textOrFile(json);
  const context = readContext(options);
  const { tools } = await loadModule(module, options);
  const result = await tools
    .call(name, args, {
      context,
      dryRun,
      approve: yes || dryRun ? () => true : askIfPossible,
      answer: askIfPossible,
      onProgress: (message) => note(dim(inline(message))),
    })
    .catch((thrown: unknown): ToolFailure => {
      // A tool with onError: 'throw'.
      const error = thrown as Error;
      return { ok: false, error, text: redact(error.message) };
    });

  if (dryRun && result.ok) result.text = 'The call is valid. It did not run.';
  if (options.json) printJson(resultJson(result));
  else if (result.ok) print(printable(result.text), ...(result.attachments ?? []).map(({ type }) => `[${type}]`));
  else explain(result);

  if (result.ok) return EXIT.ok;
  return /^approval_(required|denied)$/.test(String(codeOf(result.error))) ? EXIT.unapproved : EXIT.failed;
}

/** What the model would read, and then what only the developer is told. */
function explain({ text, error, pending }: ToolFailure): void {
  note(`${red('✖')} ${printable(text)}`);
  if (pending?.kind === 'approval') note(dim('Pass --yes to approve it.'));
  if (error instanceof ToolError) return;
  const message = redact(error.message);
  if (!text.includes(message)) note(dim(printable(`${error.name}: ${message}`)));
  for (const frame of ownFrames(error)) note(dim(printable(frame)));
}
