import type { CallOptions } from '../index.js';

/** How tools are served over MCP, on any transport. */
export interface McpServerOptions extends Pick<CallOptions, 'context' | 'request' | 'guards' | 'maskErrors'> {
  /** What clients call the server; `'toolwright'` by default. */
  name?: string;
  version?: string;
  /** Advice on the tools as a whole, which clients may show their model. The toolsets' own guidance follows it. */
  instructions?: string;
  /**
   * Who decides on a tool that needs approval: a callback, `'client'` to ask the client's user, or `false` for nobody,
   * so that the tool never runs. It is `'client'` over stdio and `false` over HTTP, where callers may be strangers.
   */
  approve?: CallOptions['approve'] | 'client' | false;
  /** Receives the original of every failure, including those that the client is not shown. */
  onError?: (error: Error, toolName?: string) => void;
}

/** A server that is running. */
export interface McpServing {
  /** Resolves when it has stopped, for whatever reason. */
  readonly closed: Promise<void>;
  /** Stops it, and cancels the calls in progress. */
  close(): Promise<void>;
}

/** A `Transport` of the official MCP packages, such as an `InMemoryTransport`. */
export interface McpTransport {
  start(): Promise<void>;
  send(message: never): Promise<void>;
  close(): Promise<void>;
}
