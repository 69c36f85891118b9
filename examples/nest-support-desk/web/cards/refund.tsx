import type { CardProps } from '../types.js';
import { Card, isWaiting } from './card.js';
import { OrderList } from './orders.js';

export function RefundCard(props: CardProps<'refund' | 'admin_refund'>) {
  const { call, chat } = props;

  /** The server validates and authorises an edit as it does the model's own arguments. */
  function approve(form: FormData) {
    if (call.state !== 'approval-requested') return;
    const edited: typeof call.input = { ...call.input, cents: Math.round(Number(form.get('dollars')) * 100) };
    const reason = edited.cents === call.input.cents ? undefined : JSON.stringify({ arguments: edited });
    void chat.addToolApprovalResponse({ id: call.approval.id, approved: true, reason });
  }

  return (
    <Card icon="refund" title="Refund" {...props}>
      {call.state === 'approval-requested' && isWaiting(props) && (
        <form action={approve}>
          <p>
            Order {call.input.orderId} · {call.input.reason}
          </p>
          <div className="fields">
            <label>
              <small>Amount in dollars</small>
              <input
                name="dollars"
                type="number"
                min="0.01"
                step="0.01"
                required
                defaultValue={(call.input.cents / 100).toFixed(2)}
              />
            </label>
            <button
              type="button"
              onClick={() => void chat.addToolApprovalResponse({ id: call.approval.id, approved: false })}
            >
              Decline
            </button>
            <button className="primary">Approve</button>
          </div>
        </form>
      )}
      {call.output && <OrderList orders={[call.output]} />}
    </Card>
  );
}
