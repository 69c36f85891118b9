import { Controller, Get, Module } from '@nestjs/common';
import { AdminOrdersService } from './admin-orders.service.js';
import { OrdersService } from './orders.service.js';

@Controller('orders')
class OrdersController {
  constructor(private readonly orders: OrdersService) {}

  @Get()
  list() {
    return this.orders.list();
  }
}

@Module({ controllers: [OrdersController], providers: [OrdersService, AdminOrdersService] })
export class OrdersModule {}
