// Imports nothing, because the inspector's page, which has no Node types, reads it too.
export interface Finding {
  /** A stable snake_case name. */
  rule: string;
  /** An error breaks a provider or a caller; a warning is a risk, or makes a model choose or call less well. */
  severity: 'error' | 'warning';
  /** The tool's name; absent when the finding is about the whole set. */
  tool?: string;
  /** `Class.method`. */
  origin?: string;
  message: string;
  fix: string;
}
