import { type Dialect, type JsonObject, MemoryStore, ToolwrightError, renderTool } from '../index.js';
import { Chat } from './chat.js';
import { decisionOf } from './decision.js';
import { FormCalls } from './form-calls.js';
import type { HostOptions } from './host/messages.js';
import { LiveModule } from './live-module.js';
import type { Command, Publish } from './protocol.js';
import { RunLog } from './run-log.js';

/** All that the inspector knows. Pages only mirror it, so a refresh or a second tab loses nothing. */
export class Workbench {
  readonly #listeners = new Set<Publish>();
  readonly #publish: Publish = (update) => this.#listeners.forEach((listener) => listener(update));
  readonly #runs = new RunLog((update) => {
    this.#publish(update);
    if (update.type === 'span') this.#chat.see(update.span);
  });
  readonly #module: LiveModule;
  readonly #calls: FormCalls;
  readonly #chat: Chat;

  constructor(options: HostOptions) {
    const store = new MemoryStore();
    this.#module = new LiveModule(options, store, this.#runs, this.#publish);
    this.#calls = new FormCalls(this.#module, this.#publish);
    this.#chat = new Chat(this.#module, store, this.#runs, this.#publish);
  }

  /** Gives `listener` the present state and then each change, and returns the way to stop. */
  follow(listener: Publish): () => void {
    for (const part of [this.#module, this.#runs, this.#calls, this.#chat]) {
      for (const update of part.snapshot()) listener(update);
    }
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  obey(command: Command): void {
    switch (command.type) {
      case 'call':
        this.#calls.call(command.tool, command.args);
        break;
      case 'cancel':
        this.#calls.cancel(command.tool);
        break;
      case 'say':
        this.#chat.say(command.text);
        break;
      case 'stop':
        this.#chat.stop();
        break;
      case 'new_chat':
        this.#chat.clear();
        break;
      case 'reload':
        this.#module.reload();
        break;
      default: {
        const call = this.#calls.waiting(command.id);
        const decision = decisionOf(command, call?.approval ?? this.#chat.waiting(command.id));
        if (call) this.#calls.decide(call, decision);
        else this.#chat.decide(command.id, decision);
      }
    }
  }

  /** A tool as a provider is sent it. */
  render(name: string, dialect: string): JsonObject {
    const tool = this.#module.catalog?.tools.find((it) => it.name === name);
    if (!tool) throw new ToolwrightError('unknown_tool', `There is no tool named "${name}".`);
    return renderTool(tool, dialect as Dialect);
  }

  close(): Promise<void> {
    return this.#module.close();
  }
}
