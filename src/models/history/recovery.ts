import type { ToolwrightError } from '../../core/errors.js';
import { promiseOf } from '../../core/json.js';
import type { Message } from '../../core/message.js';
import type { Model, ModelRequest } from '../../core/model.js';
import { checkNewAttachments } from './attachments.js';
import type { HistoryRules, Origin, Recipient } from './rules.js';
import { mayBeOverHistory, suspectsIn } from './suspects.js';
import { withToolsMessages } from './tools-message.js';
import { asAccepted, joined, noteWithheld, type Withheld } from './withheld.js';

const MAX_TRIES = 8;
const LISTENERS = ['onText', 'onToolCall', 'onReasoning', 'onArguments'] as const;

/** A hosted MCP server may have acted before the request failed. */
const mayHaveActed = ({ approvedCalls, hostedTools }: ModelRequest, { cause }: ToolwrightError): boolean =>
  !!approvedCalls?.length ||
  (!!hostedTools?.some(({ definition }) => definition.type === 'mcp') &&
    (cause as { status?: number } | undefined)?.status !== 400);

function overheard(request: ModelRequest, onHeard: () => void): ModelRequest {
  const copy = { ...request };
  for (const name of LISTENERS) {
    const listener = request[name] as ((value: unknown) => void) | undefined;
    if (!listener) continue;
    copy[name] = (value: unknown) => {
      onHeard();
      listener(value);
    };
  }
  return copy;
}

const kindOf = (suspect: Withheld): string | undefined => Object.keys(suspect)[0];

interface Refused {
  respond: Model['respond'];
  request: ModelRequest;
  /** The history that was sent. */
  accepted: readonly Message[];
  rules: HistoryRules & Recipient;
  origin: Origin;
  mayRetry: (error: unknown) => error is ToolwrightError;
}

async function recover(first: unknown, { respond, request, accepted, rules, origin, mayRetry }: Refused) {
  /** The latest suspect of each kind: a history may have faults of several. */
  const suspects = new Map<string | undefined, Withheld>();
  const tried = new Set<string>();
  let error = first;
  while (mayRetry(error)) {
    const next = suspectsIn(accepted, rules, error).find((suspect) => !tried.has(JSON.stringify(suspect)));
    // An outage on the way says nothing of the history, and another model may take over.
    if (!next || tried.size === MAX_TRIES) throw error.code === 'model_server_error' ? error : first;
    tried.add(JSON.stringify(next));
    const withheld = [...suspects.set(kindOf(next), next).values()].reduce(joined);
    try {
      const response = await respond({ ...request, messages: asAccepted(request.messages, rules, origin, withheld) });
      noteWithheld(response.message, withheld, origin);
      return response;
    } catch (thrown) {
      error = thrown;
    }
  }
  throw error;
}

/**
 * Only the server can tell that a link is dead, an image corrupt, or reasoning not its own, and each would fail every
 * later request. So a refused request is sent again without them. If that does not help, the first error stands.
 */
export function withHistoryRecovery(
  respond: Model['respond'],
  rulesOf: () => HistoryRules & Recipient,
  place: string,
): Model['respond'] {
  return (given) =>
    promiseOf(() => {
      const rules = rulesOf();
      const origin = rules.origin ?? { server: '', model: place };
      checkNewAttachments(given.messages, rules, place);
      let isHeard = false;
      const request = given.onText ? overheard(given, () => (isHeard = true)) : given;
      const accepted = asAccepted(withToolsMessages(request), rules, origin);
      const mayRetry = (error: unknown): error is ToolwrightError =>
        !isHeard && mayBeOverHistory(error) && !mayHaveActed(request, error);
      return respond(accepted === request.messages ? request : { ...request, messages: accepted }).catch(
        (error: unknown) => recover(error, { respond, request, accepted, rules, origin, mayRetry }),
      );
    });
}
