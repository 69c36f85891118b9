import { ToolError } from '../../src/index.js';

export const refuse = (code: string, message: string, cause?: unknown): ToolError =>
  new ToolError(message, { code: `files_${code}`, cause });

export const systemCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code;

const REASONS: Record<string, string> = {
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  ENAMETOOLONG: 'the name is too long',
  ENOENT: 'it is no longer there',
};

/** Words a system error, whose own message holds the absolute path. Any other error is given back. */
export function explained(error: unknown, path: string): unknown {
  if (!(error as NodeJS.ErrnoException).syscall) return error;
  const code = systemCode(error) ?? '';
  return refuse('unavailable', `Cannot use ${path || '.'}: ${REASONS[code] ?? `system error ${code}`}.`, error);
}

export const tooLarge = (maxBytes: number): ToolError =>
  refuse('too_large', `A file of more than ${maxBytes} bytes cannot be written or edited, so nothing changed.`);
