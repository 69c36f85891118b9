import { type Finding, type Lintable, about } from './finding.js';
import { meaningOf, proseOf } from './words.js';

/** The share of all their words that two descriptions must have in common, and the share when the names mean the same. */
const ALIKE = 0.85;
const ALIKE_WITH_NAME = 0.5;
/** Bounds the work on a large set made from one template. */
const MOST_COMPARED = 200;

interface Entry {
  tool: Lintable;
  name: string;
  words: Set<string>;
}

function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared / (a.size + b.size - shared);
}

/** Pairs each tool with an earlier one that a model could take for it. */
export function findAlike(tools: readonly Lintable[]): Finding[] {
  const entries = tools.map((tool): Entry => {
    return { tool, name: [...meaningOf(tool.name)].sort().join(' '), words: meaningOf(proseOf(tool.description)) };
  });
  const uses = new Map<string, number>();
  for (const { words } of entries) for (const word of words) uses.set(word, (uses.get(word) ?? 0) + 1);
  const byRarity = (a: string, b: string) => (uses.get(a) ?? 0) - (uses.get(b) ?? 0) || (a < b ? -1 : 1);

  const earlier = new Map<string, Entry[]>();
  return entries.flatMap((entry) => {
    const { tool, name, words } = entry;
    // Two sets that overlap enough must share one of their rarest words, so only those are indexed.
    const rarest = [...words].sort(byRarity).slice(0, words.size - Math.ceil(ALIKE * words.size) + 1);
    const groups = [...rarest, `name ${name}`].map((key) => earlier.get(key) ?? earlier.set(key, []).get(key) ?? []);
    const twin = groups
      .flatMap((group) => group.slice(-MOST_COMPARED))
      .find((other) => overlap(words, other.words) >= (other.name === name ? ALIKE_WITH_NAME : ALIKE));
    for (const group of groups) group.push(entry);
    if (!twin) return [];
    return about(tool, {
      rule: 'alike_tools',
      severity: 'warning',
      message: `It reads almost the same as ${twin.tool.name} (${twin.tool.origin}), so a model may confuse them.`,
      fix: 'Say in each description when to use it rather than the other, or merge the two.',
    });
  });
}
