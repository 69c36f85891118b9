import type { Json, JsonObject } from './json.js';

/** Fields only a provider understands, keyed by wire format. They are stored and sent back unchanged. */
export type ProviderData = Record<string, Json>;

/** An image or a file. `url` is an `https:` or a `data:` URL. */
export type Attachment = { type: 'image'; url: string } | { type: 'file'; url: string; filename: string };

/** One piece of a message that mixes text with images or files. */
export type ContentPart = { type: 'text'; text: string } | Attachment;

/** A model's request to run one tool. */
export interface ToolCall {
  id: string;
  name: string;
  /** JSON text, exactly as the model wrote it. */
  arguments: string;
  /** Set on a call that the provider makes to a hosted MCP server, once it is approved. */
  hosted?: { serverLabel: string; name: string };
  provider?: ProviderData;
}

/** A source that a hosted tool gave for the answer. `start` and `end` are offsets into the message's text. */
export interface Citation {
  title?: string;
  url?: string;
  fileId?: string;
  start?: number;
  end?: number;
}

/** Instructions from the application. */
export interface SystemMessage {
  role: 'system';
  content: string;
}

/** What a person said, with any images or files. */
export interface UserMessage {
  role: 'user';
  content: string | ContentPart[];
  /** What a chat page knows it by. It is never sent to a model. */
  id?: string;
  /** The run wrote it, to have the model mend its reply. */
  followUp?: true;
}

/** What stands in the prompt for the turns that have left it. */
export interface Digest {
  /** The system messages among them. */
  system: string[];
  /** The start of the user's first message. */
  first?: string | undefined;
  /** The running task, whole, or else the start of the user's last message among them. */
  latest: string[];
  summary: string;
  /** A line for each call that may have changed something. */
  writes: { id: string; line: string }[];
  /** By tool, how many such calls have no line any more. */
  olderWrites: Record<string, number>;
  /** A mark for each of the newest that may have taken effect, by which a repeat is known. */
  made: string;
}

/** Which of a conversation's entries a run has seen. */
export interface Coverage {
  /** The key of the entry before all those that it had to look at. */
  after?: string;
  /** A mark for each of those, in the order of its prompt. */
  entries: string;
  /** The mark of its own. */
  run: string;
}

/** How the prompt is shortened, from one reply on. */
export interface Compaction {
  /** How many of the messages before that reply stay in the prompt. */
  kept: number;
  /** How many of the newest of those are not stubs. */
  whole: number;
  /** The characters to which even those are cut. */
  maxLength?: number | undefined;
  /** From this many messages before that reply on, the user's are the task, and are never cut. */
  task?: number | undefined;
  digest?: Digest;
  /** In a conversation, the entries whose messages it counts. */
  covers?: Coverage | undefined;
  /** The size of a model's window in estimated tokens, as its refusals have shown it. */
  window?: { model: string; size: number };
  /** How many tokens the provider counts for an estimated one. */
  scale?: number;
  /** The conversation's limit, if it was made only to stay under that. */
  maxMessages?: number | undefined;
}

/** One reply of a model: its text, and the calls that it asks for. */
export interface AssistantMessage {
  role: 'assistant';
  content: string;
  /** What the model thought before it replied. It is for people to read, and is never sent back as content. */
  reasoning?: string;
  toolCalls?: ToolCall[];
  citations?: Citation[];
  compaction?: Compaction;
  /** The tools that tool search added to the prompt just before this reply. */
  foundTools?: string[] | undefined;
  /** The tools that were found before those have left the prompt. */
  shedsTools?: true;
  provider?: ProviderData;
}

/** A call that may have changed something, made by a script, an agent or a tool inside another call. */
export interface NestedWrite {
  name: string;
  /** The start of its arguments, and a mark of the whole call, if those are a model's work. */
  excerpt?: string;
  mark?: string;
  outcome: 'done' | 'failed' | 'unknown' | 'not run';
}

/** The result of one call, as the model reads it. */
export interface ToolMessage {
  role: 'tool';
  callId: string;
  name: string;
  content: string;
  /** The whole of a `content` that was cut, for the model to page through. */
  uncut?: string;
  /** The result's characters, if even `uncut` lacks some. */
  fullLength?: number;
  writes?: NestedWrite[];
  attachments?: Attachment[];
  isError?: boolean;
  /** In a chat: the result is text, however like JSON it looks, or it is an error that a stranger may read. */
  shownAs?: 'text' | 'error';
  /** In a chat: the call has waited for a person. */
  waited?: Waited;
  /** In a chat: the calls inside this one, at any depth, that have waited. No model reads them. */
  nested?: NestedResult[];
}

/** The id and the arguments that a person was asked about. */
export interface Waited {
  id: string;
  arguments: JsonObject;
}

/** How a call inside another ended. */
export type NestedResult = Waited &
  Pick<ToolMessage, 'name' | 'content' | 'uncut' | 'attachments' | 'isError' | 'shownAs'>;

/** One entry of a history: plain JSON, and the same for every provider. */
export type Message = SystemMessage | UserMessage | AssistantMessage | ToolMessage;
