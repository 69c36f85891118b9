import type { Json } from './json.js';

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
  /** The run wrote it, to have the model mend its reply. */
  followUp?: true;
}

/** One reply of a model: its text, and the calls that it asks for. */
export interface AssistantMessage {
  role: 'assistant';
  content: string;
  /** What the model thought before it replied. It is for people to read, and is never sent back as content. */
  reasoning?: string;
  toolCalls?: ToolCall[];
  citations?: Citation[];
  provider?: ProviderData;
}

/** The result of one call, as the model reads it. */
export interface ToolMessage {
  role: 'tool';
  callId: string;
  name: string;
  content: string;
  attachments?: Attachment[];
  isError?: boolean;
}

/** One entry of a history: plain JSON, and the same for every provider. */
export type Message = SystemMessage | UserMessage | AssistantMessage | ToolMessage;
