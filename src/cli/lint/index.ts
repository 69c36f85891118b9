import { findAlike } from './alike.js';
import { type Finding, type Lintable, about } from './finding.js';
import { RULES } from './rules.js';
import { estimateTokens } from './tokens.js';

export type { Finding, Lintable };
export { estimateTokens };

export interface LintReport {
  findings: Finding[];
  /** The estimated tokens that each tool, by name, adds to a request. */
  tokens: Record<string, number>;
  totalTokens: number;
}

const MOST_TOOLS = 128;
const COSTLY_TOKENS = 20_000;
const FEWER = 'Offer fewer at once. An Agent does so by searching them: see its toolSearch option.';

/**
 * Finds what a provider would reject, what a model would stumble on, and what it should not see or choose. It calls no tool.
 *
 * @example
 * const { findings, totalTokens } = lintTools(extractTools(new OrderTools()));
 */
export function lintTools(registry: Iterable<Lintable>): LintReport {
  const tools = [...registry];
  const tokens = Object.fromEntries(tools.map((tool) => [tool.name, estimateTokens(tool)]));
  const totalTokens = Object.values(tokens).reduce((sum, count) => sum + count, 0);
  const findings = tools.flatMap((tool) =>
    RULES.flatMap((rule) => rule(tool, tokens[tool.name] ?? 0) || []).map((fault) => about(tool, fault)),
  );
  findings.push(...findAlike(tools));
  if (tools.length > MOST_TOOLS) {
    const message = `There are ${tools.length} tools, and OpenAI rejects a request with more than ${MOST_TOOLS}.`;
    findings.push({ rule: 'too_many_tools', severity: 'warning', message, fix: FEWER });
  }
  if (totalTokens > COSTLY_TOKENS) {
    const message = `Together the tools add about ${totalTokens} tokens to every request.`;
    findings.push({ rule: 'costly_toolset', severity: 'warning', message, fix: FEWER });
  }
  return { findings, tokens, totalTokens };
}
