import type { Message } from '../index.js';
import { jsonTranscript, textTranscript } from './chat/transcript.js';
import { takeTurn } from './chat/turn.js';
import { chooseAgent } from './choose-agent.js';
import { loadModule } from './load-module.js';
import type { ContextOptions, JsonOptions, ModelOptions, ModuleOptions } from './options.js';
import { readContext } from './read-input.js';
import { EXIT, count, errorColors, inline, note } from './terminal/output.js';
import { INTERRUPTED, ask } from './terminal/prompts.js';

export type ChatOptions = ModuleOptions & ModelOptions & ContextOptions & JsonOptions;

const { bold, cyan, dim } = errorColors;

/** `toolwright chat`. */
export async function runChat(module: string, options: ChatOptions): Promise<number> {
  const context = readContext(options);
  const agent = chooseAgent(await loadModule(module, options), options);
  const chat = { agent, context, json: options.json, transcript: options.json ? jsonTranscript() : textTranscript() };
  const hasPerson = process.stdin.isTTY;
  if (hasPerson) {
    note(`${bold(inline(agent.name))} ${dim(`· ${inline(agent.model.name)} · ${count(agent.tools.size, 'tool')}`)}`);
    note(dim('Ctrl-C cancels a turn, /clear forgets the conversation, and Ctrl-D leaves.\n'));
  }

  const typed: string[] = [];
  let history: Message[] = [];
  for (;;) {
    const line = await ask(`${cyan('›')} `, typed);
    if (line === INTERRUPTED) return EXIT.interrupted;
    const question = line?.trim();
    if (question === undefined || question === '/exit') return EXIT.ok;
    if (question === '/clear') history = [];
    else if (question) {
      const [messages, exitCode] = await takeTurn(chat, history, question);
      // A script's later lines may be answers to questions that will now never be asked.
      if (exitCode !== EXIT.ok && !hasPerson) return exitCode;
      history = messages;
    }
  }
}
