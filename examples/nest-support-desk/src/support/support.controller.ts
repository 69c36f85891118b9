import { Body, Controller, Get, Param, Post, Query, Req, Sse } from '@nestjs/common';
import { IsBoolean, IsString, Length } from 'class-validator';
import { Agent } from 'toolwright';
import { InjectAgent, toSse } from 'toolwright/nest';
import type { UserRequest } from '../auth/auth.service.js';
import { Roles } from '../auth/guards.js';
import { TicketsService } from './tickets.service.js';

class AskDto {
  @IsString()
  @Length(1, 2000)
  message!: string;
}

class DecisionDto {
  @IsBoolean()
  approved!: boolean;
}

@Controller()
export class SupportController {
  constructor(
    @InjectAgent('support') private readonly agent: Agent,
    private readonly tickets: TicketsService,
  ) {}

  @Post('chat')
  async chat(@Body() { message }: AskDto, @Req() request: UserRequest) {
    return this.tickets.save(request.user.name, await this.agent.run(message, { request }));
  }

  @Sse('chat')
  stream(@Query() { message }: AskDto, @Req() request: UserRequest) {
    const events = this.agent.stream(message, { request });
    return toSse(events, { done: (result) => this.tickets.save(request.user.name, result) });
  }

  @Get('tickets/:id')
  ticket(@Param('id') id: string, @Req() request: UserRequest) {
    return this.tickets.find(id, request.user.name);
  }

  @Get('approvals')
  @Roles(['admin'])
  waiting() {
    return this.tickets.waiting();
  }

  @Post('approvals/:id')
  @Roles(['admin'])
  decide(@Param('id') id: string, @Body() { approved }: DecisionDto) {
    return this.tickets.decide(id, approved);
  }
}
