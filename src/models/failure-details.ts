import type { TokenCounts } from '../core/usage.js';
import type { Overflow } from './overflow.js';

export type FailureCode =
  | 'model_unreachable'
  | 'model_timeout'
  | 'model_unauthorized'
  | 'model_not_found'
  | 'model_rate_limited'
  | 'model_context_exceeded'
  | 'model_request_refused'
  | 'model_server_error'
  | 'model_reply_cut'
  | 'model_reply_invalid';

/** What a server's refusal tells a program. The public error has these as its own properties. */
export interface FailureFacts extends Overflow {
  /** An image or a file in the request could not be fetched, read or taken. */
  attachmentRefused?: true;
}

export interface FailureDetails {
  cause?: unknown;
  retryable?: boolean;
  /** The server cannot have acted on the request. */
  unprocessed?: boolean;
  /** The server took the request, and so may bill it. */
  accepted?: boolean;
  usage?: TokenCounts | undefined;
  retryAfterMs?: number;
  /** The server could not read a call that the model wrote, for this reason. */
  fault?: string;
  facts?: FailureFacts;
}
