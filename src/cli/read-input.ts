import { readFileSync } from 'node:fs';
import { messageOf } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import { ToolwrightError } from '../index.js';
import type { ContextOptions } from './options.js';

/** The text of a UTF-8 file, less any byte order mark. `-` is standard input. */
export function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file === '-' ? 0 : file));
  } catch (cause) {
    const problem = cause instanceof TypeError ? 'it is not UTF-8 text. Save it as UTF-8.' : messageOf(cause);
    throw new ToolwrightError('unreadable_file', `Cannot read ${file}: ${problem}`, { cause });
  }
}

/** An argument's own text, or with `@file` that file's. */
export function textOrFile(argument: string): string {
  return argument.startsWith('@') ? readText(argument.slice(1)) : argument;
}

/** The value of `--context`. */
export function readContext({ context }: ContextOptions): unknown {
  if (context === undefined) return undefined;
  const text = textOrFile(context);
  try {
    return JSON.parse(text);
  } catch (cause) {
    const remedy = `Write it as --context '{"userId":"u1"}', or as --context @file.json.`;
    throw new ToolwrightError('invalid_arguments', `--context is not JSON: ${messageOf(cause)}. ${remedy}`);
  }
}

/** There is no HTTP request here, so for a Nest application's agents the context stands in for one. */
export const callerOf = (context: unknown) => ({ context, request: isRecord(context) ? context : undefined });
