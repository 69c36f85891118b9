import { ConversationStore, MemoryStore } from 'toolwright';

/** A store that fails as it is told to. `behind` is what it really holds. */
export class FlakyStore extends ConversationStore {
  readonly behind = new MemoryStore();
  private outage;
  private calls = 0;
  private late = [];

  plan(outage) {
    [this.outage, this.calls] = [outage, 0];
    this.timeoutMs = /down|silent/.test(outage?.kind) ? 5 : 10_000;
  }

  /** What was sent during a silence arrives at its end. */
  async recover() {
    this.plan(undefined);
    for (const work of this.late.splice(0)) await work();
  }

  read = (...args) => this.attempt(() => this.behind.read(...args));
  append = (...args) => this.attempt(() => this.behind.append(...args));
  replace = (...args) => this.attempt(() => this.behind.replace(...args));
  delete = (...args) => this.attempt(() => this.behind.delete(...args));

  private async attempt(work) {
    const { kind, atCall = Infinity } = this.outage ?? {};
    const since = this.calls++ - atCall;
    if (since < 0 || (since > 0 && !/down|silent/.test(kind))) return await work();
    if (kind === 'silent') return await new Promise(() => this.late.push(work));
    if (since === 0 && kind.startsWith('lost answer')) await work();
    throw new Error('The connection was reset.');
  }
}
