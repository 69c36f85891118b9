import { Module } from '@nestjs/common';
import { ToolwrightModule } from 'toolwright/nest';
import { AuthModule } from '../auth/auth.module.js';
import { AdminOrdersService } from '../orders/admin-orders.service.js';
import { OrdersModule } from '../orders/orders.module.js';
import { OrdersService } from '../orders/orders.service.js';
import { SupportController } from './support.controller.js';
import { TicketsService } from './tickets.service.js';

// One agent serves everyone. It is the guards, not the instructions, that keep a customer from the admin tools.
const tools = [OrdersService, { toolset: AdminOrdersService, prefix: 'admin' }];

@Module({
  imports: [
    AuthModule,
    OrdersModule,
    ToolwrightModule.forFeature({
      name: 'support',
      instructions: 'You work at the support desk of a furniture shop. Look an order up before you refund it.',
      tools,
    }),
    ToolwrightModule.forMcp({ name: 'support-desk', tools }),
  ],
  controllers: [SupportController],
  providers: [TicketsService],
})
export class SupportModule {}
