export { aiSdkModel, type AiSdkLanguageModel, type AiSdkModelOptions } from '../models/index.js';
export { toAiSdkTools, type AiSdkTool, type AiSdkToolOutput } from './ai-sdk-tools.js';
export { toAnthropic } from './anthropic.js';
export type { BareLoop } from './bare-loop.js';
export type { AdapterOptions } from './foreign-call.js';
export { guidanceFor } from './guidance.js';
export { toLangChainTools } from './langchain.js';
export { toOpenAIAgentsTools, type OpenAIAgentsTool } from './openai-agents.js';
export { toOpenAIChat, toOpenAIResponses } from './openai.js';
