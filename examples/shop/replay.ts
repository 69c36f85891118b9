import type { Model } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

export const DEFAULT_QUESTION = 'Which employee had the most sales last month?';

export const REPLAY_LABEL = 'replay of a run by SmolLM3-3B';

export const LAST_MONTH = new Date(new Date().setUTCDate(0)).toISOString().slice(0, 7);

const plan = `To find the employee with the most sales last month, I'll first filter the orders table for orders placed in the last month (${LAST_MONTH}) and then aggregate the sales by employee.`;
const query = `SELECT e.name, SUM(o.total) AS total_sales FROM employees e JOIN orders o ON e.id = o.employee_id WHERE o.order_date >= '${LAST_MONTH}-01' AND o.order_date < '${LAST_MONTH}-31' GROUP BY e.name ORDER BY total_sales DESC LIMIT 1;`;

/** What the embedded model wrote for the default question. Only the month is changed, to keep up with the calendar. */
export function replayModel(): Model {
  return scriptedModel([
    { toolCalls: [{ name: 'list_tables' }] },
    { text: plan, toolCalls: [{ name: 'run_query', args: { query } }] },
    'Dalia Haddad had the most sales last month with a total of 4298.',
  ]);
}
