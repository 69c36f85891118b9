import { createHash } from 'node:crypto';
import type { ClientCapabilities, InputRequiredResult, ServerContext } from '@modelcontextprotocol/server';
import type { Decision, PendingCall } from '../index.js';
import type { ServerSdk } from './sdk.js';

/** A form with a field, since some clients accept an empty one without showing it. */
const FORM = {
  type: 'object' as const,
  properties: { approve: { type: 'boolean' as const, title: 'Approve this call', default: false } },
  required: ['approve'],
};

/** The client repeats the call along with the answer, which must count for the very arguments that were shown. */
function questionId({ name, arguments: args }: PendingCall): string {
  return `approve_${createHash('sha256')
    .update(`${name} ${JSON.stringify(args)}`)
    .digest('hex')}`;
}

/** What the client's user answered, if this request carries an answer. */
export function answerOf(sdk: ServerSdk, { mcpReq }: ServerContext, pending: PendingCall): Decision | undefined {
  const answer = sdk.inputResponse(mcpReq.inputResponses, questionId(pending));
  return answer.kind === 'elicit' ? answer.action === 'accept' && answer.content?.approve === true : undefined;
}

/** @param declared What a client before 2026-07-28 said on connecting; later ones say it in each request. */
export function canAsk(sdk: ServerSdk, declared: ClientCapabilities | undefined, { mcpReq }: ServerContext): boolean {
  const envelope = mcpReq.envelope as Record<string, ClientCapabilities | undefined> | undefined;
  const { elicitation } = envelope?.[sdk.CLIENT_CAPABILITIES_META_KEY] ?? declared ?? {};
  return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
}

export function question(sdk: ServerSdk, pending: PendingCall): InputRequiredResult {
  const message = `Run ${pending.name} with these arguments?\n${JSON.stringify(pending.arguments, null, 2)}`;
  const request = sdk.inputRequired.elicit({ message, requestedSchema: FORM });
  return sdk.inputRequired({ inputRequests: { [questionId(pending)]: request } });
}
