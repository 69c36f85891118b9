/** `turns` counts the turns with calls, and one more gives the answer. A timed round has `runs` runs. */
export const workloads = {
  short: { label: '10 tools, 3 turns, 2 calls a turn', tools: 10, turns: 2, calls: 2, runs: 300 },
  long: { label: '10 tools, 50 turns', tools: 10, turns: 49, calls: 2, runs: 12 },
  wide: { label: '128 tools, 5 turns, 8 calls a turn', tools: 128, turns: 4, calls: 8, runs: 40 },
  stream: { label: '2,000 streamed deltas', tools: 10, turns: 0, calls: 0, deltas: 2000, runs: 25 },
  start: { label: 'Start to first answer, DTOs', tools: 10, turns: 2, calls: 2, cold: true },
  plain: { label: 'Start to first answer, signatures', tools: 10, turns: 2, calls: 2, cold: true, built: true },
  memory: { label: '1,000 runs at once', tools: 10, turns: 2, calls: 2, atOnce: 1000, unit: 'MiB added' },
};

export const BASE_URL = 'http://127.0.0.1:9/v1';
export const MODEL = 'bench-model';
export const INSTRUCTIONS = 'You place orders.';
export const QUESTION = 'Place the orders.';

export const toolName = (index) => `place_order_${index}`;
export const toolDescription = (index) => `Place an order with supplier ${index}, and return its confirmation.`;

export const order = {
  customer: 'Acme Ltd',
  quantity: 3,
  priority: 'high',
  gift: false,
  tags: ['fragile', 'repeat'],
  address: { street: 'Main Street 1', city: 'Ulm', zip: '89073' },
};

export const answerOf = ({ deltas }) => (deltas ? 'word '.repeat(deltas) : 'All orders are placed.');
