import { Module } from '@nestjs/common';
import { ToolwrightModule } from 'toolwright/nest';
import { AdminOrdersService } from '../orders/admin-orders.service.js';
import { OrdersModule } from '../orders/orders.module.js';
import { OrdersService } from '../orders/orders.service.js';
import { PageTools } from './page.tools.js';
import { SupportController } from './support.controller.js';

// One agent serves everyone. It is the guards, not the instructions, that keep a customer from the admin tools.
const tools = [OrdersService, { toolset: AdminOrdersService, prefix: 'admin' }];

@Module({
  imports: [
    OrdersModule,
    ToolwrightModule.forFeature({
      name: 'support',
      instructions:
        'You work at the support desk of a furniture shop. Look an order up before you refund it. Write plain text.',
      tools: [...tools, PageTools],
    }),
    ToolwrightModule.forMcp({ name: 'support-desk', tools }),
  ],
  controllers: [SupportController],
  providers: [PageTools],
})
export class SupportModule {}
