import { readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ToolwrightError, messageOf } from '../core/errors.js';
import { isRecord } from '../core/json.js';
import type { Message } from '../core/message.js';
import type { Model, ModelResponse } from '../core/model.js';
import { respondWithAddedTools } from '../index.js';

const VERSION = 1;

/** One request to a model and its reply, in a recording. */
export interface RecordedTurn {
  instructions?: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The index of an earlier turn whose whole history comes before `messages`. */
  continues?: number;
  messages: Message[];
  response: ModelResponse;
}

/** What a model was asked and what it answered, as plain JSON. */
export interface Recording {
  version: typeof VERSION;
  model: Pick<Model, 'name' | 'provider' | 'hosts' | 'maxTools' | 'contextWindow'>;
  turns: RecordedTurn[];
}

/** A model that passes each request on, and keeps what it takes to replay the run. */
export interface RecordingModel extends Model {
  /** Grows with each reply. A request that fails is not recorded. */
  readonly recording: Recording;
  save(path: string | URL): Promise<void>;
}

const copy = <T>(value: T): T => JSON.parse(JSON.stringify(value)) as T;

/**
 * Wraps a model, and keeps each exchange for `replayModel`.
 *
 * @example
 * const model = recordModel(openaiModel('gpt-5'));
 * await new Agent({ name: 'Support', model, tools }).run('Where is order 7?');
 * await model.save('recordings/order-7.json');
 */
export function recordModel(model: Model): RecordingModel {
  const { name, provider, hosts, maxTools, contextWindow } = model;
  const recording: Recording = {
    version: VERSION,
    model: copy({ name, provider, hosts, maxTools, contextWindow }),
    turns: [],
  };
  const histories: (readonly Message[])[] = [];
  return {
    ...recording.model,
    addsTools: true,
    get contextWindow() {
      return model.contextWindow;
    },
    recording,
    async respond(request) {
      const history = [...request.messages];
      const response = await respondWithAddedTools(model, request);
      const parent = histories.findLastIndex((earlier) => earlier.every((message, i) => message === history[i]));
      histories.push(history);
      recording.turns.push(
        copy({
          instructions: request.instructions,
          tools: request.tools.map((tool) => tool.name),
          continues: parent < 0 ? undefined : parent,
          messages: history.slice(histories[parent]?.length),
          response,
        }),
      );
      return response;
    },
    async save(path) {
      await mkdir(dirname(typeof path === 'string' ? path : fileURLToPath(path)), { recursive: true });
      await writeFile(path, `${JSON.stringify(recording, null, 2)}\n`);
    },
  };
}

const isTurn = (turn: unknown, index: number): boolean =>
  isRecord(turn) &&
  Array.isArray(turn.tools) &&
  Array.isArray(turn.messages) &&
  turn.messages.every(isRecord) &&
  (turn.continues === undefined || (typeof turn.continues === 'number' && turn.continues < index)) &&
  isRecord(turn.response) &&
  isRecord(turn.response.message);

function problemWith(value: unknown): string | undefined {
  if (!isRecord(value) || value.version === undefined) return 'is not a recording';
  if (value.version !== VERSION) return `has version ${JSON.stringify(value.version)}, and only ${VERSION} can be read`;
  if (!isRecord(value.model) || !Array.isArray(value.turns)) return 'lacks its model or its turns';
  const broken = value.turns.findIndex((turn, index) => !isTurn(turn, index));
  return broken < 0 ? undefined : `has a malformed turns[${broken}]`;
}

export function loadRecording(source: object | string): Recording {
  const isPath = typeof source === 'string' || source instanceof URL;
  const refuse = (problem: string, options?: ErrorOptions) =>
    new ToolwrightError(
      'invalid_recording',
      `replayModel(): ${isPath ? source.toString() : 'the value given'} ${problem}. Make one with recordModel().`,
      options,
    );
  let value: unknown = source;
  try {
    if (isPath) value = JSON.parse(new TextDecoder().decode(readFileSync(source)));
  } catch (cause) {
    throw refuse(`cannot be read: ${messageOf(cause)}`, { cause });
  }
  const problem = problemWith(value);
  if (problem) throw refuse(problem);
  return value as Recording;
}
