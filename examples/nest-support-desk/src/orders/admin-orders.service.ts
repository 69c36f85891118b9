import { Injectable, Scope } from '@nestjs/common';
import { tool } from 'toolwright';
import { Roles } from '../auth/guards.js';
import { ORDERS, OrdersService, type Order } from './orders.service.js';

/** The same tools over every customer's orders, and one more. Its refunds still wait for approval. */
@Injectable({ scope: Scope.REQUEST })
@Roles(['admin'])
export class AdminOrdersService extends OrdersService {
  @tool('Total sales less refunds, in cents.', { readOnly: true })
  revenue(): number {
    return this.visible().reduce((total, order) => total + order.cents - order.refundedCents, 0);
  }

  protected override isRefundable(): boolean {
    return true;
  }

  protected override visible(): Order[] {
    return this.database.all<Order>(ORDERS);
  }
}
