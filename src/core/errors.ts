const TOOL_ERROR = Symbol.for('toolwright.ToolError');
const TOOLWRIGHT_ERROR = Symbol.for('toolwright.ToolwrightError');

export const OUTCOME_UNKNOWN = 'Its outcome is unknown: it may have taken effect, so check before you repeat it.';

/**
 * Makes `instanceof` go by a shared symbol, so that it holds between the ESM and the CommonJS copy of the package.
 * Subclasses keep the ordinary check.
 */
export function brand(Class: { prototype: object }, mark: symbol): void {
  Object.defineProperty(Class.prototype, mark, { value: true });
  Object.defineProperty(Class, Symbol.hasInstance, {
    value(this: unknown, value: unknown) {
      if (this !== Class) return Function.prototype[Symbol.hasInstance].call(this, value);
      return typeof value === 'object' && value !== null && mark in value;
    },
  });
}

/**
 * A failure whose message is written for the model. It is shown even where other errors are masked.
 *
 * @example
 * throw new ToolError(`No order ${id}. Find it with search first.`);
 */
export class ToolError extends Error {
  override readonly name: string = 'ToolError';
  /** For the application; the pipeline's own failures use the codes in docs/errors.md. */
  readonly code: string;

  constructor(message: string, options?: ErrorOptions & { code?: string }) {
    super(message, options);
    this.code = options?.code ?? 'tool_error';
  }
}
brand(ToolError, TOOL_ERROR);

/**
 * A failure for the developer: a stable `code`, and a message with the place, the cause and the remedy.
 *
 * @example
 * if (error instanceof ToolwrightError && error.code === 'missing_api_key') askForKey();
 */
export class ToolwrightError extends Error {
  override readonly name: string = 'ToolwrightError';

  constructor(
    readonly code: string,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
brand(ToolwrightError, TOOLWRIGHT_ERROR);

export function messageOf(error: unknown): string {
  const message = (error as { message?: unknown } | null | undefined)?.message;
  if (typeof message === 'string') return message;
  return typeof error === 'object' && error !== null ? 'An object with no message was thrown.' : String(error);
}
