import type { Tool } from './tool.js';

/** Under this key, a toolset lists the tools that its own may call. */
export const CALLABLE = Symbol.for('toolwright.callable');

export function callableBy({ source }: Tool): readonly Tool[] {
  const instance = Object(source?.instance) as { [CALLABLE]?: { tools: readonly Tool[] } };
  return instance[CALLABLE]?.tools ?? [];
}
