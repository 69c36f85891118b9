import { Inject, Injectable, NotFoundException, Scope } from '@nestjs/common';
import { REQUEST } from '@nestjs/core';
import { ToolContext, ToolError, tool } from 'toolwright';
import type { UserRequest } from '../auth/auth.service.js';
import { Database } from '../database.js';
import { RefundDto } from './refund.dto.js';

export interface Order {
  id: number;
  customer: string;
  item: string;
  cents: number;
  status: 'delivered' | 'late';
  refundedCents: number;
}

export const ORDERS = `
  SELECT orders.*, (SELECT coalesce(sum(cents), 0) FROM refunds WHERE orderId = orders.id) AS refundedCents FROM orders`;

/** The service behind `GET /orders`. The `@tool` lines are all that make it a toolset too. */
@Injectable({ scope: Scope.REQUEST })
export class OrdersService {
  constructor(
    protected readonly database: Database,
    @Inject(REQUEST) private readonly request: UserRequest,
  ) {}

  /** @param status Only the orders in this state. */
  @tool('List orders.', { readOnly: true })
  list(status?: 'delivered' | 'late'): Order[] {
    return this.visible().filter((order) => !status || order.status === status);
  }

  @tool('Get one order.', { readOnly: true })
  find(id: number): Order {
    const order = this.visible().find((candidate) => candidate.id === id);
    if (!order) throw new NotFoundException(`There is no order ${id}.`);
    return order;
  }

  @tool('Refund all or part of an order.', { needsApproval: true, idempotent: true })
  refund({ orderId, cents, reason }: RefundDto, { idempotencyKey }: ToolContext): Order {
    const order = this.find(orderId);
    if (this.database.all('SELECT 1 FROM refunds WHERE key = ?', idempotencyKey).length > 0) return order;
    if (!this.isRefundable(order)) throw new ToolError(`Order ${orderId} came on time. Only staff can refund it.`);
    const left = order.cents - order.refundedCents;
    if (cents > left) throw new ToolError(`At most ${left} cents of order ${orderId} can be refunded.`);
    this.database.run('INSERT INTO refunds VALUES (?, ?, ?, ?)', idempotencyKey, orderId, cents, reason);
    return this.find(orderId);
  }

  /** An approval is the user's consent. What they may do is decided here, whatever they approve or edit. */
  protected isRefundable(order: Order): boolean {
    return order.status === 'late';
  }

  protected visible(): Order[] {
    return this.database.all<Order>(`${ORDERS} WHERE customer = ?`, this.request.user.name);
  }
}
