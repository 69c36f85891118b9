import type { CacheBreak } from '../protocol.js';
import { firstChange } from './first-change.js';
import { CHAT, type Prompt } from './prompt.js';

const MOST_OTHERS = 32;

/** Holds one request for each agent of a conversation. It lives in the server, so that it outlives a reload. */
export class CacheWatch {
  readonly #ofChat = new Map<string, Prompt>();
  /** Apart, so that many inner agents cannot push out the chat's. */
  readonly #others = new Map<string, Prompt>();

  /** Tells how a request departs from the last of its agent and conversation, and takes that one's place. */
  compare(prompt: Prompt): CacheBreak | undefined {
    const latest = prompt.conversation === CHAT ? this.#ofChat : this.#others;
    const key = JSON.stringify([prompt.conversation, prompt.agentName]);
    const last = latest.get(key);
    latest.delete(key);
    latest.set(key, prompt);
    const [oldest = ''] = this.#others.keys();
    if (this.#others.size > MOST_OTHERS) this.#others.delete(oldest);
    return last && firstChange(last, prompt);
  }

  forgetChat(): void {
    this.#ofChat.clear();
  }
}
