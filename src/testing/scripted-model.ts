import { types } from 'node:util';
import type { Model, ModelRequest } from '../core/model.js';
import { play } from './play.js';
import { replyAt, responseOf, type Script, type ScriptedTurn } from './script.js';

/** A string is a final answer, and an `Error` is thrown. */
export type ScriptedReply = string | ScriptedTurn | Error;

/** A model that gives prepared replies, and keeps its requests for a test to check. */
export interface ScriptedModel extends Model {
  /** Every request so far, in order. */
  readonly requests: ModelRequest[];
}

/** What a scripted model says of itself. */
export type ScriptedModelOptions = Partial<Pick<Model, 'name' | 'hosts' | 'maxTools' | 'addsTools' | 'contextWindow'>>;

/**
 * A model that says what it is told to, so that an agent can be tested with no key and no network.
 *
 * @example
 * const model = scriptedModel([{ toolCalls: [{ name: 'add', args: { a: 2, b: 3 } }] }, 'It is 5.']);
 * await new Agent({ name: 'Maths', model, tools }).run('What is 2 + 3?');
 * model.requests[1].messages.at(-1); // the tool's result
 */
export function scriptedModel(
  replies: Script<ModelRequest, ScriptedReply>,
  options: ScriptedModelOptions = {},
): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    name: 'scripted',
    provider: 'toolwright',
    ...options,
    requests,
    respond: (request) =>
      play(request, async () => {
        const index = requests.push({ ...request, messages: [...request.messages] }) - 1;
        const reply = await replyAt(replies, index, request);
        // Under jest, an error made by Node itself is not an instance of the test's Error.
        if (reply instanceof Error || types.isNativeError(reply)) throw reply;
        // With no counts at all, a budget would go by an estimate.
        return responseOf({ usage: {}, ...(typeof reply === 'string' ? { text: reply } : reply) });
      }),
  };
}
