// Claude runs code in a container, which holds its files for as long as requests name it.
import type { JsonObject } from '../../core/json.js';
import type { AssistantMessage, Message } from '../../core/message.js';
import { type AiSdkLanguageModel, type Ending, metadataField, providerKey } from './specification.js';

type Container = { id: string; expiresAt: string };

const keyOf = (model: AiSdkLanguageModel): string => `${providerKey(model)}.container`;

export const containerIn = (ending: Ending) => metadataField(ending, 'container') as Container | undefined;

export function keepContainer(message: AssistantMessage, ending: Ending, model: AiSdkLanguageModel): void {
  const container = containerIn(ending);
  if (container) (message.provider ??= {})[keyOf(model)] = { id: container.id, expiresAt: container.expiresAt };
}

export const naming = ({ id }: Container): JsonObject => ({ container: { id } });

/** The option that names the container of this turn, while it lasts. */
export function containerOf(messages: readonly Message[], model: AiSdkLanguageModel): JsonObject | undefined {
  const key = keyOf(model);
  const last = messages.findLast(
    (message) => message.role === 'user' || (message.role === 'assistant' && message.provider?.[key]),
  );
  const container = last?.role === 'assistant' ? (last.provider?.[key] as Container) : undefined;
  return container && Date.parse(container.expiresAt) > Date.now() ? naming(container) : undefined;
}
