import { setTimeout } from 'node:timers/promises';
import { messageOf } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import type { ToolPolicy } from '../core/tool.js';
import { type JsonObject, type Tool, ToolRegistry, ToolwrightError, createFunctionTool, redact } from '../index.js';
import type { McpConnectOptions, McpTarget, McpToolInfo, SkippedTool } from './connection-options.js';
import { refuseRounded } from './exact-numbers.js';
import { LegalNames } from './legal-names.js';
import { PARTIAL } from './content.js';
import { valueOf } from './remote-result.js';
import { RemoteServer } from './remote-server.js';
import { type ClientSdk, loadClient } from './sdk.js';

/** An open connection to an MCP server, with its tools. Close it when you are done. */
export interface McpConnection extends AsyncDisposable {
  /** The server's tools. It follows the server's list, so give it to an agent as it is. */
  readonly tools: ToolRegistry;
  /** The tools on the current list that cannot be used, and why. */
  readonly skipped: readonly SkippedTool[];
  /** The server's advice on its tools. It reaches a model only with `trustInstructions`. */
  readonly instructions: string | undefined;
  /** Resolves when the connection has ended, as when the server's process exits. */
  readonly closed: Promise<void>;
  /** Reads the list again, for a server that does not announce changes. */
  refresh(): Promise<void>;
  /** Disconnects, and ends a process that it started. */
  close(): Promise<void>;
}

/** How long a finished call waits for a list that it changed. */
const LIST_WAIT_MS = 2000;

/** Without path or arguments, where keys are often put. */
function labelOf(target: McpTarget): string {
  if ('command' in target) return `"${target.command}"`;
  return 'url' in target ? (URL.parse(String(target.url))?.origin ?? 'at an invalid URL') : 'on the given transport';
}

const isNamed = (entry: unknown): entry is McpToolInfo => isRecord(entry) && typeof entry.name === 'string';

class Connection implements McpConnection {
  readonly tools = new ToolRegistry();
  readonly server: RemoteServer;
  skipped: readonly SkippedTool[] = [];
  readonly #names: LegalNames;
  /** The latest reading of the list, and one that has yet to begin. */
  #reading: Promise<unknown> = Promise.resolve();
  #queued?: Promise<void>;
  #unread = 0;
  readonly #guidance = () => this.instructions ?? '';

  constructor(
    sdk: ClientSdk,
    private readonly target: McpTarget,
    private readonly options: McpConnectOptions,
  ) {
    this.#names = new LegalNames(options.prefix);
    this.server = new RemoteServer(sdk, target, () => {
      if (this.#queued) return;
      this.refresh().catch((cause: unknown) => {
        this.#warn('mcp_list_failed', `its changed list could not be read: ${messageOf(cause)}`, cause);
      });
    });
  }

  get instructions() {
    return this.server.instructions;
  }

  get closed() {
    return this.server.closed;
  }

  close = (): Promise<void> => this.server.close();

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** One at a time, so that an older list never replaces a newer, and a burst of changes costs one more reading. */
  refresh = (signal?: AbortSignal): Promise<void> => {
    this.#queued ??= this.#reading.then(async () => {
      this.#queued = undefined;
      this.#load(await this.server.list(signal));
    });
    this.#unread++;
    this.#reading = this.#queued.catch(() => undefined).then(() => this.#unread--);
    return this.#queued;
  };

  #load(entries: unknown[]): void {
    const infos = entries.filter(isNamed);
    const skipped = entries.filter((entry) => !isNamed(entry)).map(() => ({ name: '', reason: 'It has no name.' }));
    const tools = new Map<string, Tool>();
    this.#names.reserve(infos.map(({ name }) => name));
    for (const info of infos) {
      const policy = this.options.configure?.(info);
      if (policy?.enabled === false) continue;
      try {
        if (tools.has(info.name)) throw new Error('An earlier tool has the same name.');
        tools.set(info.name, this.#toolOf(info, policy));
      } catch (error) {
        skipped.push({ name: info.name, reason: messageOf(error).replace(/^createFunctionTool\(.*?\): /, '') });
      }
    }
    this.tools.replace(tools.values());
    const known = new Set(this.skipped.map(({ name }) => name));
    this.skipped = skipped;
    for (const { name, reason } of skipped) {
      if (!known.has(name)) this.#warn('mcp_tool_skipped', `the tool "${name}" is left out: ${reason}`);
    }
  }

  #toolOf(info: McpToolInfo, own: ToolPolicy | undefined): Tool {
    if (info.execution?.taskSupport === 'required') throw new Error('It runs only as an MCP task.');
    const { prefix, trustAnnotations, trustInstructions, configure, onWarning, signal, ...shared } = this.options;
    const hints = trustAnnotations ? info.annotations : undefined;
    const policy = {
      readOnly: hints?.readOnlyHint === true,
      idempotent: hints?.idempotentHint === true,
      ...shared,
      ...own,
    };
    const tool = createFunctionTool(
      async (args: JsonObject, ctx) => {
        refuseRounded(args);
        const result = await this.server.call(info, args, ctx, policy.readOnly);
        // A call that unlocks tools must have them ready for the model's next turn.
        if (this.#unread > 0) await Promise.race([this.#reading, setTimeout(LIST_WAIT_MS, null, { ref: false })]);
        if (result._meta?.[PARTIAL] === true) ctx.markPartial('The MCP server cut it. Ask for less.');
        return valueOf(result, 'transport' in this.target);
      },
      {
        ...policy,
        name: this.#names.of(info.name),
        description: [info.description, info.title].find((text) => text?.trim()) ?? info.name,
        schema: { type: 'object', ...info.inputSchema },
      },
    );
    const origin = `"${info.name}" of the MCP server ${labelOf(this.target)}`;
    return { ...tool, origin, ...(trustInstructions && { guidance: this.#guidance }) };
  }

  #warn(code: string, what: string, cause?: unknown): void {
    const message = redact(`MCP server ${labelOf(this.target)}: ${what}`);
    this.options.onWarning?.(new ToolwrightError(code, message, { cause }));
  }
}

/**
 * Connects to an MCP server, and gives its tools as a registry.
 *
 * @example
 * const files = await connectMcp({ command: 'npx', args: ['@modelcontextprotocol/server-filesystem', './notes'] });
 * const agent = new Agent({ name: 'Librarian', model, tools: files.tools });
 * await files.close();
 */
export async function connectMcp(target: McpTarget, options: McpConnectOptions = {}): Promise<McpConnection> {
  if (!['command', 'url', 'transport'].some((key) => key in Object(target))) {
    throw new ToolwrightError(
      'invalid_option',
      'connectMcp: give the server as { command }, { url } or { transport }.',
    );
  }
  const connection = new Connection(await loadClient(), target, options);
  try {
    await connection.server.open(options.signal);
    await connection.refresh(options.signal);
    return connection;
  } catch (cause) {
    await connection.close();
    options.signal?.throwIfAborted();
    const remedy =
      'command' in target
        ? 'Check the command, its arguments and env, and what it wrote to stderr.'
        : 'Check that it is running, and the address, headers and authorisation.';
    const message = `connectMcp: cannot use the MCP server ${labelOf(target)}: ${messageOf(cause).slice(0, 500)}. ${remedy}`;
    throw new ToolwrightError('mcp_connect_failed', redact(message), { cause });
  }
}
