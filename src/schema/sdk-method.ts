import type { JsonSchema } from '../core/json.js';
import type { TypeSchema } from './signature.js';
import type { SourceNotes } from './source-notes.js';

/** The key, on `globalThis`, of the list to which each generated module adds its {@link SdkTable}. */
export const SDK_TABLES_KEY = 'toolwright.sdks';

/** The file, in a build's output, that holds an {@link SdkTable} where the build can add no code to a call. */
export const SDK_TABLE_FILE = 'toolwright-sdks.json';

/** The type of a parameter, or of one of its own fields. */
export interface SdkSchema extends TypeSchema {
  /** Why the model may not give it. Only `inject` can. */
  withheld?: string;
  /** It may be data after all, so `pickInput` can show it by naming it. */
  doubtful?: true;
  /** The fields of a parameter of request options, if its type names them all. */
  optionNames?: string[];
}

export interface SdkParameter {
  name: string;
  optional: boolean;
  rest: boolean;
  schema: SdkSchema;
}

/** What the declarations say of a method that `toolsFrom` lists. It is plain JSON. */
export interface SdkMethod {
  summary?: string;
  overloads: SdkParameter[][];
  $defs?: Record<string, TypeSchema>;
  returnType?: JsonSchema;
  /** Its result has the columns and relations that the arguments ask for, so no type holds for it. */
  followsArguments?: true;
  /** It takes request options, so its arguments may end up in a URL. */
  sendsRequests: boolean;
}

export type SdkMethods = Record<string, SdkMethod>;

/** One call of `toolsFrom` in the source. */
export interface SdkCall {
  file: string;
  /** The lines, from 1, from its start to its opening bracket. */
  from: number;
  to: number;
  /** The columns, from 1, at which it starts and ends. */
  columns: [number, number];
  methods: SdkMethods;
}

export interface SdkTable {
  version: number;
  /** By {@link sdkKey}. */
  methods: SdkMethods;
  checks: { notes?: SourceNotes };
}

/** Compiled code knows no more of a call than its prefix and its methods' names. */
export const sdkKey = (prefix: string, method: string): string => `${prefix}.${method}`;
