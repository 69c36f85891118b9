import type { Order } from '../types.js';

export const dollars = (cents: number) => (cents / 100).toLocaleString('en-US', { style: 'currency', currency: 'USD' });

export function OrderList({ orders }: { orders: Order[] }) {
  if (orders.length === 0) return <p className="muted">None found.</p>;
  return (
    <ul className="orders">
      {orders.map(({ id, item, status, cents, refundedCents }) => (
        <li key={id}>
          <div>
            {item}
            <small>
              Order {id}
              {refundedCents > 0 && ` · ${dollars(refundedCents)} refunded`}
            </small>
          </div>
          <span className={`badge ${status}`}>{status}</span>
          <data value={cents}>{dollars(cents)}</data>
        </li>
      ))}
    </ul>
  );
}
