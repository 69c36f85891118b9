import { ToolwrightError } from '../../core/errors.js';
import { newId } from '../../core/ids.js';
import type { Message } from '../../core/message.js';
import { canWrite } from '../../models/fallback.js';
import { isQuestion } from '../history.js';
import { isWrite } from '../is-write.js';
import type { AgentView } from '../plugin.js';
import { targetOf } from '../plugins/handoffs.js';
import { teamOf } from '../team.js';
import type { Conversation } from './conversation.js';
import { contentOf, messagesEntry } from './entry.js';
import type { Claims } from './opening.js';
import { neverStarted } from './shown.js';

/** A tool that no agent has any more counts as a write, and so does one that failed: it may have got part of the way. */
function mayHaveWritten(message: Message, team: AgentView[]): boolean {
  if (message.role === 'assistant') return !!message.provider && team.some((agent) => canWrite(agent.hostedTools));
  if (message.role !== 'tool' || neverStarted(message)) return false;
  const { name } = message;
  if (team.some((agent) => targetOf(agent, { id: '', name, arguments: '' }))) return false;
  const owners = team.filter((agent) => agent.tools.get(name));
  return (owners.length > 0 ? owners : team).some((agent) => isWrite(agent, name));
}

/**
 * Takes back the reply to the last question, but for its steps up to the last that may have changed something.
 *
 * @param part With `'question'` or `'edit'` the question goes too, unless such a step stays. For an edit, a question that
 *   stays gives up its id.
 * @param claims Can put it all back.
 * @returns Whether the question has stayed.
 */
export async function rewind(
  { entries, id }: Conversation,
  root: AgentView,
  part: 'reply' | 'question' | 'edit',
  claims: Claims,
): Promise<boolean> {
  const runs = (await entries.read({})).map((entry) => ({ entry, messages: contentOf(entry, id).messages }));
  const all = runs.flatMap(({ messages }) => messages);
  const asked = all.findLastIndex(isQuestion);
  if (asked < 0) return false;
  const team = [...teamOf(root).values()];
  const written = all.findLastIndex((message, index) => index > asked && mayHaveWritten(message, team));
  let kept = written >= 0 ? written + 1 : asked + Number(part === 'reply');
  while (all[kept]?.role === 'tool') kept++;
  const isRenamed = part === 'edit' && kept > asked;
  if (isRenamed) Object.assign(all[asked] as Message, { id: newId('message') });

  // Newest first, so that the history is whole wherever this is cut short.
  let end = all.length;
  for (const { entry, messages } of runs.toReversed()) {
    const start = end - messages.length;
    if (end <= asked) break;
    const staying = all.slice(start, Math.min(end, kept)).concat(all.slice(Math.max(start, kept), end).filter(isNote));
    const isChanged = staying.length < messages.length || entry.resumable || (isRenamed && start <= asked);
    if (isChanged && !(await claims.take(entry, messagesEntry(staying), undefined))) {
      throw new ToolwrightError('chat_busy', 'The conversation was changed while its last reply was taken back.');
    }
    end = start;
  }
  return kept > asked;
}

/** What the application has added is no part of a reply. */
const isNote = ({ role }: Message): boolean => role === 'system';
