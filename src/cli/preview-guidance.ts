import { untilAborted } from '../core/abort.js';
import { ToolContext } from '../core/context.js';
import { messageOf } from '../core/errors.js';
import { redact } from '../core/secrets.js';
import { type Tool, instructionsFor } from '../index.js';
import type { GuidancePreview } from './guidance-preview-type.js';

const PATIENCE_MS = 3000;

async function preview(tools: Tool[], context: unknown): Promise<GuidancePreview> {
  const names = tools.map(({ name }) => name);
  // The reader is the tools' author, who is also shown the tools that guards would refuse.
  const open = tools.map((tool) => ({ ...tool, authorise: undefined, guards: undefined }));
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(new Error(`It took over ${PATIENCE_MS} ms.`)), PATIENCE_MS);
  try {
    const text = Promise.resolve(instructionsFor(open, new ToolContext({ context })));
    return { tools: names, text: await untilAborted(text, patience.signal) };
  } catch (error) {
    return { tools: names, problem: redact(messageOf(error)) };
  } finally {
    clearTimeout(timer);
  }
}

/** Guidance may need a caller or a database that is not at hand, which is no reason to hide the tools. */
export async function previewGuidance(tools: readonly Tool[], context?: unknown): Promise<GuidancePreview[]> {
  const toolsets = new Set(tools.flatMap(({ guidance }) => guidance ?? []));
  const toolsOf = (guidance: Tool['guidance']) => tools.filter((tool) => tool.guidance === guidance);
  const previews = await Promise.all(Array.from(toolsets, (guidance) => preview(toolsOf(guidance), context)));
  return previews.filter(({ text }) => text !== '');
}
