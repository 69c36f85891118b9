import type { ByProvider, PromptMessage } from './specification.js';

/**
 * Marks where Claude caches the prompt, in at most four places. The tools and the instructions are shared by every
 * conversation. The last message writes the history, and the end of the request before reads it: Claude looks back only
 * 20 blocks from a mark, and one turn of parallel calls adds more than that.
 */
export function markForCache(
  prompt: PromptMessage[],
  tools: { providerOptions?: ByProvider }[],
  mark: ByProvider,
): void {
  const firstTurn = prompt.findIndex(({ role }) => role !== 'system');
  const lastReply = prompt.findLastIndex(({ role }) => role === 'assistant');
  for (const place of [tools.at(-1), prompt[firstTurn - 1], prompt[lastReply - 1], prompt.at(-1)]) {
    if (!place) continue;
    const own = place.providerOptions;
    place.providerOptions = own?.anthropic ? { anthropic: { ...own.anthropic, ...mark.anthropic } } : mark;
  }
}
