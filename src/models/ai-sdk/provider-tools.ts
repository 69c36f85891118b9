import { ToolwrightError } from '../../core/errors.js';
import { isRecord, type JsonObject } from '../../core/json.js';
import type { HostedTool } from '../../core/model.js';
import type { AiSdkLanguageModel, Warning } from './specification.js';

/**
 * A tool from an AI SDK provider, such as `anthropic.tools.webSearch_20250305()`. AI SDK 6 gives these the type of
 * any tool, so others are refused when the agent is made.
 */
export interface AiSdkProviderTool {
  readonly type?: 'provider' | 'provider-defined' | 'function' | 'dynamic' | undefined;
  readonly inputSchema: unknown;
}

interface ProviderTool {
  id: string;
  args?: Record<string, unknown>;
  isProviderExecuted?: boolean;
  execute?: unknown;
}

/** Before AI SDK 7, a tool does not say who runs it. */
const RUN_BY_APPLICATION = /\.(bash|computer|memory|text_editor|apply_patch|(local_)?shell|custom)/;

function problemWith({ id, args, execute, isProviderExecuted = !RUN_BY_APPLICATION.test(id) }: ProviderTool) {
  if (!isProviderExecuted || execute || args?.execution === 'client')
    return 'is run by the application, not by the provider. Write it as a @tool method instead';
  // Its calls would pass no guard or approval, and be made again when a request is retried.
  return /\.mcp/.test(id) ? 'would make calls that the agent cannot check. Use toolwright/mcp instead' : undefined;
}

export const hostOf = (provider: string): string => `ai-sdk.${provider}`;

export const isProviderTool = (entry: unknown): entry is ProviderTool =>
  isRecord(entry) && (entry.type === 'provider' || entry.type === 'provider-defined');

export function hostedToolOf(tool: ProviderTool, place: string): HostedTool {
  const problem = problemWith(tool);
  if (problem) throw new ToolwrightError('hosted_tool_unsupported', `${place}: ${tool.id} ${problem}.`);
  const [provider = '', versionedName = ''] = tool.id.split('.');
  const args = JSON.parse(JSON.stringify(tool.args ?? {})) as JsonObject;
  return {
    hostedBy: hostOf(provider),
    definition: { type: tool.id, name: versionedName.replace(/_\d{8}$/, ''), args },
  };
}

export function providerToolOf({ definition }: HostedTool, { specificationVersion }: AiSdkLanguageModel): object {
  const { type: id, name, args } = definition;
  return { type: specificationVersion === 'v2' ? 'provider-defined' : 'provider', id, name, args };
}

/** A provider leaves out the tools that it cannot send, and only warns. The answer would be made up without them. */
export function checkWarnings(warnings: readonly Warning[] | undefined, { modelId }: AiSdkLanguageModel): void {
  const dropped = warnings?.find(
    ({ type, feature = '' }) =>
      type === 'unsupported-tool' || /provider-defined tool|^(function )?tool |^tools$/.test(feature),
  );
  if (!dropped) return;
  const what = [dropped.feature ?? 'one of its tools', dropped.details].filter(Boolean).join(': ').replace(/\.$/, '');
  const message = `The model ${modelId} does not support the ${what}. Remove the tool, or use a newer model.`;
  throw new ToolwrightError('hosted_tool_unsupported', message);
}
