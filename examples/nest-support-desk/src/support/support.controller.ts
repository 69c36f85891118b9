import type { IncomingMessage, ServerResponse } from 'node:http';
import { All, Controller, Get, HttpException, Logger, type OnApplicationShutdown, Req, Res } from '@nestjs/common';
import { Agent } from 'toolwright';
import { InjectAgent } from 'toolwright/nest';
import { SqliteStore } from 'toolwright/stores';
import { type ChatHandler, chatHandler } from 'toolwright/web';
import type { UserRequest } from '../auth/auth.service.js';

@Controller()
export class SupportController implements OnApplicationShutdown {
  private readonly store = new SqliteStore(process.env.DATABASE ? `${process.env.DATABASE}.chats` : ':memory:');
  private readonly handler: ChatHandler;

  constructor(@InjectAgent('support') private readonly agent: Agent) {
    // The global guard has signed the user in by the time `caller` is asked.
    this.handler = chatHandler(agent, {
      store: this.store,
      keepRunning: true,
      onError: (error) => error instanceof HttpException || Logger.error(error),
      caller: (_, { user }: UserRequest) => ({ id: user.name }),
    });
  }

  @All(['chat', 'chat/:id/:action'])
  chat(@Req() request: IncomingMessage, @Res() response: ServerResponse) {
    return this.handler(request, response);
  }

  @Get('session')
  session(@Req() { user }: UserRequest) {
    return { ...user, model: this.agent.model.name };
  }

  onApplicationShutdown(): Promise<void> {
    return this.store.close();
  }
}
