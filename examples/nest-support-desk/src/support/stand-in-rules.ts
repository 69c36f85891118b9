import type { Message, ToolMessage } from 'toolwright';
import type { Order } from '../orders/orders.service.js';

interface Reply {
  text: string;
  call?: { name: string; input: object };
}

const HELP =
  'I am a stand-in, not a language model: I match a few words and follow fixed rules. The tools, approvals and ' +
  'stored history are real. Ask for your orders, a refund or dark mode, or set OPENAI_API_KEY to talk to a real model.';

const dollars = (cents: number) => `$${(cents / 100).toFixed(2)}`;
const leftOf = (order: Order) => order.cents - order.refundedCents;

/** Chooses the next turn from the last question and the results since. */
export function replyByRules(messages: readonly Message[]): Reply {
  const start = messages.findLastIndex(({ role }) => role === 'user');
  const content = messages[start]?.content ?? '';
  const question = typeof content === 'string' ? content.toLowerCase() : '';
  const results = messages.slice(start).filter((message) => message.role === 'tool');

  if (results.at(-1)?.isError) return { text: 'That did not go through, so I have left everything as it was.' };
  if (/refund|money/.test(question)) return refund(results);
  if (/\b(dark|light)\b/.test(question)) return switchTheme(/\bdark\b/.test(question) ? 'dark' : 'light', results);
  if (/order|late/.test(question)) return listOrders(results);
  return { text: HELP };
}

function switchTheme(theme: string, [done]: ToolMessage[]): Reply {
  return done ? { text: `The page is ${theme} now.` } : { text: '', call: { name: 'setTheme', input: { theme } } };
}

function listOrders([listed]: ToolMessage[]): Reply {
  if (!listed) return { text: 'Let me look.', call: { name: 'list', input: {} } };
  const orders = JSON.parse(listed.content) as Order[];
  const late = orders.find(({ status }) => status === 'late');
  if (late) return { text: `Your ${late.item.toLowerCase()} is late, and I am sorry. You can ask me for a refund.` };
  return { text: orders.length > 0 ? 'Everything has been delivered.' : 'You have no orders.' };
}

function refund([listed, asked, refunded]: ToolMessage[]): Reply {
  if (!listed) return { text: 'Let me find that order.', call: { name: 'list', input: { status: 'late' } } };
  const order = (JSON.parse(listed.content) as Order[]).find((it) => leftOf(it) > 0);
  if (!order) return { text: 'You have no late order with anything left to refund.' };
  if (!asked) {
    const question = `How much of the ${order.item.toLowerCase()} would you like back?`;
    return { text: '', call: { name: 'ask', input: { question, choices: ['A quarter', 'Half', 'All of it'] } } };
  }
  // The amount may have been edited, so only the result knows it.
  if (refunded) {
    const total = Number(/"refundedCents":(\d+)/.exec(refunded.content)?.[1]);
    return { text: `Done. ${dollars(total - order.refundedCents)} is on its way back to you.` };
  }
  const cents = amountIn((JSON.parse(asked.content) as { answer: string }).answer, leftOf(order));
  return {
    text: 'Here is the refund. Change the amount if you like.',
    call: { name: 'refund', input: { orderId: order.id, cents, reason: 'Late delivery' } },
  };
}

function amountIn(answer: string, left: number): number {
  const written = /\d+(\.\d\d?)?/.exec(answer)?.[0];
  if (written) return Math.round(Number(written) * 100);
  return Math.ceil(left / (/\ball\b/i.test(answer) ? 1 : /half/i.test(answer) ? 2 : 4));
}
