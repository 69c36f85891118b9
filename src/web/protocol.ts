// The seam between the handler and a wire format. A protocol decides nothing, and only sees what may leave the server.
import type { Decision } from '../core/decision.js';
import { ToolwrightError } from '../core/errors.js';
import type { Json } from '../core/json.js';
import type { Citation } from '../core/message.js';

/** An upload, or a file that a tool gave. */
export interface ChatFile {
  url: string;
  mediaType: string;
  filename?: string | undefined;
}

/** What a person wrote, under the id that the page gave it. */
export interface Question {
  id: string;
  text: string;
  files: ChatFile[];
}

/** What the page says of a call. One that fits no waiting call is ignored, so a protocol may pass on old ones too. */
export interface Answer {
  /** An external result, or the refusal to give one, is matched by this. */
  callId?: string | undefined;
  /** The `id` of the waiting call. An approval counts only with it. */
  waitingId?: string | undefined;
  decision: Decision;
  /** The text that a result was parsed from. It is itself the result, if the tool returns a string. */
  text?: string | undefined;
}

/** What a writer must know of the request that it answers. */
export interface Recipient {
  chatId: string;
  runId?: string | undefined;
  /** The page can take a step back off the screen. */
  resetsSteps?: boolean;
  /** Set when the page goes on with a reply that it holds. */
  answers?: Answer[];
  /** The calls of that reply that the page has seen end. */
  ended?: string[];
}

/** What a post asks for. The handler checks the ids, the files and the decisions. */
export type Intent = Recipient &
  (
    | /** The last message is the user's. Under the id of the last question, with other content, it edits that question. */
      { type: 'message'; question: Question }
      /** Asks for another reply to this question. */
    | { type: 'regenerate'; question: Question }
    /** Decides waiting calls. With no answers, it goes on from an interruption. */
    | { type: 'continue'; answers: Answer[] }
  );

/** How a call ended. `value` is what the model got, as JSON, and `error` is masked. */
export type CallOutcome =
  | { status: 'ok'; value: Json; files?: ChatFile[] }
  | { status: 'error'; error: string }
  /** Its approval was refused, or never given. */
  | { status: 'denied' };

/** Why a call waits. */
export interface Waiting {
  id: string;
  kind: 'approval' | 'external';
  /** Why the last edit or result was refused. */
  problem?: string;
}

/** A call has an `outcome`, or is `waiting`, or has neither while it runs or is queued behind one that waits. */
export interface ChatCall {
  callId: string;
  name: string;
  input: Json;
  /** The call that it is nested in. A nested call is shown only once it has to wait. */
  parentId?: string;
  outcome?: CallOutcome;
  waiting?: Waiting;
  /** The id that it waited under, once it has ended. */
  waitedAs?: string;
}

/** One turn of the model. */
export interface ChatStep {
  reasoning: string;
  text: string;
  citations: Citation[];
  calls: ChatCall[];
}

/** `interrupted` and `failed` can be gone on from. */
export type ReplyStatus = 'completed' | 'waiting' | 'interrupted' | 'failed';

/** Everything that follows one question, through all its pauses. */
export interface ChatReply {
  role: 'assistant';
  id: string;
  steps: ChatStep[];
  status: ReplyStatus;
}

export type ChatMessage = ({ role: 'user' } & Question) | ChatReply;

export interface ChatHistory {
  chatId: string;
  messages: ChatMessage[];
  /** A run is under way. Its reply is not among the messages: the resume route streams the whole of it. */
  running: boolean;
}

/** A stream has one `start` first and one `end` last. It may end in the middle of a step. */
export type ChatEvent =
  /** `earlier` is what the page already has of this reply. Its calls may end, or wait again, with no `call` event. */
  | {
      type: 'start';
      replyId: string;
      earlier: ChatStep[];
      /** The chat up to this reply, with its question. */
      before?: ChatMessage[];
    }
  /** A step lasts until the next one, and so includes the outcomes of its calls. */
  | { type: 'step' }
  | { type: 'text'; text: string }
  | { type: 'reasoning'; text: string }
  /** The text of this step so far is void, and so are its calls that have only had `arguments`. */
  | { type: 'retry' }
  /** A piece of JSON text. A call may have none, and may never get its `call` event. */
  | { type: 'arguments'; callId: string; name: string; text: string }
  | ({ type: 'call' } & Pick<ChatCall, 'callId' | 'name' | 'input' | 'parentId'>)
  | { type: 'progress'; callId: string; name: string; message: string }
  | { type: 'outcome'; callId: string; name: string; outcome: CallOutcome }
  /** Comes just before `end`, for every call that waits, also if it waited before. */
  | { type: 'waiting'; callId: string; name: string; input: Json; waiting: Waiting }
  | { type: 'citation'; citation: Citation }
  | { type: 'handoff'; from: string; to: string }
  | { type: 'end'; status: Exclude<ReplyStatus, 'failed'> }
  | { type: 'end'; status: 'failed'; code: string; error: string };

export interface Protocol {
  /** Of a streamed response, with its content type. */
  headers: Readonly<Record<string, string>>;
  /** Throws `badRequest(…)` if the parsed body is not of this format. */
  read(body: unknown): Intent;
  /** Makes the function that gives each event of one response its frames, or '' for none. */
  writer(recipient: Recipient): (event: ChatEvent) => string;
  /** The JSON body that answers a GET. */
  history(history: ChatHistory): unknown;
}

/** Answered with 400. The page is shown the message. */
export const badRequest = (message: string): ToolwrightError => new ToolwrightError('bad_request', message);
