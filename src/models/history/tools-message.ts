import type { Message, SystemMessage } from '../../core/message.js';
import type { ModelRequest } from '../../core/model.js';
import type { ToolSpec } from '../../core/tool.js';

/** Holds the place of added tools in a history that is being sent. It is a class, so that no stored message passes for one. */
export class ToolsMessage implements SystemMessage {
  readonly role = 'system';

  constructor(
    readonly tools: readonly ToolSpec[],
    readonly content: string,
  ) {}
}

export function withToolsMessages({ messages, addedTools }: ModelRequest): readonly Message[] {
  if (!addedTools?.length) return messages;
  const history = [...messages];
  for (const { at, tools, guidance } of addedTools.toReversed())
    history.splice(at, 0, new ToolsMessage(tools, guidance.toWellFormed()));
  return history;
}
