import { Injectable, UseGuards } from '@nestjs/common';
import { Test } from '@nestjs/testing';
import { extractTools } from 'toolwright';
import { ToolwrightModule, ToolwrightService } from 'toolwright/nest';
import { Bank } from './bank.js';

/** It refuses if it is shown anyone's request but the caller's, and the payment is then missed. */
@Injectable()
class OwnerGuard {
  canActivate(context) {
    const { user, body } = context.switchToHttp().getRequest();
    return body.job.includes(user);
  }
}

@Injectable()
@UseGuards(OwnerGuard)
class GuardedBank extends Bank {}

/** The bank by itself, and as a provider of a Nest application. */
export async function openBanks() {
  const metadata = { imports: [ToolwrightModule.forRoot({})], providers: [GuardedBank] };
  const app = await (await Test.createTestingModule(metadata).compile()).init();
  app.useLogger(false);
  const bank = new Bank();
  const banks = {
    plain: { bank, tools: extractTools(bank) },
    nest: { bank: app.get(GuardedBank), tools: app.get(ToolwrightService).tools(GuardedBank) },
  };
  return { banks, close: () => app.close() };
}
