import type { UIMessage, UseChatHelpers } from '@ai-sdk/react';
import type { ToolUIPart, UIDataTypes } from 'ai';
import type { SupportTools } from './tools.gen.js';

export type Message = UIMessage<unknown, UIDataTypes, SupportTools>;
export type Chat = UseChatHelpers<Message>;
export type Order = SupportTools['find']['output'];

/** A call of one of these tools, in any state. */
export type Call<Name extends keyof SupportTools = keyof SupportTools> = ToolUIPart<Pick<SupportTools, Name>>;

export interface CardProps<Name extends keyof SupportTools = keyof SupportTools> {
  call: Call<Name>;
  chat: Chat;
  /** It is in the last reply. A newer question drops whatever was waiting. */
  isCurrent: boolean;
}
