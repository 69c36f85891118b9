// What adapters to other runners share with the models.
export { aiSdkModel } from './ai-sdk/ai-sdk-model.js';
export type { AiSdkModelOptions } from './ai-sdk/call-options.js';
export { filePart } from './ai-sdk/files.js';
export type { AiSdkLanguageModel } from './ai-sdk/specification.js';
export { chatAttachments } from './chat-request.js';
export { wirePart as responsesPart } from './responses-request.js';
export { canWrite } from './fallback.js';
export { ALTERNATING, IMAGE_TYPES, PDF, PLAIN_RULES, legalHistory, type HistoryRules } from './history/index.js';
export { mediaOf, mediaTypeOf, textIn, type Media } from './history/media.js';
export { checkNewAttachments } from './history/attachments.js';
export { isProviderTool } from './ai-sdk/provider-tools.js';
