import type { JsonObject } from './json.js';

/** A call that waits for a person's decision. */
export interface PendingCall {
  id: string;
  name: string;
  arguments: JsonObject;
  agentName: string;
}

/** `{ approved: false, reason }` tells the model why. */
export type Decision = boolean | { approved: boolean; reason?: string | undefined };
