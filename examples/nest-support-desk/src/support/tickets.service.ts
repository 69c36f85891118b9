import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { Agent, type RunResult, type RunState } from 'toolwright';
import { InjectAgent, toReply, type Reply } from 'toolwright/nest';
import { AuthService } from '../auth/auth.service.js';
import { Database } from '../database.js';

export type Ticket = Reply & { id: string };

/** Keeps each run's reply and, while it waits for approval, its state. The state never leaves the server. */
@Injectable()
export class TicketsService {
  constructor(
    @InjectAgent('support') private readonly agent: Agent,
    private readonly auth: AuthService,
    private readonly database: Database,
  ) {}

  save(customer: string, result: RunResult): Ticket {
    const ticket = { id: result.state.runId, ...toReply(result) };
    const state = result.status === 'paused' ? JSON.stringify(result.state) : null;
    const row = [ticket.id, customer, result.status, JSON.stringify(ticket), state];
    this.database.run('REPLACE INTO tickets VALUES (?, ?, ?, ?, ?)', ...row);
    return ticket;
  }

  find(id: string, customer: string): Ticket {
    const [ticket] = this.where('id = ? AND customer = ?', id, customer);
    if (!ticket) throw new NotFoundException();
    return ticket;
  }

  waiting(): Ticket[] {
    return this.where("status = 'paused'");
  }

  async decide(id: string, approved: boolean): Promise<Ticket> {
    // Claimed in one statement, so that two admins cannot both resume it.
    const [claimed] = this.database.all<{ customer: string; reply: string; state: string }>(
      "UPDATE tickets SET status = 'deciding' WHERE id = ? AND status = 'paused' RETURNING customer, reply, state",
      id,
    );
    if (!claimed) throw new ConflictException('No such ticket is waiting.');
    const { pending } = JSON.parse(claimed.reply) as Ticket;
    const decisions = Object.fromEntries(pending.map((call) => [call.id, approved]));
    try {
      // The run goes on as the customer, not as the admin, so an approval lends it no further rights.
      const request = this.auth.requestFor(claimed.customer);
      const result = await this.agent.resume(JSON.parse(claimed.state) as RunState, decisions, { request });
      return this.save(claimed.customer, result);
    } catch (error) {
      // It can be decided again: the refund's idempotency key keeps it from being paid twice.
      this.database.run("UPDATE tickets SET status = 'paused' WHERE id = ?", id);
      throw error;
    }
  }

  private where(condition: string, ...values: string[]): Ticket[] {
    const rows = this.database.all<{ reply: string }>(`SELECT reply FROM tickets WHERE ${condition}`, ...values);
    return rows.map(({ reply }) => JSON.parse(reply) as Ticket);
  }
}
