import type { Model } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

export const DEFAULT_QUESTION = 'Which employee had the most sales last month?';

export const REPLAY_LABEL = 'replay of a run by SmolLM3-3B';

const monthOf = (date: Date) => date.toISOString().slice(0, 7);

export const lastMonthOf = (today: Date) => monthOf(new Date(new Date(today).setUTCDate(0)));

/** What the embedded model wrote for the default question. Only the months are changed, to keep up with the calendar. */
export const replayQuery = (today: Date) =>
  `SELECT e.name, COUNT(o.id) as total_sales FROM employees e JOIN orders o ON e.id = o.employee_id WHERE o.order_date >= '${lastMonthOf(today)}-01' AND o.order_date < '${monthOf(today)}-01' GROUP BY e.name ORDER BY total_sales DESC LIMIT 1;`;

export function replayModel(): Model {
  return scriptedModel([
    { toolCalls: [{ name: 'run_query', args: { query: replayQuery(new Date()) } }] },
    'Dalia Haddad had the most sales last month with 21 sales.',
  ]);
}
