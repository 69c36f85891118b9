import type { Json, JsonSchema } from '../../core/json.js';
import type { Issue } from '../../core/tool.js';
import { MAX_ISSUES } from '../issues.js';
import { SlowMatch, resetMatchTime } from './patterns.js';

export interface Attempt {
  value: Json;
  issues: Issue[];
}

/** Reports a value's faults to `walk` and returns it normalised. It copies what it changes. */
export type Check<T extends Json = Json> = (value: T, walk: Walk) => Json;

/** What the checks of one schema need of the whole. */
export interface Compiler {
  compile: (schema: JsonSchema | boolean) => Check;
  /** Follows `$ref`. */
  resolve: (schema: JsonSchema) => JsonSchema;
}

/** One pass over a value. */
export class Walk {
  readonly path: (string | number)[] = [];
  issues: Issue[] = [];
  #attempts?: Map<Check, Map<Json, Attempt>>;

  /**
   * @param lenient Whether a value with only one possible meaning is converted instead of refused.
   * @param fills Whether an absent property gets its default.
   */
  constructor(
    readonly lenient: boolean,
    readonly fills = false,
  ) {}

  get full(): boolean {
    return this.issues.length >= MAX_ISSUES;
  }

  fail(message: string, key?: string | number): void {
    if (!this.full) this.issues.push({ path: key === undefined ? [...this.path] : [...this.path, key], message });
  }

  enter(key: string | number, check: Check, value: Json): Json {
    this.path.push(key);
    const checked = check(value, this);
    this.path.pop();
    return checked;
  }

  /** Checks a whole value. One that was not checked to its end is withheld, so that no other validator stalls on it. */
  run(check: Check, value: Json): Attempt {
    resetMatchTime();
    try {
      const checked = check(value, this);
      return { value: this.full ? null : checked, issues: this.issues };
    } catch (error) {
      if (!(error instanceof SlowMatch)) throw error;
      return { value: null, issues: [...this.issues, { path: this.path, message: error.message }] };
    }
  }

  /** Runs a check without committing to its faults. */
  attempt(check: Check, value: Json): Attempt {
    const committed = this.issues;
    const issues = (this.issues = []);
    const checked = check(value, this);
    this.issues = committed;
    return { value: checked, issues };
  }

  commit({ value, issues }: Attempt): Json {
    if (!this.full) this.issues.push(...issues);
    return value;
  }

  /** Checks each object once, or a recursive union would double the work at every level. */
  once(check: Check, value: Json): Json {
    if (typeof value !== 'object' || value === null) return check(value, this);
    const attempts = (this.#attempts ??= new Map<Check, Map<Json, Attempt>>()).get(check) ?? new Map<Json, Attempt>();
    this.#attempts.set(check, attempts);
    const attempt = attempts.get(value) ?? this.attempt(check, value);
    attempts.set(value, attempt);
    return this.commit(attempt);
  }
}

export function accepts(check: Check, value: Json): boolean {
  const walk = new Walk(false);
  check(value, walk);
  return walk.issues.length === 0;
}
