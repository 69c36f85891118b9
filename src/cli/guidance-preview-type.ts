// On its own, since the inspector's page reads it and may import nothing of Node.

/** One toolset's guidance as a model reads it, or why it cannot be shown. */
export interface GuidancePreview {
  tools: string[];
  text?: string;
  problem?: string;
}
