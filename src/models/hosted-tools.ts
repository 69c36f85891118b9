import { ToolwrightError } from '../core/errors.js';
import { isRecord, type JsonObject } from '../core/json.js';
import type { HostedTool } from '../core/model.js';
import type { HostedMcpTool } from './hosted-approval.js';
import { RESPONSES } from './responses-items.js';

/** The provider only asks for these, and waits for the application to carry them out. */
const RUN_BY_CLIENT = new Set([
  'function',
  'namespace',
  'custom',
  'computer',
  'computer_use_preview',
  'apply_patch',
  'local_shell',
]);

function runsAtProvider({ type, execution, environment }: HostedTool['definition']): boolean {
  if (type === 'shell') return isRecord(environment) && environment.type !== 'local';
  return !RUN_BY_CLIENT.has(type) && execution !== 'client';
}

/**
 * Any tool that the Responses API runs itself, from its entry in the request's tool list.
 *
 * @example
 * new Agent({ name: 'Artist', model, tools: [hostedTool({ type: 'image_generation', size: '1024x1024' })] });
 */
export function hostedTool(definition: HostedTool['definition']): HostedTool {
  if (!runsAtProvider(definition)) {
    throw new ToolwrightError(
      'invalid_hosted_tool',
      `hostedTool(): the provider does not run this "${definition.type}" tool, so its calls would go unanswered. ` +
        'Write it as a @tool method instead.',
    );
  }
  return { hostedBy: RESPONSES, definition };
}

/** Drops the options that were left out. */
const define = (definition: { type: string; [field: string]: unknown }): HostedTool =>
  hostedTool(JSON.parse(JSON.stringify(definition)) as HostedTool['definition']);

/** The options of `webSearchTool`. */
export interface WebSearchOptions {
  allowedDomains?: string[];
  searchContextSize?: 'low' | 'medium' | 'high';
  userLocation?: { country?: string; region?: string; city?: string; timezone?: string };
}

/**
 * Lets the model search the web. Its sources arrive as citations.
 *
 * @example
 * new Agent({ name: 'Researcher', model, tools: [webSearchTool({ allowedDomains: ['nodejs.org'] })] });
 */
export function webSearchTool({ allowedDomains, searchContextSize, userLocation }: WebSearchOptions = {}): HostedTool {
  return define({
    type: 'web_search',
    filters: allowedDomains && { allowed_domains: allowedDomains },
    search_context_size: searchContextSize,
    user_location: userLocation && { type: 'approximate', ...userLocation },
  });
}

/** The options of `fileSearchTool`. */
export interface FileSearchOptions {
  vectorStoreIds: string[];
  maxResults?: number;
  /** A filter on file attributes, in the API's own form. */
  filters?: JsonObject;
}

/**
 * Lets the model search files in the provider's vector stores. The files it used arrive as citations.
 *
 * @example
 * new Agent({ name: 'Librarian', model, tools: [fileSearchTool({ vectorStoreIds: ['vs_123'] })] });
 */
export function fileSearchTool(options: FileSearchOptions): HostedTool {
  if (!(options as Partial<FileSearchOptions> | undefined)?.vectorStoreIds?.length) {
    throw new ToolwrightError(
      'invalid_hosted_tool',
      "fileSearchTool() has nothing to search. Pass { vectorStoreIds: ['vs_…'] }.",
    );
  }
  const { vectorStoreIds, maxResults, filters } = options;
  return define({ type: 'file_search', vector_store_ids: vectorStoreIds, max_num_results: maxResults, filters });
}

/** Either the id of a container that exists, or the files for a new one. */
export type CodeInterpreterOptions = { container: string; fileIds?: never } | { container?: never; fileIds?: string[] };

/**
 * Lets the model run Python in the provider's sandbox.
 *
 * @example
 * new Agent({ name: 'Analyst', model, tools: [codeInterpreterTool({ fileIds: ['file-123'] })] });
 */
export function codeInterpreterTool({ container, fileIds }: CodeInterpreterOptions = {}): HostedTool {
  return define({ type: 'code_interpreter', container: container ?? { type: 'auto', file_ids: fileIds } });
}

/** The MCP server that `hostedMcpTool` has the provider call, and which calls need approval. */
export interface HostedMcpOptions extends Pick<HostedMcpTool, 'onApproval'> {
  serverLabel: string;
  serverUrl: string;
  /** An OAuth access token for the server. */
  authorization?: string;
  headers?: Record<string, string>;
  allowedTools?: string[];
  /** `'always'` by default. `{ never }` lists the tools that need none. */
  requireApproval?: 'always' | 'never' | { never: string[] };
}

/**
 * Lets the provider call a remote MCP server. Each call needs approval unless `requireApproval` waives it.
 *
 * @example
 * hostedMcpTool({ serverLabel: 'wiki', serverUrl, onApproval: ({ name }) => name.startsWith('read_') });
 */
export function hostedMcpTool(options: HostedMcpOptions): HostedMcpTool {
  const { requireApproval = 'always', onApproval } = options;
  const tool = define({
    type: 'mcp',
    server_label: options.serverLabel,
    server_url: options.serverUrl,
    authorization: options.authorization,
    headers: options.headers,
    allowed_tools: options.allowedTools,
    require_approval:
      typeof requireApproval === 'string' ? requireApproval : { never: { tool_names: requireApproval.never } },
  });
  return { ...tool, onApproval };
}
