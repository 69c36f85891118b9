import type { Model } from 'toolwright';
import { scriptedModel } from 'toolwright/testing';

export const DEFAULT_QUESTION = 'Which employee had the most sales last month?';

export const REPLAY_LABEL = 'replay of a script, not a model';

const query = `SELECT name, count(*) AS orders, sum(total) AS sales
FROM orders JOIN employees ON employees.id = employee_id
WHERE order_date >= date('now', 'start of month', '-1 month')
AND order_date < date('now', 'start of month')
GROUP BY name ORDER BY sales DESC LIMIT 3`;

/** Stands in for a model on the default question. These turns are scripted: they are no recording of a model's run. */
export function replayModel(): Model {
  return scriptedModel([
    { toolCalls: [{ name: 'list_tables' }] },
    { toolCalls: [{ name: 'describe_table', args: { table: 'orders' } }] },
    { toolCalls: [{ name: 'run_query', args: { query } }] },
    'Dalia Haddad had the most sales last month: 21 orders, worth 4,298 in all.',
  ]);
}
