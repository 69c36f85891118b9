import { distance } from 'fastest-levenshtein';
import { isRecord } from '../../src/core/json.js';
import type { Json, JsonSchema } from '../../src/index.js';

const MOST_NAMES = 10_000;
const MOST_TOLD = 5;

interface Miss {
  /** Empty for a string, which may come from anywhere. */
  tool: string;
  field: string;
  /** The fields of what it was read from, or what that is. */
  holder: string[] | string;
}

const letters = (name: string) => name.toLowerCase().replace(/[_-]/g, '');

/** Another spelling, or one letter off. `line1` and `line2` are two names. */
function isSlipFor(name: string, real: string): boolean {
  const [a, b] = [letters(name), letters(real)];
  return a === b || (Math.max(a.length, b.length) > 4 && !/\d/.test(a + b) && distance(a, b) === 1);
}

function describe({ tool, field, holder }: Miss): string {
  if (typeof holder === 'string')
    return `The script read "${field}" from ${holder}${tool ? ` that ${tool} gave` : '. If that is JSON, parse it'}.`;
  return `The script read "${field}", which no result of ${tool} has. The fields there are: ${holder.join(', ')}.`;
}

/** Catches, as a script runs, the mistaken names that no declared type shows. */
export class MissedFields {
  private readonly misses: Miss[] = [];
  private readonly namesByTool = new Map<string, Set<string>>();

  constructor(private readonly code: string) {}

  /** A name that a tool declares, or that any of its results has, is merely optional. */
  learn(tool: string, value: Json | undefined, schema: JsonSchema | undefined): void {
    const known = this.namesByTool.get(tool);
    const names = known ?? new Set<string>();
    this.namesByTool.set(tool, names);
    const collect = (part: unknown, isSchema: boolean): void => {
      if (typeof part !== 'object' || part === null || names.size > MOST_NAMES) return;
      const fields = isSchema && isRecord(part) ? part.properties : part;
      if (isRecord(fields)) for (const name in fields) names.add(name);
      for (const inner of Object.values(part)) collect(inner, isSchema);
    };
    if (!known) collect(schema, true);
    collect(value, false);
  }

  add(tool: string, json: string): void {
    const { field, holder } = JSON.parse(json) as Miss;
    // Scripts look for an error as a matter of habit, and may add fields of their own.
    if (field !== 'error' && !this.says(field, String.raw`\s*(\?\?|\|\|)?=(?![=>])`))
      this.misses.push({ tool, field, holder });
  }

  /** Why a write must not start. With a hole, its arguments hold `undefined` or `NaN`. */
  objection(hasHole: boolean): string | undefined {
    // A script that also says the real name was trying both.
    const isSlip = ({ field, holder }: Miss) =>
      typeof holder !== 'string' &&
      holder.some((real) => isSlipFor(field, real) && !this.says(real, String.raw`(?!\s*:)`));
    const leavesHole = ({ field }: Miss) => hasHole && !this.says(field, String.raw`\s*(\?\?|\|\|)`);
    const cause = this.unknown().findLast((miss) => isSlip(miss) || leavesHole(miss));
    return cause && `${describe(cause)} Correct the name, or test for it with "in".`;
  }

  notes(): string[] {
    return this.unknown().slice(0, MOST_TOLD).map(describe);
  }

  private unknown(): Miss[] {
    return this.misses.filter(
      ({ tool, field, holder }) => typeof holder === 'string' || !this.namesByTool.get(tool)?.has(field),
    );
  }

  private says(name: string, following: string): boolean {
    return /^\w+$/.test(name) && new RegExp(String.raw`\.${name}\b${following}`).test(this.code);
  }
}
