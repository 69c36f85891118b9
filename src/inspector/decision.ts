import { faultInDecision } from '../core/decision.js';
import { messageOf } from '../core/errors.js';
import { parseExactly } from '../core/exact-json.js';
import { type Decision, type JsonObject, ToolwrightError } from '../index.js';
import type { Approval, Command } from './protocol.js';

export type Deciding = Command & { type: 'decide' | 'edit' | 'answer' };

const invalid = (message: string) => new ToolwrightError('invalid_decision', message);

function parsed(json: string): unknown {
  try {
    return parseExactly(json);
  } catch (error) {
    throw invalid(`That is not JSON: ${messageOf(error)}. Text needs double quotes.`);
  }
}

function meaningOf(command: Deciding): Decision {
  if (command.type === 'answer') return { result: parsed(command.result) };
  if (command.type === 'edit') return { approved: true, arguments: parsed(command.args) as JsonObject };
  return { approved: command.approved, reason: command.reason };
}

/** What a command decides. One that does not fit its call is turned down here, while the call still waits. */
export function decisionOf(command: Deciding, call: Approval | undefined): Decision {
  if (!call) throw invalid('That call no longer waits for a decision.');
  const decision = meaningOf(command);
  if (!faultInDecision(decision, call.kind)) return decision;
  const need = call.kind === 'external' ? 'a result' : 'an approval, with any new arguments as a JSON object';
  throw invalid(`${call.name} waits for ${need}.`);
}
