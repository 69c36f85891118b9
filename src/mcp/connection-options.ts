import type { ToolPolicy } from '../core/tool.js';
import type { JsonSchema } from '../index.js';
import type { McpTransport } from './server-options.js';

/** A program to start. It inherits only a few harmless variables, such as `PATH` and `HOME`, besides `env`. */
export interface McpCommand {
  command: string;
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** `'inherit'` by default. */
  stderr?: 'inherit' | 'ignore';
}

/** A server to reach over Streamable HTTP. */
export interface McpAddress {
  url: string | URL;
  headers?: Record<string, string>;
  /** An `AuthProvider` or an `OAuthClientProvider` of `@modelcontextprotocol/client`. */
  authProvider?:
    | { token(): Promise<string | undefined>; onUnauthorized?(context: never): Promise<void> }
    | { tokens(): unknown; [member: string]: any }; // eslint-disable-line @typescript-eslint/no-explicit-any -- Only `any` admits both a class and a literal.
}

/** The server that `connectMcp` starts or reaches. */
export type McpTarget = McpCommand | McpAddress | { transport: McpTransport };

/** A tool as its server describes it. */
export interface McpToolInfo {
  name: string;
  title?: string;
  description?: string;
  inputSchema?: JsonSchema;
  annotations?: {
    readOnlyHint?: boolean;
    destructiveHint?: boolean;
    idempotentHint?: boolean;
    openWorldHint?: boolean;
  };
  execution?: { taskSupport?: string };
}

/** A server's tool that could not be used, and why. */
export interface SkippedTool {
  /** The server's name for it. */
  name: string;
  reason: string;
}

/** The policy fields, such as `needsApproval` and `timeoutMs`, apply to each of the server's tools. */
export interface McpConnectOptions extends ToolPolicy {
  /** Starts every name, as `registry.prefix` does, but also for tools that the server adds later. */
  prefix?: string;
  /** Believes the server when it calls a tool read-only or idempotent, which lets it run early and be retried. */
  trustAnnotations?: boolean;
  /** Makes the server's instructions its tools' guidance, which a model obeys as it does your own. */
  trustInstructions?: boolean;
  /** The policy of one tool. `{ enabled: false }` leaves it out. */
  configure?: (tool: McpToolInfo) => ToolPolicy | undefined;
  /** Told of each tool that is left out as unusable, and of a changed list that could not be read. */
  onWarning?: (warning: Error) => void;
  /** Gives up connecting. */
  signal?: AbortSignal;
}
