import { ToolContext, createFunctionTool, tool } from 'toolwright';

export const HIDDEN = 'hidden-hash';
/** What each tool pays when it is given no amount. */
export const DEFAULTS = { literal: 70, computed: 9000, documented: 20, described: 60 };

interface Receipt {
  receipt: string;
}

interface Row extends Receipt {
  hash: string;
}

interface Order {
  job: string;
  /** @default 20 */
  amount?: number;
}

export const rowOf = (job: string): Row => ({ receipt: `paid ${job}`, hash: HIDDEN });

/** One payment, declared with each kind of default and of return type. Every one returns the whole row. */
export class Bank {
  balance = DEFAULTS.computed;
  pay!: (job: string, amount: number | undefined, ctx?: ToolContext) => Promise<Row>;

  @tool('Pay.')
  required(job: string, amount: number, ctx: ToolContext): Promise<Receipt> {
    return this.pay(job, amount, ctx);
  }

  @tool('Pay.')
  literal(ctx: ToolContext, job: string, amount = 70): Promise<Omit<Row, 'hash'>> {
    return this.pay(job, amount, ctx);
  }

  @tool('Pay.')
  async computed(ctx: ToolContext, job: string, amount: number = this.balance): Promise<{ rows: Receipt[] }> {
    return { rows: [await this.pay(job, amount, ctx)] };
  }

  @tool('Pay.')
  async documented(order: Order, ctx: ToolContext) {
    const row: Receipt = await this.pay(order.job, order.amount, ctx);
    return { row };
  }

  @tool('Have someone else pay.', { external: true })
  outside(ctx: ToolContext, job: string, amount = 1): Promise<Receipt> {
    return this.pay(job, amount, ctx);
  }
}

export const describedTool = (bank: Bank) =>
  createFunctionTool(({ job, amount }, ctx) => bank.pay(job, amount, ctx), {
    name: 'described',
    description: 'Pay.',
    schema: {
      type: 'object',
      properties: { job: { type: 'string' }, amount: { type: 'number', default: DEFAULTS.described } },
      required: ['job'],
    },
    omit: ['hash'],
  });
