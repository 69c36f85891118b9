import { nearest } from '../../core/nearest.js';
import { type Tool, type ToolRegistry, renderTool } from '../../index.js';
import { type Finding, about } from './finding.js';
import { type Narrowing, findNarrowings } from './narrowing.js';
import { type SavedTool, savedToolOf } from './saved-tools.js';

const BREAKING = { rule: 'breaking_change', severity: 'error' } as const;
const ACCEPT = 'If every caller is ready, save the schemas again.';

/** Finds the changes that would break a caller who knows the tools as they were saved. */
export function findBreakingChanges(saved: readonly SavedTool[], tools: ToolRegistry): Finding[] {
  const known = new Set(saved.map(({ name }) => name));
  const added = tools.tools.map(({ name }) => name).filter((name) => !known.has(name));
  return saved.flatMap((before) => {
    const tool = tools.get(before.name);
    if (tool) {
      const fix = `Keep the old form working, or add a new tool beside it. ${ACCEPT}`;
      return [...new Set(changesOf(before, tool))].map((message) => about(tool, { ...BREAKING, message, fix }));
    }
    const successor = tools.get(nearest(before.name, added) ?? '');
    const remedy = successor
      ? `If it is now ${successor.origin}, give that { name: '${before.name}' }.`
      : 'Restore it.';
    return { ...BREAKING, tool: before.name, message: `The tool ${before.name} is gone.`, fix: `${remedy} ${ACCEPT}` };
  });
}

function changesOf(before: SavedTool, tool: Tool): string[] {
  const after = savedToolOf(renderTool(tool, before.dialect)) as SavedTool;
  const [from, to] = [before, after].map(({ input, isStrict }) => ({ root: input, isStrict }));
  const changes = from && to ? findNarrowings(from, to).map(ofInput) : [];
  if (before.readOnly && !after.readOnly) changes.push('It is no longer read-only, and clients may run it unasked.');
  if (!before.output) return changes;
  if (!after.output) return [...changes, 'Its result no longer has a schema.'];
  // Results flow the other way: each new one must be one that the old schema allowed.
  return [...changes, ...findNarrowings({ root: after.output }, { root: before.output }).flatMap(ofOutput)];
}

const show = (value: unknown) => (value === undefined ? 'none' : JSON.stringify(value));

function ofInput(change: Narrowing): string {
  const place = change.path ? `\`${change.path}\`` : 'The tool';
  switch (change.kind) {
    case 'unknown_field':
      return `The parameter ${place} is gone.`;
    case 'required_field':
      return `${place} is now required.`;
    case 'closed':
      return `${place} no longer takes other keys.`;
    case 'value':
      return `${place} no longer takes ${change.what}.`;
    case 'keyword':
      return `${place} has changed its ${change.keyword} from ${show(change.from)} to ${show(change.to)}.`;
  }
}

function ofOutput(change: Narrowing): string[] {
  const place = change.path ? `The result's \`${change.path}\`` : 'The result';
  if (change.kind === 'required_field') return [`${place} may now be missing.`];
  if (change.kind === 'value') return [`${place} may now be ${change.what}.`];
  // A reader passes over fields that it does not know.
  if (change.kind !== 'keyword' || change.keyword === 'default') return [];
  return [`${place} has changed its ${change.keyword} from ${show(change.to)} to ${show(change.from)}.`];
}
