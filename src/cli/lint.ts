import { ToolwrightError } from '../index.js';
import { groupBy } from './group-by.js';
import { findBreakingChanges } from './lint/breaking.js';
import { type Finding, type LintReport, lintTools } from './lint/index.js';
import { readSavedTools } from './lint/saved-tools.js';
import { findUnstablePrompts } from './lint/unstable-prompt.js';
import { loadModule } from './load-module.js';
import type { JsonOptions, ModuleOptions } from './options.js';
import { EXIT, colors, count, inline, print, printJson } from './terminal/output.js';

export interface LintOptions extends ModuleOptions, JsonOptions {
  against?: string;
  strict?: boolean;
  ignore?: string[];
}

const { bold, dim, green, red, yellow } = colors;

/** Faults that stop a module from giving its tools at all. Each message is a fault and then its fix. */
const FATAL = ['missing_description', 'illegal_tool_name', 'duplicate_tool_name'];

/** `toolwright lint`. */
export async function runLint(module: string, options: LintOptions): Promise<number> {
  const report = await lintModule(module, options);
  const findings = report.findings.filter(({ rule }) => !options.ignore?.includes(rule));
  if (options.json) printJson({ ...report, findings });
  else show({ ...report, findings });
  return findings.some(({ severity }) => options.strict || severity === 'error') ? EXIT.failed : EXIT.ok;
}

async function lintModule(module: string, options: LintOptions): Promise<LintReport> {
  const saved = options.against === undefined ? [] : readSavedTools(options.against);
  try {
    const { tools, agents, hasGlobalGuard } = await loadModule(module, { ...options, describeOnly: true });
    const report = lintTools(tools);
    const findings = report.findings.filter(({ rule }) => !hasGlobalGuard || rule !== 'unguarded_write');
    if (!options.ignore?.includes('unstable_prompt'))
      findings.push(...(await findUnstablePrompts(agents, tools.tools)));
    return { ...report, findings: [...findBreakingChanges(saved, tools), ...findings] };
  } catch (error) {
    if (!(error instanceof ToolwrightError) || !FATAL.includes(error.code) || options.ignore?.includes(error.code))
      throw error;
    const [message = '', ...fix] = error.message.split(/(?<=\.) /);
    const origin = /^[^\s:]+/.exec(message)?.[0];
    const finding: Finding = { rule: error.code, severity: 'error', origin, message, fix: fix.join(' ') };
    return { findings: [finding], tokens: {}, totalTokens: 0 };
  }
}

function show({ findings, tokens, totalTokens }: LintReport): void {
  for (const [place, group] of groupBy(findings, ({ origin, tool }) => origin ?? tool ?? 'All tools')) {
    const lines = group.flatMap(({ severity, message, rule, fix }) => [
      `  ${severity === 'error' ? red('error  ') : yellow('warning')} ${inline(message)} ${dim(rule)}`,
      `          ${dim(`Fix: ${inline(fix)}`)}`,
    ]);
    print(bold(inline(place)), ...lines, '');
  }

  const costs = Object.entries(tokens).sort(([, a], [, b]) => b - a);
  const dearest = costs.slice(0, 3).map(([name, cost]) => `${name} ${cost}`);
  if (costs.length > 0) {
    print(
      dim(
        `${count(costs.length, 'tool')}, about ${count(totalTokens, 'token')} in each request (${dearest.join(', ')}${costs.length > 3 ? ', …' : ''}).`,
      ),
    );
  }
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const verdict = `${count(errors, 'error')}, ${count(findings.length - errors, 'warning')}.`;
  print(findings.length === 0 ? green('No problems found.') : errors > 0 ? red(verdict) : yellow(verdict));
}
